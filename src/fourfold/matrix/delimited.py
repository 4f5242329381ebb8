"""CSV and TSV files, gzipped or not.

Polars reads them fast, but pads short rows silently and knows only UTF-8. So a file that is not
plainly regular is first copied, record by record, into one that is.
"""

import csv
import re
import tempfile
from array import array
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from fourfold.errors import DataError
from fourfold.matrix.headers import HEAD_ROWS, TAIL_ROWS, find_footer, find_header, header_names
from fourfold.matrix.records import UTF8, Record, TextFile
from fourfold.matrix.sources import Source
from fourfold.matrix.texts import counted
from fourfold.study.model import Data


def open_delimited(path: Path, settings: Data) -> Source:
    notes: list[str] = []
    file = TextFile.open(path, settings, notes)
    head = file.head(HEAD_ROWS + (settings.header_row or 0))
    header_row = find_header(head, settings, notes)
    header = header_names(head, header_row)
    plain = header_row == 1 and all(header) and not settings.footer_rows
    if plain and (rows := _regular_rows(file, len(header), settings)) is not None:
        scan = _scan(path, len(header), separator=file.separator, skip_lines=1)
        lines = range(2, rows + 2)
        return Source(
            header, rows, lambda at: scan.select(pl.nth(at)), lines, notes, file.separator, in_memory=False
        )
    width = _usual_width(header, head[header_row:])
    records = _without_footer(islice(file.records(), header_row, None), settings, notes)
    records = _even(records, header, width, settings, notes)
    return _copy(records, (header + [""] * width)[:width], notes, file.separator)


def _scan(path: Path, width: int, **layout: Any) -> pl.LazyFrame:
    schema = dict.fromkeys(map(str, range(width)), pl.String)
    return pl.scan_csv(path, has_header=False, schema=schema, glob=False, **layout)


def _regular_rows(file: TextFile, width: int, settings: Data) -> int | None:
    """The number of rows, if each line below the header is one, with the right number of cells."""
    if file.encoding != UTF8 or not file.separator.isascii():
        return None
    mark, line = re.escape(file.separator), pl.first()
    cell = f'(?:[^"{mark}\r]*|"(?:[^"]|"")*")'
    even = line.str.contains(f"^{cell}(?:{mark}{cell}){{{width - 1}}}$")
    regular = even & line.str.contains(f'[^"\\s{mark}]')
    one_header = (line == file.first_line()).sum() <= 1
    try:
        scan = pl.scan_lines(file.path, glob=False)
        facts = scan.select(regular=regular.all() & one_header, rows=pl.len() - 1, last=line.last())
        all_regular, rows, last = facts.collect(engine="streaming").row(0)
    except pl.exceptions.PolarsError:
        return None
    last_row = last.replace('"', "").split(file.separator)
    return rows if all_regular and not find_footer([last_row], settings, []) else None


def _without_footer(records: Iterator[Record], settings: Data, notes: list[str]) -> Iterator[Record]:
    tail = deque(islice(records, TAIL_ROWS + (settings.footer_rows or 0)))
    for record in records:
        tail.append(record)
        yield tail.popleft()
    yield from islice(tail, len(tail) - find_footer([cells for _, cells in tail], settings, notes))


def _usual_width(header: list[str], rows: list[list[str]]) -> int:
    """The header's, unless most rows differ from it by empty cells at the end."""
    filled = [row for row in rows if any(row)]
    width = max(widths := Counter(map(len, filled)), key=widths.__getitem__, default=len(header))
    spare = [*header[width:], *(cell for row in filled if len(row) == width for cell in row[len(header) :])]
    return len(header) if "".join(spare).strip() else width


def _even(
    records: Iterator[Record], header: list[str], width: int, settings: Data, notes: list[str]
) -> Iterator[Record]:
    """The records that are rows of the table, all with this many cells."""
    mended: Counter[str] = Counter()
    for line, cells in records:
        if not "".join(cells).strip():
            mended["Left out as empty"] += 1
        elif width > 1 and cells == header:
            mended["Left out as repeats of the header"] += 1
        elif len(cells) == width:
            yield line, cells
        elif settings.ragged == "skip":
            mended["Left out as ragged"] += 1
        elif settings.ragged == "pad" and not "".join(cells[width:]).strip():
            mended["Padded to the header's width"] += 1
            yield line, (cells + [""] * width)[:width]
        else:
            raise _ragged(line, cells, width)
    notes += [f"{what}: {counted(rows, 'row')}." for what, rows in mended.items()]


def _ragged(line: int, cells: list[str], width: int) -> DataError:
    short = 'Set `ragged = "pad"` to fill such rows with gaps'
    long = "Put quotes around cells that hold the separator, check `separator` and `header_row`"
    return DataError(
        f"The row on line {line} is ragged: it has {counted(len(cells), 'cell')} and the header has {width}. "
        f'{short if len(cells) < width else long}, or set `ragged = "skip"` to leave them out.'
    )


def _copy(records: Iterator[Record], header: list[str], notes: list[str], separator: str) -> Source:
    """The source keeps the copy, which is deleted with it. Columns with no name and no value are left out."""
    copy = tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="")  # noqa: SIM115
    writer, lines = csv.writer(copy), array("I")
    blank = {position for position, name in enumerate(header) if not name}
    for line, cells in records:
        if blank:
            blank = {position for position in blank if not cells[position].strip()}
        writer.writerow(cells)
        lines.append(line)
    copy.flush()
    kept = [position for position in range(len(header)) if position not in blank]

    def select(positions: list[int]) -> pl.LazyFrame:
        return _scan(Path(copy.name), len(header)).select(pl.nth([kept[position] for position in positions]))

    return Source(
        [header[position] for position in kept], len(lines), select, lines, notes, separator, in_memory=False
    )
