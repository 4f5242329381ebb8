// Light or dark, and printing.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const announceColours = () => document.dispatchEvent(new Event("colours"));

byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : systemIsDark.matches;
  dataset.theme = dark ? "light" : "dark";
  announceColours();
});
systemIsDark.addEventListener("change", announceColours);

addEventListener("beforeprint", () => {
  const folded = all(":is(#answer details, .folds details, .more):not([open])");
  const unfold = (open) => folded.forEach((details) => (details.open = open));
  unfold(true);
  addEventListener("afterprint", () => unfold(false), { once: true });
});
