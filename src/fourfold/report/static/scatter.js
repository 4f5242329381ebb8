// The rules as a scatter plot. Plot draws the axes; the dots go on a canvas, which copes with 100,000.

const SCATTER_HEIGHT = 340;
const PICK_RADIUS = 14;

function axisFor(measure, rules) {
  const [least = 0, most = 1] = d3.extent(rules, (rule) => rule[measure.name]);
  const domain = least < most ? [least, most] : [least * 0.9, least * 1.1 || 1];
  const wide = domain[0] > 0 && domain[1] / domain[0] > 25;
  const label = wide ? `${measure.label} (log scale)` : measure.label;
  const tickFormat = { share: "~%", p: ".2~g" }[measure.format] ?? ",~f";
  return { domain, label, tickFormat, type: wide ? "log" : "linear", ticks: 5, grid: true, inset: 8 };
}

/** A colour from the style sheet, as it is in the present theme. */
function resolved(name, box) {
  box.style.caretColor = `var(--${name})`;
  return getComputedStyle(box).caretColor;
}

/** Dots for all rules: grey for those filtered out, by status for the rest. */
function dotsCanvas(points, width, box) {
  const canvas = element("canvas", { width: width * devicePixelRatio, height: SCATTER_HEIGHT * devicePixelRatio });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  const size = points.length > 20_000 ? 2 : points.length > 500 ? 3 : 6;
  context.globalAlpha = points.length > 500 ? 0.6 : 0.9;
  const layers = d3.group(points, ({ rule }) => (rule.shown ? statusOf(rule) : "line"));
  for (const layer of ["line", "ticked", "agreed", "unexplained", "logical", "atomic"]) {
    context.fillStyle = resolved(layer, box);
    for (const { x, y } of layers.get(layer) ?? []) context.fillRect(x - size / 2, y - size / 2, size, size);
  }
  return canvas;
}

/** Dragging gives `onRegion` a test for the rules inside; clicking gives `onPick` the nearest rule on show. */
function scatterPlot(box, rules, chosenAxes, { onRegion, onPick }) {
  let axes, plot, points, picked;
  const ring = element("div", { className: "ring", hidden: true });
  // Swipes are left to the page, so that a phone can scroll past the plot.
  const brush = d3.brush().touchable(false).on("end", brushed);
  const place = (rule) => ({ rule, x: plot.x.apply(rule[axes.x.name]), y: plot.y.apply(rule[axes.y.name]) });
  const placeable = (rule) => rule[axes.x.name] !== null && rule[axes.y.name] !== null;

  function brushed({ selection, sourceEvent }) {
    if (!sourceEvent) return;
    if (!selection) {
      const [x, y] = d3.pointer(sourceEvent, box);
      const distance = (point) => (point.rule.shown ? Math.hypot(point.x - x, point.y - y) : Infinity);
      const nearest = d3.least(points, distance);
      if (nearest && distance(nearest) < PICK_RADIUS) onPick(nearest.rule);
      return onRegion(null);
    }
    const [[left, high], [right, low]] = selection.map(([x, y]) => [plot.x.invert(x), plot.y.invert(y)]);
    const [x, y] = [axes.x.name, axes.y.name];
    onRegion((rule) => placeable(rule) && rule[x] >= left && rule[x] <= right && rule[y] >= low && rule[y] <= high);
  }

  function draw() {
    axes = chosenAxes();
    const width = box.clientWidth;
    if (!width) return;
    const svg = Plot.plot({
      width, height: SCATTER_HEIGHT, marginLeft: 48, marginTop: 28, marginBottom: 40, marginRight: 12,
      ariaLabel: `Scatter plot of the rules: ${axes.y.label} against ${axes.x.label}`,
      x: axisFor(axes.x, rules), y: axisFor(axes.y, rules),
    });
    plot = { x: svg.scale("x"), y: svg.scale("y") };
    points = rules.filter(placeable).map(place);
    d3.select(svg).append("g").classed("brush", true).call(brush);
    box.replaceChildren(svg, dotsCanvas(points, width, box), ring);
    mark(picked);
  }

  function paint() {
    box.querySelector("canvas")?.replaceWith(dotsCanvas(points, box.clientWidth, box));
  }

  function mark(rule) {
    picked = rule;
    ring.hidden = !(rule && plot && placeable(rule));
    if (ring.hidden) return;
    const { x, y } = place(rule);
    Object.assign(ring.style, { left: `${x}px`, top: `${y}px` });
  }

  onWidth(box, draw);
  document.addEventListener("colours", paint);
  return { draw, paint, mark, clearRegion: () => d3.select(box).select(".brush").call(brush.clear) };
}
