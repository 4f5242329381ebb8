// Ticking hypotheses: which rules they would explain, and the lines to copy into the study.

function watchTicks(rules, behind, onChange) {
  const boxes = all(".tick");
  if (!boxes.length) return;

  function update() {
    const ticked = boxes.filter((box) => box.checked);
    for (const rule of rules) rule.ticks = 0;
    for (const box of ticked) for (const position of behind[box.value]) rules[position].ticks += 1;
    const unexplained = rules.filter((rule) => rule.status === "unexplained");
    const explained = unexplained.filter(isTicked).length;
    byId("tray").hidden = !ticked.length;
    byId("ticked-count").replaceChildren(
      "What you ticked would explain ",
      element("b", {}, `${whole(explained)} of the ${plural(unexplained.length, "unexplained rule")}`),
      ` on this page, and leave ${whole(unexplained.length - explained)}.`,
    );
    byId("ticked-lines").textContent = ticked.map((box) => box.dataset.lines.trim()).join("\n\n");
    byId("copy-lines").textContent = "Copy for study.toml";
    onChange();
  }

  for (const box of boxes) box.addEventListener("change", update);
  // A box may have been ticked while the rules were being unpacked.
  if (boxes.some((box) => box.checked)) update();

  byId("copy-lines").addEventListener("click", async ({ target }) => {
    getSelection().selectAllChildren(byId("ticked-lines"));
    try {
      await navigator.clipboard.writeText(`${byId("ticked-lines").textContent}\n`);
      target.textContent = "Copied";
    } catch {
      target.textContent = "Selected: now copy it";
    }
  });
}
