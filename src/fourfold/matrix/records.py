"""A text file as records of cells: its encoding and its separator."""

import codecs
import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from fourfold.errors import DataError, StudyError
from fourfold.matrix.sources import unreadable
from fourfold.study.model import Data

if TYPE_CHECKING:
    from _csv import Reader

Record = tuple[int, list[str]]
"""The line that a record starts on, and its cells."""

UTF8 = "utf-8-sig"

_SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", " ": "spaces"}
_BLOCK = 1 << 20


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    separator: str

    @classmethod
    def open(cls, path: Path, settings: Data, notes: list[str]) -> "TextFile":
        encoding = _codec(settings.encoding or _guess_encoding(path))
        if not settings.encoding and encoding != UTF8:
            notes.append(f"The text is read as {encoding} (`encoding`).")
        if settings.separator:
            return cls(path, encoding, _separator(settings.separator))
        file = max((cls(path, encoding, separator) for separator in _SEPARATORS), key=cls._fit)
        if file.separator != ",":
            notes.append(f"Cells are separated by {_SEPARATORS[file.separator]} (`separator`).")
        return file

    def records(self) -> Iterator[Record]:
        with self._text() as stream:
            reader, line = self.split(stream), 1
            try:
                for cells in reader:
                    if reader.line_num > line and _swallows_rows(cells, self.separator):
                        raise csv.Error("a cell runs on over the rows below")
                    yield line, cells
                    line = reader.line_num + 1
            except csv.Error as error:
                raise DataError(
                    f"Line {line} of {self.path} cannot be read: {error}. Is a quote left open?"
                ) from None

    def split(self, lines: Iterable[str]) -> "Reader":
        # With spaces between cells, as from R, a quote inside a cell has a backslash before it.
        escape = "\\" if self.separator == " " else None
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, escapechar=escape)

    def head(self, rows: int) -> list[list[str]]:
        return [cells for _, cells in islice(self.records(), rows)]

    def first_line(self) -> str:
        with self._text() as stream:
            return stream.readline().rstrip("\r\n")

    def _fit(self) -> tuple[int, bool]:
        """How many of the first rows this separator cuts into the same number of cells."""
        if self.separator == " " and not re.fullmatch(r'"[^"]*"( "[^"]*")+', self.first_line()):
            return 0, False
        rows: list[list[str]] = []
        with suppress(DataError):  # It is raised again if this separator is chosen.
            rows.extend(cells for _, cells in islice(self.records(), 60))
        agreeing = max(Counter(len(cells) for cells in rows if len(cells) > 1).values(), default=0)
        # Commas lose a tie, since they also stand in numbers.
        return agreeing, agreeing > 0 and self.separator != ","

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        with _bytes(self.path) as stream:
            try:
                yield io.TextIOWrapper(stream, self.encoding, newline="")
            except UnicodeError:
                name = self.encoding.removesuffix("-sig")
                raise DataError(f"{self.path} is not {name} text. Set `encoding` (--encoding).") from None


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell whose quote was left open has taken in whole rows."""
    lines = separator.join(cells).splitlines()
    whole = all(line.count(separator) == len(cells) - 1 for line in lines)
    return whole and min(len(cells), len(lines)) > 1 and len(cells) * len(lines) > 4


@contextmanager
def _bytes(path: Path) -> Iterator[Any]:
    with unreadable(path, EOFError, zlib.error), path.open("rb") as file:
        yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file


def _guess_encoding(path: Path) -> str:
    """From the first block that is not plain ASCII, which may be far into the file."""
    with _bytes(path) as file:
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(_BLOCK), b"")
        block = next((block for block in blocks if b"\0" in block or not block.isascii()), None)
    if block is None:
        return UTF8
    import chardet

    # Plain lines would drown the few with accents. In UTF-16, which has NULs, none is plain.
    lines = [block] if b"\0" in block else [line for line in block.splitlines() if not line.isascii()]
    era = chardet.EncodingEra.MODERN_WEB
    guess = chardet.detect(b"\n".join(lines), encoding_era=era, prefer_superset=True)
    if guess["encoding"] is None:
        raise DataError(f"{path} is not text. An Excel, Parquet, SPSS or Stata file needs its usual ending.")
    return guess["encoding"]


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise StudyError(f"There is no encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
    name = codecs.lookup(encoding).name
    return UTF8 if name == "utf-8" else name


def _separator(written: str) -> str:
    separator = "\t" if written.lower() in ("tab", "\\t") else written
    if len(separator) != 1 or separator in '"\r\n':
        raise StudyError(f'`separator` is one character, such as ";", or "tab", but not {written!r}.')
    return separator
