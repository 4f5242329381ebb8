"""Excel and OpenDocument workbooks."""

import logging
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import polars as pl

from fourfold.errors import DataError, suggest
from fourfold.formats import counted
from fourfold.matrix.footers import TAIL_ROWS, find_footer, without_totals
from fourfold.matrix.headers import HEAD_ROWS, Header, find_header
from fourfold.matrix.sources import Source, unreadable
from fourfold.matrix.texts import show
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
        header = find_header(head, settings, notes)
        body = texts.slice(header.rows)
        tail = body.tail(TAIL_ROWS + (settings.footer_rows or 0)).fill_null("").rows()
        records = list(enumerate(map(list, tail), texts.height - len(tail) + 1))
        body = body.head(body.height - find_footer(records, settings, notes))
        load = partial(book.load_sheet, sheet, header_row=None, skip_rows=header.rows, n_rows=body.height)
        typed = load(schema_sample_rows=None).to_polars()
        numbers = cache(lambda: load(dtypes="float").to_polars())
        columns = [_best(column, typed, numbers) for column in body] if body.height else body
    return _body(header, body, pl.DataFrame(columns), settings, notes)


def _body(
    header: Header, texts: pl.DataFrame, cells: pl.DataFrame, settings: Data, notes: list[str]
) -> Source:
    """Without empty rows and totals, and without columns that have no name and no value."""
    filled = texts.select(pl.all().str.strip_chars().fill_null("") != "")
    used = filled.select(pl.any_horizontal(pl.all())).to_series()
    if empty := len(used) - int(used.sum()):
        notes.append(f"Left out as empty: {counted(empty, 'row')}.")
    kept = [
        position for position, name in enumerate(header.names) if name or filled.to_series(position).any()
    ]
    frame, lines = cells[:, kept].filter(used), (used.arg_true() + header.rows + 1).to_list()
    source = Source.of(frame, [header.names[position] for position in kept], lines=lines, notes=notes)
    last = [cell for row in frame.tail(1).cast(pl.String).fill_null("").rows() for cell in row]
    return without_totals(source, last, settings)


def _best(texts: pl.Series, typed: pl.DataFrame, numbers: Callable[[], pl.DataFrame]) -> pl.Series:
    """As text, numbers keep only nine decimals. As numbers, words such as None are lost."""
    if (column := typed[texts.name]).null_count() == texts.null_count():
        if column.dtype in (pl.Float64, pl.Duration):
            return column
        if column.dtype == pl.Datetime and (column.dt.year() < 1900).all():  # Times of day stand on day 0.
            return column.dt.round("1s").dt.time()
    if (rounded := texts.cast(pl.Float64, strict=False)).is_null().all():
        return texts
    exact = numbers()[texts.name]
    return exact.cast(pl.String).zip_with((rounded != exact).fill_null(False), texts)


def _sheet(book: Any, wanted: str | int | None, notes: list[str]) -> str:
    names: list[str] = book.sheet_names
    if wanted is None:
        sheets = (book.load_sheet(name, header_row=None, n_rows=1, dtypes="string") for name in names)
        name: str = max(sheets, key=_promise).name
        if others := [other for other in names if other != name]:
            notes.append(f"The sheet {name!r} is read, and not {show(others)} (`sheet`).")
        return name
    if isinstance(wanted, str) and wanted in names:
        return wanted
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise DataError(f"There is no sheet {wanted!r} (they count from 1). {suggest(str(wanted), names)}")


def _promise(sheet: Any) -> tuple[bool, int, int]:
    """Sheets that could hold a table are equal, and come before those with a few lines about it."""
    return sheet.visible == "visible", min(sheet.width, 2), min(sheet.total_height, 20)
