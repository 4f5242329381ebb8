"""CSV and TSV files, gzipped or not.

Polars reads them fast, but pads short rows silently and knows only UTF-8. So a file that is not
plainly regular is first copied, record by record, into one that is.
"""

import csv
import gzip
import io
import re
import tempfile
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

import polars as pl

from fourfold.errors import DataError
from fourfold.matrix.headers import HEAD_ROWS, column_names, find_header, header_names
from fourfold.matrix.sources import Source
from fourfold.study.model import Data

_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_SAMPLE_BYTES = 1 << 20


@dataclass(frozen=True)
class _Text:
    path: Path
    encoding: str

    def records(self, separator: str) -> Iterator[tuple[int, list[str]]]:
        """Each record with the line that it starts on."""
        with io.TextIOWrapper(_open(self.path), self.encoding, newline="") as stream:
            reader, line = csv.reader(stream, delimiter=separator, skipinitialspace=True), 1
            try:
                for record in reader:
                    yield line, record
                    line = reader.line_num + 1
            except csv.Error as error:
                raise DataError(
                    f"Line {line} of {self.path} cannot be read: {error}. Is a quote left open?"
                ) from None
            except UnicodeError:
                raise DataError(f"{self.path} is not {self.encoding} text. Set `encoding`.") from None

    def head(self, separator: str, rows: int = HEAD_ROWS) -> list[list[str]]:
        return [record for _, record in islice(self.records(separator), rows)]


def open_delimited(path: Path, settings: Data) -> Source:
    notes: list[str] = []
    text = _Text(path, settings.encoding or _guess_encoding(path, notes))
    separator = settings.separator or _guess_separator(text, notes)
    head = text.head(separator, HEAD_ROWS + (settings.header_row or 0))
    header_row = find_header(head, settings, notes)
    header = header_names(head, header_row)
    names = column_names(header, settings, notes)
    guesses = {"encoding": text.encoding, "separator": separator, "header_row": header_row}
    plain = text.encoding == "utf-8" and header_row == 1 and all(header) and separator.isascii()
    if plain and (rows := _regular_rows(path, separator, len(names))) is not None:
        scan = _scan(path, names, separator=separator, has_header=False, skip_lines=1)
        return Source(names, rows, lambda wanted: _select(scan, wanted), range(2, rows + 2), notes, guesses)
    copy = tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="")  # noqa: SIM115 (lives as long as the source)
    records = islice(text.records(separator), header_row, None)
    lines, used = _copy_records(records, header, copy, settings, notes)
    kept = [name for position, name in enumerate(names) if position in used]
    return Source(
        kept,
        len(lines),
        lambda wanted: _select(_scan(Path(copy.name), names, has_header=False), wanted),
        lines,
        notes,
        guesses,
    )


def _open(path: Path) -> Any:
    with path.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if zipped else path.open("rb")


def _guess_encoding(path: Path, notes: list[str]) -> str:
    with _open(path) as file:
        sample = file.read(_SAMPLE_BYTES) + file.readline()
    if sample.isascii() and b"\0" not in sample:
        return "utf-8"
    import chardet

    encoding = chardet.detect(sample)["encoding"]
    if encoding is None:
        raise DataError(f"{path} is not a text file.")
    return encoding.lower()


def _guess_separator(text: _Text, notes: list[str]) -> str:
    """The one that cuts most rows into the same number of cells."""

    def agreement(separator: str) -> int:
        widths = Counter(len(record) for record in text.head(separator, 60) if len(record) > 1)
        return max(widths.values(), default=0)

    best = max(_SEPARATORS, key=agreement)
    return best if agreement(best) else ","


def _regular_rows(path: Path, separator: str, width: int) -> int | None:
    """The number of rows, if each line holds one, with the right number of cells and some of them filled."""
    mark = re.escape(separator)
    cell = f'(?:[^"{mark}\r]*|"(?:[^"]|"")*")'
    line = pl.first()
    regular = line.str.contains(f"^{cell}(?:{mark}{cell}){{{width - 1}}}$") & line.str.contains(
        f'[^"\\s{mark}]'
    )
    try:
        found = (
            pl.scan_lines(path, glob=False)
            .select(regular=regular.all(), lines=pl.len())
            .collect(engine="streaming")
        )
    except pl.exceptions.PolarsError:
        return None
    return found["lines"][0] - 1 if found["regular"][0] else None  # type: ignore[no-any-return]


def _scan(path: Path, names: list[str], **layout: Any) -> pl.LazyFrame:
    return pl.scan_csv(path, schema=dict.fromkeys(names, pl.String), glob=False, **layout)


def _select(scan: pl.LazyFrame, names: list[str]) -> pl.LazyFrame:
    return scan.select(pl.selectors.by_name(names))


def _copy_records(
    records: Iterator[tuple[int, list[str]]],
    header: list[str],
    copy: IO[str],
    settings: Data,
    notes: list[str],
) -> tuple[Sequence[int], set[int]]:
    """Returns the line of each row, and the positions of the columns that have a name or a value."""
    writer, lines, width = csv.writer(copy), array("q"), len(header)
    unused = {position for position, name in enumerate(header) if not name}
    empty = 0
    for line, record in records:
        if not "".join(record).strip():
            empty += 1
            continue
        if len(record) != width:
            raise DataError(f"Line {line} has {len(record)} cells.")
        if unused:
            unused = {position for position in unused if not record[position].strip()}
        writer.writerow(record)
        lines.append(line)
    copy.flush()
    return lines, set(range(width)) - unused
