"""Where the cells come from: a file, a folder or a frame, with its columns not yet cleaned."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from fourfold.errors import DataError


@dataclass(frozen=True)
class Source:
    names: list[str]
    rows: int
    select: Callable[[list[str]], pl.DataFrame | pl.LazyFrame]
    lines: Sequence[int] = ()
    """The line of the file, or row of the sheet, that each row stands on."""
    notes: list[str] = field(default_factory=list)
    guesses: dict[str, Any] = field(default_factory=dict)
    """The settings that were guessed, by name."""

    @classmethod
    def of(cls, frame: pl.DataFrame, **details: Any) -> "Source":
        return cls(
            frame.columns, frame.height, lambda names: pl.DataFrame(map(frame.get_column, names)), **details
        )

    def dtypes(self, names: list[str]) -> dict[str, pl.DataType]:
        return dict(self.select(names).collect_schema())

    def read(self, names: list[str]) -> pl.DataFrame:
        with _reading():
            frame = self.select(names)
            return frame if isinstance(frame, pl.DataFrame) else frame.collect()

    def head(self, names: list[str], rows: int) -> pl.DataFrame:
        with _reading():
            return self.select(names).lazy().head(rows).collect()

    def batches(self, names: list[str], rows: int) -> Iterator[pl.DataFrame]:
        with _reading():
            frame = self.select(names)
            yield from (
                frame.iter_slices(rows)
                if isinstance(frame, pl.DataFrame)
                else frame.collect_batches(chunk_size=rows)
            )

    def place(self, row: int) -> str:
        return f"row {row + 1} (line {self.lines[row]} of the file)" if self.lines else f"row {row + 1}"


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (OSError, pl.exceptions.PolarsError) as error:
        raise DataError(f"The table cannot be read: {str(error).splitlines()[0]}") from None
