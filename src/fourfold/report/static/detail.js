// The selected rule: its four-fold table as numbers and as a mosaic, its measures and its reasons.

/** Each cell's area is its share of the rows, so a step between the two bands shows the association. */
function mosaic({ a, b, c, d }) {
  const split = (c + d) / (a + b + c + d);
  const band = (hits, misses, y1, y2, fill) => {
    const rate = hits / (hits + misses);
    return rate >= 0 ? [{ x1: 0, x2: rate, y1, y2, fill, rate }, { x1: rate, x2: 1, y1, y2, fill: "var(--line)" }] : [];
  };
  const cells = [...band(a, b, split, 1, "var(--new)"), ...band(c, d, 0, split, "var(--grey)")];
  const rates = cells.filter((cell) => "rate" in cell);
  return Plot.plot({
    width: 210, height: 200, margin: 0, marginRight: 46, marginBottom: 20,
    ariaLabel: "Mosaic of the four-fold table",
    x: { domain: [0, 1], axis: null }, y: { domain: [0, 1], axis: null }, color: { type: "identity" },
    marks: [
      Plot.rect(cells, { x1: "x1", x2: "x2", y1: "y1", y2: "y2", fill: "fill", inset: 0.5 }),
      Plot.text(rates, { x: 1, y: (cell) => (cell.y1 + cell.y2) / 2, text: (cell) => formats.share(cell.rate), textAnchor: "start", dx: 5 }),
      Plot.text(["top band: the antecedent's rows"], { frameAnchor: "bottom-left", dy: 16 }),
    ],
  });
}

function reasonsFor(rule, reasons) {
  const { sentences } = reasons.find(({ grounds }) => Object.entries(grounds).every(([key, value]) => rule[key] === value));
  const extras = [rule.premise && `The premise is ${rule.premise}.`, rule.finding && `Its rate owes most to “${rule.finding}”.`];
  return [...sentences, ...extras.filter(Boolean)];
}

function showDetail(rule, { measures, reasons }) {
  byId("detail-rule").replaceChildren(...ruleText(rule));
  for (const cell of all("[data-cell]")) cell.textContent = whole(rule[cell.dataset.cell]);
  byId("mosaic").replaceChildren(mosaic(rule));
  const entry = ({ name, label, format }) => [element("dt", {}, label), element("dd", {}, shown(rule[name], format))];
  byId("detail-measures").replaceChildren(...measures.filter(({ name }) => name !== "a").flatMap(entry));
  byId("detail-status").textContent = rule.status;
  byId("detail-reasons").replaceChildren(...reasonsFor(rule, reasons).map((reason) => element("li", {}, reason)));
}
