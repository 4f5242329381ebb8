"""The rows at the end that are not data. One is left out only on proof, and a doubt is an error."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from fourfold.errors import DataError
from fourfold.matrix.numerals import Decimal, parse_numbers
from fourfold.matrix.records import Record
from fourfold.matrix.sources import BATCH_ROWS, Source
from fourfold.matrix.texts import QUANTITY_GAP_MARKS, is_numeral, show
from fourfold.study.model import Data

TAIL_ROWS = 40

_IS_PROSE = re.compile(r"^[*#]|: |\S +\S+ +\S").search
_SUMMARY = re.compile(r"(?i)(grand )?(totals?|totale|totaal|sum|summe|suma|gesamt|celkem|mean|average)\b:?")


def find_footer(tail: Sequence[Record], settings: Data, notes: list[str]) -> int:
    """How many of these last records to leave out: as `footer_rows` says, or else the remarks."""
    filled = [i for i, (_, cells) in enumerate(tail) if "".join(cells).strip()]
    if settings.footer_rows is not None:
        return len(tail) - min(filled[::-1][: settings.footer_rows], default=len(tail))
    rows = {i: {at: cell.strip() for at, cell in enumerate(tail[i][1]) if cell.strip()} for i in filled}
    if not (wide := [row for row in rows.values() if len(row) > 1]):
        return 0
    left = min(map(min, wide))
    known = {row.get(left) for row in wide}
    data = [i for i, row in rows.items() if [*row] != [left] or row[left] in known or is_numeral(row[left])]
    if not (lone := {i: rows[i][left] for i in filled if i > data[-1]}):
        return 0
    set_off, prose = min(lone) > data[-1] + 1, any(map(_IS_PROSE, lone.values()))
    if set_off and prose:
        notes.append(f"Left out as remarks below the table: {show(lone.values(), 2)} (`footer_rows`).")
        return len(tail) - data[-1] - 1
    if set_off or prose:
        what = f"{show(lone.values(), 2)} in the first column, from line {tail[min(lone)][0]} on,"
        raise _doubt(f"{what} may be data or a remark")
    return 0


def without_totals(source: Source, last: Sequence[str], settings: Data) -> Source:
    """Without the `last` row if it is named as a total and holds the sums of the rows above."""
    texts = enumerate(map(str.strip, last))
    cells = {at: text for at, text in texts if text not in {"", "-", *QUANTITY_GAP_MARKS}}
    label, *written = cells.values() or [""]
    if settings.footer_rows is not None or not written or not _SUMMARY.match(label):
        return source
    marks: tuple[Decimal, ...] = (".", ",")
    figures = {mark: parse_numbers(pl.Series(written), mark) for mark in marks}
    if not (sums := {mark: np.zeros(len(written)) for mark in marks if not figures[mark].has_nulls()}):
        return source
    above = replace(source, rows=source.rows - 1, select=lambda at: source.select(at).head(source.rows - 1))
    for frame in above.batches(list(cells), BATCH_ROWS):
        labels, *columns = frame.select(pl.all().cast(pl.String).str.strip_chars())
        if (labels == label).any():
            return source
        for mark in sums:
            sums[mark] += [np.nansum(parse_numbers(column, mark).to_numpy()) for column in columns]
    if above.rows > 1 and any(sums[m].any() and np.allclose(sums[m], figures[m], rtol=1e-3) for m in sums):
        source.notes.append(f"Left out as the sum of the others: the last row, {label!r} (`footer_rows`).")
        return above
    if _SUMMARY.fullmatch(label):
        place = f"{label!r} in column {source.header[min(cells)]!r}, {source.place(above.rows)},"
        raise _doubt(f"{place} may be data or a summary: its numbers are not the sums of those above")
    return source


def _doubt(what: str) -> DataError:
    return DataError(
        f"{what}. Set `footer_rows` (--footer-rows) to 0 if it is data, or else to the number of rows "
        "to leave out at the end."
    )
