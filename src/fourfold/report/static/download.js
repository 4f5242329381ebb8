// The rules on show, as a CSV file.

/** A spreadsheet would run text that starts like a formula; a leading apostrophe keeps it text. */
const inert = (value) => (typeof value === "string" && /^[=+\-@\t\r]/.test(value) ? `'${value}` : value);

function downloadCsv(rules, columns) {
  const csv = d3.csvFormatRows([columns, ...rules.map((rule) => columns.map((name) => inert(rule[name])))]);
  // The byte order mark tells Excel that the file is UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", csv, "\n"], { type: "text/csv" }));
  element("a", { href, download: "rules.csv" }).click();
  URL.revokeObjectURL(href);
}
