"""Every rule of a collection in one file, written a slice at a time."""

import zipfile
from collections.abc import Callable, Iterator
from itertools import islice
from math import isinf
from pathlib import Path
from typing import Any

import polars as pl

from fourfold.errors import DataError, suggest
from fourfold.notices import announced_if_slow
from fourfold.rules.collection import Rules
from fourfold.runs.folder import RULES, SUMMARY, explained, replacing_file
from fourfold.runs.options import checked
from fourfold.study.model import SIDES

RULES_PER_SHEET = 1_048_575
_LONGEST_CELL = 32_767


def export(rules: Rules, path: str | Path) -> None:
    """Write rules to a .csv, .xlsx, .json or .parquet file, with the columns of `to_polars`."""
    checked("rules", rules, Rules, "Rules, such as a result's `.rules`")
    write = writer_for(Path(path))
    check_free(path := Path(path).expanduser())
    with announced_if_slow(f"Writing {len(rules):,} rules."), replacing_file(path) as scratch:
        write(rules, scratch)


def check_free(path: Path) -> None:
    """Only an earlier export is replaced, so that a slip of the arguments cannot cost a table."""
    with explained(f"write {path}"):
        of_a_run = path.name == RULES and path.with_name(SUMMARY).exists()
        if of_a_run or (path.is_file() and path.stat().st_size and not _is_export(path)):
            raise DataError(f"{path} exists and is no export of rules. Choose another name, or delete it.")


def _is_export(path: Path) -> bool:
    try:
        if path.suffix.lower() == ".parquet":
            return tuple(pl.scan_parquet(path, glob=False).collect_schema())[: len(SIDES)] == SIDES
        source = zipfile.Path(path, "xl/worksheets/sheet1.xml") if path.suffix.lower() == ".xlsx" else path
        with source.open("rb") as file:
            start = file.read(4096)
    except (pl.exceptions.PolarsError, zipfile.BadZipFile, FileNotFoundError):
        return False
    return start == b"[\n\n]\n" or all(side.encode() in start for side in SIDES)


def writer_for(path: Path) -> Callable[[Rules, Path], None]:
    writers = {".csv": _write_csv, ".xlsx": _write_excel, ".json": _write_json, ".parquet": write_parquet}
    if path.suffix.lower() not in writers:
        raise DataError(f"The ending of {path.name!r} names no format. {suggest(path.suffix, writers)}")
    return writers[path.suffix.lower()]


def write_parquet(rules: Rules, path: Path) -> None:
    _lazily(rules).sink_parquet(path, compression_level=1)


def _lazily(rules: Rules) -> pl.LazyFrame:
    schema = rules.head(0).to_polars().schema
    return pl.concat(pl.defer(part.to_polars, schema=schema) for part in rules.slices())


def _write_csv(rules: Rules, path: Path) -> None:
    """An apostrophe goes before any text that a spreadsheet would take for a formula."""
    texts = pl.selectors.string(include_categorical=True) | pl.selectors.enum()
    _lazily(rules).with_columns(texts.cast(pl.String).str.replace(r"^\s*[=+\-@]", "'$0")).sink_csv(path)


def _write_json(rules: Rules, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("[\n")
        for number, part in enumerate(rules.slices()):
            file.write(",\n" * (number > 0) + part.to_polars().write_ndjson().strip().replace("\n", ",\n"))
        file.write("\n]\n")


def _write_excel(rules: Rules, path: Path) -> None:
    import xlsxwriter

    names, rows = rules.head(0).to_polars().columns, _cells(rules)
    options = {"constant_memory": True, "tmpdir": path.parent, "nan_inf_to_errors": True, "use_zip64": True}
    try:
        with xlsxwriter.Workbook(path, options) as book:
            for start in range(0, max(len(rules), 1), RULES_PER_SHEET):
                sheet = book.add_worksheet(f"Rules from {start + 1}" if start else "Rules")
                sheet.add_write_handler(str, type(sheet).write_string)  # Never a formula or a link.
                sheet.freeze_panes(1, 0)
                sheet.set_column(0, 1, 50)
                sheet.write_row(0, 0, names, book.add_format({"bold": True}))
                for number, row in enumerate(islice(rows, RULES_PER_SHEET), start=1):
                    if sheet.write_row(number, 0, row):
                        raise DataError(f"A cell of Excel holds {_LONGEST_CELL:,} characters. Export to CSV.")
    except xlsxwriter.exceptions.XlsxFileError as error:
        raise OSError(error) from error


def _cells(rules: Rules) -> Iterator[list[Any]]:
    for part in rules.slices():
        for row in part.to_polars().iter_rows():  # Excel has no infinity.
            yield [str(cell) if isinstance(cell, float) and isinf(cell) else cell for cell in row]
