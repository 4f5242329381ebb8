"""Excel and OpenDocument workbooks."""

import logging
from pathlib import Path
from typing import Any

import polars as pl

from fourfold.errors import DataError, suggest
from fourfold.matrix.headers import HEAD_ROWS, TAIL_ROWS, find_footer, find_header, header_names
from fourfold.matrix.sources import Source, unreadable
from fourfold.matrix.texts import counted, show
from fourfold.study.model import Data


def open_workbook(path: Path, settings: Data) -> Source:
    import fastexcel

    logging.getLogger("fastexcel").setLevel(logging.ERROR)  # It warns of every empty column.
    notes: list[str] = []
    with unreadable(path, fastexcel.FastExcelError):
        book = fastexcel.read_excel(path)
        sheet = _sheet(book, settings.sheet, notes)
        texts = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string").to_polars()
        head = texts.head(HEAD_ROWS + (settings.header_row or 0)).fill_null("").rows()
        header_row = find_header(head, settings, notes)
        body = texts.slice(header_row)
        tail = body.tail(TAIL_ROWS + (settings.footer_rows or 0)).fill_null("").rows()
        body = body.head(body.height - find_footer(tail, settings, notes))
        typed = book.load_sheet(
            sheet, header_row=None, skip_rows=header_row, n_rows=body.height, schema_sample_rows=None
        )
    return _body(header_names(head, header_row), body, typed.to_polars(), header_row, notes)


def _body(
    header: list[str], texts: pl.DataFrame, typed: pl.DataFrame, above: int, notes: list[str]
) -> Source:
    """Without empty rows, and without columns that have no name and no value."""
    filled = texts.select(pl.all().str.strip_chars().fill_null("") != "")
    used = filled.select(pl.any_horizontal(pl.all())).to_series()
    if empty := len(used) - int(used.sum()):
        notes.append(f"Left out as empty: {counted(empty, 'row')}.")
    kept = [position for position, name in enumerate(header) if name or filled.to_series(position).any()]
    frame = pl.DataFrame([_best(texts.to_series(position), typed.to_series(position)) for position in kept])
    lines = (used.arg_true() + above + 1).to_list()
    return Source.of(frame.filter(used), [header[position] for position in kept], lines=lines, notes=notes)


def _best(texts: pl.Series, typed: pl.Series) -> pl.Series:
    """As text, numbers keep only nine decimals. As numbers, words such as None are lost."""
    return typed if typed.dtype == pl.Float64 and typed.null_count() == texts.null_count() else texts


def _sheet(book: Any, wanted: str | int | None, notes: list[str]) -> str:
    names: list[str] = book.sheet_names
    if wanted is None:
        sheets = (book.load_sheet(name, header_row=None, n_rows=1, dtypes="string") for name in names)
        # The first that could hold a table, rather than a line or two about it.
        name: str = max(sheets, key=lambda sheet: (sheet.visible == "visible", min(sheet.width, 2))).name
        if others := [other for other in names if other != name]:
            notes.append(f"The sheet {name!r} is read, and not {show(others)} (`sheet`).")
        return name
    if isinstance(wanted, str) and wanted in names:
        return wanted
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise DataError(f"There is no sheet {wanted!r} (they count from 1). {suggest(str(wanted), names)}")
