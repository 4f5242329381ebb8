// The form above the table, and the test that it puts to each rule.

const addOptions = (select, pairs) => select.append(...pairs.map(([label, value]) => new Option(label, value)));
const measureOptions = (measures) => measures.map(({ label, name }) => [label, name]);

/** Offer only what some rule has, and hide a list that is left with nothing to choose. */
function fillFilters(form, rules, { attributes, measures }) {
  const distinct = (...fields) => {
    const values = new Set();
    for (const rule of rules) for (const field of fields) values.add(rule[field]);
    return [...values].filter(Boolean).map((value) => [value, value]);
  };
  const used = new Set();
  for (const rule of rules) for (const position of rule.uses) used.add(position);
  const named = attributes.map((name, position) => [name, position]);
  addOptions(form.attribute, named.filter(([, position]) => used.has(position)));
  addOptions(form.finding, distinct("finding"));
  addOptions(form.item, distinct("item", "marked_item"));
  addOptions(form.measure, measureOptions(measures));
  for (const select of all("select", form)) select.parentElement.hidden = select.length < 2;
}

const isTicked = (rule) => rule.ticks > 0 && rule.status === "unexplained";
const statusOf = (rule) => (isTicked(rule) ? "ticked" : rule.status);

function testFrom(form, measures) {
  const { search, status, attribute, finding, item, measure, least, most } = Object.fromEntries(new FormData(form));
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const marked = status === "contradicts" || status === "exception";
  // Shares are shown as percentages, so they are typed as percentages.
  const unit = measures.find(({ name }) => name === measure).format === "share" ? 100 : 1;
  const tests = [
    status && ((rule) => (marked ? rule.mark : statusOf(rule)) === status),
    attribute && ((rule) => rule.uses.includes(Number(attribute))),
    finding && ((rule) => rule.finding === finding),
    item && ((rule) => (marked ? rule.marked_item : rule.item) === item),
    least && ((rule) => rule[measure] !== null && rule[measure] >= least / unit),
    most && ((rule) => rule[measure] !== null && rule[measure] <= most / unit),
    words.length && ((rule) => words.every((word) => searchText(rule).includes(word))),
  ].filter(Boolean);
  return (rule) => tests.every((test) => test(rule));
}

const searchText = (rule) => (rule.search ??= `${rule.antecedent} => ${rule.succedent} / ${rule.condition}`.toLowerCase());
