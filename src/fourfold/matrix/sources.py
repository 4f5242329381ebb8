"""Where the cells come from: a file, a folder or a frame, with its columns not yet cleaned."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from fourfold.errors import DataError

BATCH_ROWS = 1 << 18


@dataclass(frozen=True)
class Source:
    header: list[str]
    """The names of the columns as written, which may be empty or repeated."""
    rows: int
    select: Callable[[list[int]], pl.DataFrame | pl.LazyFrame]
    """The columns at these positions, under any names."""
    lines: Sequence[int] = ()
    """The line of the file, or row of the sheet, that each row stands on."""
    notes: list[str] = field(default_factory=list)
    separator: str | None = None
    in_memory: bool = True
    seekable: bool = False
    """Whether any run of rows is quick to reach. A stream reads far ahead, and so takes more memory."""

    @classmethod
    def of(cls, frame: pl.DataFrame, header: list[str] | None = None, **details: Any) -> "Source":
        return cls(header or frame.columns, frame.height, lambda positions: frame[:, positions], **details)

    @classmethod
    def lazy(cls, scan: pl.LazyFrame, header: list[str], rows: int, **details: Any) -> "Source":
        return cls(header, rows, lambda positions: scan.select(pl.nth(positions)), in_memory=False, **details)

    def read(self, positions: list[int], rows: int | None = None) -> pl.DataFrame:
        with unreadable("The table"):
            frame = self.select(positions) if rows is None else self.select(positions).head(rows)
            return frame if isinstance(frame, pl.DataFrame) else frame.collect()

    def batches(self, positions: list[int], rows: int) -> Iterator[pl.DataFrame]:
        with unreadable("The table"):
            frame = self.select(positions)
            if isinstance(frame, pl.DataFrame):
                yield from frame.iter_slices(rows)
            elif self.seekable:
                yield from (frame.slice(start, rows).collect() for start in range(0, self.rows, rows))
            else:
                yield from frame.collect_batches(chunk_size=rows)

    def place(self, row: int) -> str:
        return f"row {row + 1} (line {self.lines[row]} of the file)" if self.lines else f"row {row + 1}"


@contextmanager
def unreadable(what: object, *errors: type[Exception]) -> Iterator[None]:
    """Turn the errors of a library that reads files into ours."""
    errors += (OSError, pl.exceptions.PolarsError)
    try:
        yield
    except errors as error:
        reason = str(error).partition("\n")[0]
        raise DataError(f"{what} cannot be read: {reason}") from None
