// Small helpers for every other script. The scripts are joined into one module, in the order of page.py.

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** A new element. Strings among its children become text, never markup. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const whole = d3.format(",.0f");
const percent = d3.format(".3~p");
const formats = {
  count: whole,
  share: (share) => (share > 0.999 && share < 1 ? ">99.9%" : d3.format(share > 0 && share < 0.01 ? ".2p" : ".1%")(share)),
  decimal: d3.format(",.2f"),
  p: (p) => (p < 1e-99 ? "<1e-99" : d3.format(p < 0.001 ? ".1e" : ".3~f")(p)),
};
const shown = (value, format) => (value === null ? "–" : formats[format](value));
const plural = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Call `draw(width)` once the box has a width, and again whenever that changes. */
function onWidth(box, draw) {
  let drawn = 0;
  new ResizeObserver(() => {
    if (box.clientWidth && box.clientWidth !== drawn) requestAnimationFrame(() => draw((drawn = box.clientWidth)));
  }).observe(box);
}
