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
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import polars as pl

from fourfold.errors import DataError
from fourfold.formats import counted
from fourfold.matrix.footers import TAIL_ROWS, find_footer, without_totals
from fourfold.matrix.headers import HEAD_ROWS, can_be_a_row, find_header
from fourfold.matrix.records import UTF8, Record, TextFile
from fourfold.matrix.sources import Source
from fourfold.study.model import Data


def open_delimited(path: Path, settings: Data) -> Source:
    notes: list[str] = []
    file = TextFile.open(path, settings, notes)
    head = file.head(HEAD_ROWS + (settings.header_row or 0))
    header = find_header(head, settings, notes)
    names, rows = header.names, [row for row in head[header.rows :] if any(row)]
    plain = header.rows == 1 and not settings.footer_rows and _all_in_use(names, rows)
    if plain and (end := _last_if_regular(file, len(names))):
        scan, lines = _scan(path, len(names), separator=file.separator, skip_lines=1), range(2, end[0] + 1)
        source = Source.lazy(scan, names, len(lines), lines=lines, notes=notes, separator=file.separator)
        return without_totals(source, end[1], settings)
    width = _usual_width(names, rows)
    if width == len(names) and _has_row_names(file, width, rows):
        notes.append("The header is one name short, so the first column is taken for the names of the rows.")
        names, width = ["", *names], width + 1
    records = _without_footer(islice(file.records(), header.rows, None), settings, notes)
    records = _even(records, None if can_be_a_row(names, rows) else names, width, settings, notes)
    source, last = _copy(records, (names + [""] * width)[:width], notes, file.separator)
    return without_totals(source, last, settings)


def _all_in_use(names: list[str], rows: list[list[str]]) -> bool:
    """Whether each column has a name or, like the index that pandas and R write, a value."""
    return all(any(map(str.strip, column)) for column in zip_longest(names, *rows, fillvalue=""))


def _scan(path: Path, width: int, **layout: Any) -> pl.LazyFrame:
    schema = dict.fromkeys(map(str, range(width)), pl.String)
    return pl.scan_csv(path, has_header=False, schema=schema, glob=False, **layout)


def _last_if_regular(file: TextFile, width: int) -> Record | None:
    """The last record, if each line is one, with this many cells, and there can be no remark at the end."""
    if file.encoding != UTF8 or not file.separator.isascii():
        return None
    mark, line = re.escape(file.separator), pl.first()
    cell = f'(?:[^"{mark}\r]*|"(?:[^"]|"")*")'
    even = line.str.contains(f"^{cell}(?:{mark}{cell}){{{width - 1}}}$")
    regular = even & line.str.contains(f'[^"\\s{mark}]')
    one_header = (line == file.first_line()).sum() <= 1
    try:
        scan = pl.scan_lines(file.path, glob=False)
        facts = scan.select(regular=regular.all() & one_header, lines=pl.len(), last=line.last())
        all_regular, lines, last = facts.collect(engine="streaming").row(0)
    except pl.exceptions.PolarsError:
        return None
    cells = next(file.split([last])) if all_regular else []
    return (lines, cells) if "".join(cells[1:]).strip() else None


def _has_row_names(file: TextFile, width: int, rows: list[list[str]]) -> bool:
    """R's write.table gives their column no cell in the header. A decimal comma may also add a cell."""
    distinct = len({row[0] for row in rows if len(row) == width + 1}) == len(rows) > 1
    return distinct and (file.separator != "," or file.first_line().startswith('"'))


def _without_footer(records: Iterator[Record], settings: Data, notes: list[str]) -> Iterator[Record]:
    tail = deque(islice(records, TAIL_ROWS + (settings.footer_rows or 0)))
    for record in records:
        tail.append(record)
        yield tail.popleft()
    yield from islice(tail, len(tail) - find_footer(list(tail), settings, notes))


def _usual_width(header: list[str], rows: list[list[str]]) -> int:
    """The header's, unless most rows differ from it by empty cells at the end."""
    width = max(widths := Counter(map(len, rows)), key=widths.__getitem__, default=len(header))
    spare = [*header[width:], *(cell for row in rows if len(row) == width for cell in row[len(header) :])]
    return len(header) if "".join(spare).strip() else width


def _even(
    records: Iterator[Record], header: list[str] | None, width: int, settings: Data, notes: list[str]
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


def _copy(
    records: Iterator[Record], header: list[str], notes: list[str], separator: str
) -> tuple[Source, list[str]]:
    """A source and its last row. Columns with no name and no value are left out.

    The source keeps the copy, which is deleted with it.
    """
    copy = tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="")  # noqa: SIM115
    writer, lines = csv.writer(copy), array("I")
    blank = {position for position, name in enumerate(header) if not name}
    cells = [""] * len(header)
    for line, cells in records:
        if blank:
            blank = {position for position in blank if not cells[position].strip()}
        writer.writerow(cells)
        lines.append(line)
    copy.flush()
    kept = [position for position in range(len(header)) if position not in blank]

    def select(positions: list[int]) -> pl.LazyFrame:
        return _scan(Path(copy.name), len(header)).select(pl.nth([kept[position] for position in positions]))

    names, last = ([row[position] for position in kept] for row in (header, cells))
    return Source(names, len(lines), select, lines, notes, separator, in_memory=False), last
