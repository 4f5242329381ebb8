// The rules as a table, a page at a time.

const statusTag = (word, kind = word) => element("span", { className: `tag ${kind}` }, word);

function ruleText(rule) {
  const parts = [rule.antecedent, element("span", { className: "arrow" }, " => "), rule.succedent];
  return rule.condition ? [...parts, element("span", { className: "arrow" }, " / "), rule.condition] : parts;
}

function statusTags(rule) {
  return element("span", {}, statusTag(statusOf(rule)), ...(rule.mark ? [statusTag(rule.mark, "mark")] : []));
}

// Buttons let the keyboard reach what Tabulator offers to the mouse: their clicks bubble up to it.
const asButton = (...children) => element("button", { type: "button", className: "bare" }, ...children);

/** Tabulator's own sorter reads numbers as text, which is slow. Undefined measures go last either way. */
function byNumber(a, b, _rowA, _rowB, _column, direction) {
  const last = direction === "asc" ? Number.MAX_VALUE : -Number.MAX_VALUE;
  return (a ?? last) - (b ?? last);
}

function measureColumn({ name, label, format }) {
  return {
    field: name, title: label, minWidth: 80, widthGrow: 1, hozAlign: "right", headerHozAlign: "right",
    sorter: byNumber,
    headerSortStartingDir: format === "p" ? "asc" : "desc",
    formatter: (cell) => shown(cell.getValue(), format),
  };
}

const markRow = (row) => row.getElement().classList.toggle("picked", Boolean(row.getData().picked));
const markPicked = (table) => table.getRows("visible").forEach(markRow);

function ruleTable(box, rules, measures, onPick) {
  const table = new Tabulator(box, {
    data: rules,
    layout: "fitColumns",
    renderVertical: "basic",
    pagination: true,
    paginationSize: 10,
    paginationButtonCount: 3,
    placeholder: "No rule passes these filters.",
    columnDefaults: { resizable: false, headerWordWrap: true, titleFormatter: (cell) => asButton(cell.getValue()) },
    rowFormatter: markRow,
    columns: [
      {
        field: "antecedent", title: "Rule", minWidth: 220, widthGrow: 7, cssClass: "rule",
        sorter: (a, b) => d3.ascending(a, b), formatter: (cell) => asButton(...ruleText(cell.getData())),
      },
      ...measures.map(measureColumn),
      {
        field: "status", title: "Status", width: 118,
        sorter: (a, b) => d3.ascending(a, b), formatter: (cell) => statusTags(cell.getData()),
      },
    ],
  });
  table.on("rowClick", (_, row) => onPick(row.getData()));
  return new Promise((resolve) => table.on("tableBuilt", () => resolve(table)));
}
