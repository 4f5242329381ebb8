"""Columns as their distinct values, so that cleaning and binning need not visit every cell."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.matrix.kernels import LANES, number_keys

_FEW = 500
_OWN_KEYS = (pl.Int64, pl.Float64)


@dataclass(frozen=True)
class Cells:
    """Row i of a column holds `values[index[i]]`."""

    values: pl.Series
    counts: NDArray[np.int64]
    index: NDArray[np.uint32]

    @classmethod
    def of(cls, column: pl.Series, index: NDArray[np.uint32]) -> "Cells":
        """`index` is filled in."""
        keys = _keys(column)
        # Most columns have few values, and a hash table for those stays in the processor's cache.
        for room, slots in ((_FEW, 8192), (len(keys), 2 << len(keys).bit_length())):
            seen, first = np.empty(room + 1, np.uint64), np.empty(room, np.uint32)
            lanes = np.zeros(room * LANES, np.uint32)
            if (found := number_keys(keys, np.zeros(slots, np.uint32), seen, first, lanes, index)) >= 0:
                break
        counts = lanes[: found * LANES].reshape(-1, LANES) @ np.ones(LANES, np.int64)
        return cls(column[pl.Series(first[:found])], counts, index)

    def take(self, rows: NDArray[np.int64]) -> "Cells":
        """Values that these rows lack stay, with a count of 0."""
        index = self.index[rows]
        return Cells(self.values, np.bincount(index, minlength=len(self.values)), index)


def _keys(column: pl.Series) -> NDArray[np.uint64]:
    """64 bits for each cell that are equal where the cells are: the number itself, or else a hash."""
    if type(column.dtype) not in _OWN_KEYS or column.has_nulls():
        column = column.to_frame().hash_rows()
    keys = column.to_numpy().view(np.uint64)
    keys.flags.writeable = False  # so that the kernel has one signature
    return keys
