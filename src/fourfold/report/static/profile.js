// An effect's rate across the categories of a cause, with the zones shaded. pictures.py gives the numbers.

const LETTER_WIDTH = 6.2;
const LONGEST_LABEL = 18;

/** Labels stand level where they fit, and otherwise slant, thinned out if they would still collide. */
function categoryAxis(categories, cause, width) {
  const room = width / categories.length;
  const letters = Math.max(LONGEST_LABEL, Math.floor(room / LETTER_WIDTH) - 1);
  const label = (name) => (name.length > letters ? `${name.slice(0, letters - 1)}…` : name);
  const longest = d3.max(categories, (name) => label(name).length) * LETTER_WIDTH;
  const slanted = longest > room - 4;
  const ticks = categories.filter((_, index) => !slanted || index % Math.ceil(16 / room) === 0);
  const title = categories.includes(cause) ? null : cause;
  const options = { tickFormat: label, tickRotate: slanted ? -35 : 0, tickSize: 0, label: title, labelAnchor: "center" };
  return { mark: Plot.axisX(ticks, options), marginBottom: slanted ? 34 + longest * 0.55 : 36 };
}

function zoneMarks(points, top) {
  const zoned = points.filter((point) => point.zone);
  const firsts = zoned.filter((point, index) => point.zone !== zoned[index - 1]?.zone);
  const fillOpacity = (point) => (point.zone === "high" ? 0.16 : 0.08);
  return [
    Plot.barY(zoned, { x: "category", y1: 0, y2: top, fill: "var(--agreed)", fillOpacity }),
    Plot.text(firsts, { x: "category", y: top, text: "zone", dy: -7, fill: "var(--known)" }),
  ];
}

function profileChart({ cause, effect, points, top, ordered }, width) {
  const axis = categoryAxis(points.map((point) => point.category), cause, width - 44);
  const ceiling = d3.nice(0, top, 4)[1];
  const marginLeft = ceiling < 0.01 ? 58 : 40;
  const tone = "var(--ink-of-dots)";
  const title = (point) => `${point.category}: ${whole(point.hits)} of ${plural(point.rows, "row")}`;
  const expected = { x: "category", y: "expected", stroke: "var(--muted)" };
  return Plot.plot({
    width, height: 134 + axis.marginBottom, marginTop: 16, marginLeft, marginRight: 4, marginBottom: axis.marginBottom,
    ariaLabel: `Share with ${effect} by ${cause}. ${points.map(title).join("; ")}`,
    x: { type: "band", domain: points.map((point) => point.category), padding: 0 },
    y: { domain: [0, ceiling], ticks: 4, tickFormat: percent, tickSize: 0, grid: true, label: null },
    color: { type: "identity" },
    marks: [
      zoneMarks(points, ceiling),
      axis.mark,
      Plot.ruleY([0], { strokeOpacity: 0.4 }),
      ordered ? Plot.line(points, { ...expected, strokeDasharray: "3 3", strokeWidth: 1 }) : null,
      Plot.dot(points, { ...expected, fill: "var(--card)", r: 3.5 }),
      Plot.ruleX(points, { x: "category", y1: "low", y2: "high", stroke: tone, strokeOpacity: 0.45 }),
      ordered ? Plot.line(points, { x: "category", y: "rate", stroke: tone }) : null,
      Plot.dot(points, { x: "category", y: "rate", fill: tone, r: 3.5, title }),
    ],
  });
}

for (const box of all("[data-chart]")) {
  const draw = (width) => box.replaceChildren(profileChart(JSON.parse(box.dataset.chart), width));
  onWidth(box, draw);
  // Printing does not wait for the charts that it has just unfolded.
  addEventListener("beforeprint", () => box.firstChild || !box.checkVisibility() || draw(box.clientWidth));
}
