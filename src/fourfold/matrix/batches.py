"""Some rows of some columns. A small table is one batch, kept with all that is known of it."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Executor
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.matrix.distinct import Cells, cells_of
from fourfold.matrix.tallies import Values

Item = TypeVar("Item")

_WORTH_THREADS = 100_000
"""With fewer rows, threads spend their time waiting for the interpreter's lock."""


class Batch:
    def __init__(self, rows: int, pool: Executor | None) -> None:
        self.rows = rows
        self._pool = pool
        self.cells: dict[Hashable, Cells] = {}
        self.values: dict[Hashable, Values] = {}
        """What the distinct cells mean."""

    def add(self, names: Sequence[Hashable], columns: list[pl.Series]) -> "Batch":
        # One large block is much quicker to get from the system than many small ones.
        indices = np.empty((len(names), self.rows), np.uint32)

        def add_one(position: int) -> None:
            self.cells[names[position]] = cells_of(columns[position], indices[position])

        self.for_each(add_one, range(len(names)))
        return self

    def take(self, rows: NDArray[np.int64]) -> "Batch":
        taken = Batch(len(rows), self._pool)
        taken.cells = {name: cells.take(rows) for name, cells in self.cells.items()}
        return taken

    def for_each(self, work: Callable[[Item], object], items: Sequence[Item]) -> None:
        """Work on several columns, side by side if that pays."""
        side_by_side = len(items) > 1 and self.rows >= _WORTH_THREADS
        list(self._pool.map(work, items) if self._pool and side_by_side else map(work, items))
