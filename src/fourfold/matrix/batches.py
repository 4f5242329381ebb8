"""Rows are worked on batch by batch. A small table is one batch, which is kept with all that is known of it."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import polars as pl

from fourfold.matrix.distinct import Cells
from fourfold.matrix.tallies import Values
from fourfold.threads import map_slices

Item = TypeVar("Item")

_WORTH_THREADS = 100_000
"""With fewer rows, threads spend their time waiting for the interpreter's lock."""


class Batch:
    def __init__(self, rows: int, columns: dict[str, pl.Series], threads: bool) -> None:
        self.rows = rows
        self.columns = columns
        self.threads = threads
        self.decoded: dict[Hashable, tuple[Values, Cells]] = {}
        self._cells: dict[str, Cells] = {}

    def cells(self, name: str) -> Cells:
        if name not in self._cells:
            self._cells[name] = Cells.of(self.columns[name])
        return self._cells[name]

    def filter(self, chosen: pl.Series) -> "Batch":
        frame = pl.DataFrame(self.columns).filter(chosen)
        return Batch(frame.height, frame.to_dict(), self.threads)

    def for_each(self, work: Callable[[Item], object], items: Sequence[Item]) -> None:
        """Work on several columns, side by side if that pays."""

        def work_on(some: slice) -> None:
            for item in items[some]:
                work(item)

        map_slices(work_on, len(items), 1 if self.threads and self.rows >= _WORTH_THREADS else len(items))
