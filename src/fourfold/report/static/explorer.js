// The section of all rules: unpack them, and keep filters, table, scatter plot and selected rule in step.

const MEASURES_IN_TABLE = 5;

async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const [about, columns] = await new Response(json).json();
  for (const [name, texts] of Object.entries(about.texts)) columns[name] = columns[name].map((code) => texts[code] ?? null);
  const names = Object.keys(columns);
  // Copies of one blank share its layout in memory, which keeps 100,000 of them quick.
  const blank = Object.fromEntries([...names, "shown", "picked", "ticks", "search"].map((name) => [name, null]));
  const rules = columns.a.map((_, index) => {
    const rule = { ...blank };
    for (const name of names) rule[name] = columns[name][index];
    rule.shown = true;
    return rule;
  });
  return [about, rules];
}

async function explore(about, rules) {
  const { measures } = about;
  const [filters, axes] = [byId("filters"), byId("axes")];
  let picked = rules[0];
  let inRegion = null;

  function pick(rule) {
    picked.picked = false;
    picked = Object.assign(rule, { picked: true });
    markPicked(table);
    scatter.mark(rule);
    showDetail(rule, about);
  }

  function count() {
    const passed = rules.filter((rule) => rule.shown).length;
    const part = passed < rules.length ? `${whole(passed)} of ` : "";
    byId("shown-count").textContent = `${part}${plural(rules.length, "rule")}${inRegion ? ", in the region of the plot" : ""}`;
  }

  function filter() {
    const passes = testFrom(filters, measures);
    for (const rule of rules) rule.shown = passes(rule) && (!inRegion || inRegion(rule));
    table.setFilter((rule) => rule.shown);
    scatter.paint();
    count();
    const [first] = table.getRows("visible");
    if (!picked.shown && first) pick(first.getData());
  }

  function setRegion(test) {
    inRegion = test;
    filter();
  }

  /** Start again from these values of the filters. */
  function show(values) {
    for (const field of all("[name]:not([name=measure])", filters)) field.value = values[field.name] ?? "";
    scatter.clearRegion();
    setRegion(null);
  }

  const chosenAxes = () => Object.fromEntries([...new FormData(axes)].map(([axis, chosen]) => [axis, measures.find(({ name }) => name === chosen)]));
  fillFilters(filters, rules, about);
  for (const axis of [axes.x, axes.y]) addOptions(axis, measureOptions(measures));
  axes.y.value = "lift";
  const scatter = scatterPlot(byId("scatter"), rules, chosenAxes, { onRegion: setRegion, onPick: pick });
  const table = await ruleTable(byId("table"), rules, measures.slice(0, MEASURES_IN_TABLE), (rule) => {
    pick(rule);
    byId("detail-rule").scrollIntoView({ block: "nearest" });
  });
  pick(picked);
  count();

  watchTicks(rules, about.behindSteps.map((steps) => d3.cumsum(steps)), filter);
  filters.addEventListener("input", filter);
  byId("clear").addEventListener("click", () => show({}));
  byId("download").addEventListener("click", () => downloadCsv(table.getData("active"), about.fields));
  axes.addEventListener("input", () => {
    scatter.draw();
    setRegion(null);
  });
  for (const button of all("[data-show]")) {
    button.addEventListener("click", () => {
      show(JSON.parse(button.dataset.show));
      byId("rules").focus({ preventScroll: true });
      byId("rules").scrollIntoView();
    });
  }
}

const packed = byId("explorer-data").textContent;
if (packed) await explore(...(await unpack(packed)));
document.body.dataset.ready = "";
