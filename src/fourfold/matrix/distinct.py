"""Columns as their distinct values, so that cleaning and binning need not visit every cell."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.matrix.kernels import number_keys

_FEW = 255


@dataclass(frozen=True)
class Cells:
    """Row i of a column holds `values[index[i]]`."""

    values: pl.Series
    counts: NDArray[np.int64]
    index: NDArray[np.uint32]

    @classmethod
    def of(cls, column: pl.Series) -> "Cells":
        keys = _keys(column)
        index = np.empty(len(keys), np.uint32)
        # Most columns have few values, and a table for those stays in the processor's cache.
        for room, slots in ((_FEW, 4096), (len(keys), 2 << len(keys).bit_length())):
            seen, first = np.empty(room + 1, np.uint64), np.empty(room, np.uint32)
            counts = np.zeros(room, np.int64)
            found = number_keys(keys, np.zeros(slots, np.uint32), seen, first, counts, index)
            if found >= 0:
                break
        return cls(column[first[:found]], counts[:found], index)


def _keys(column: pl.Series) -> NDArray[np.uint64]:
    """64 bits for each cell that are equal where the cells are: the number itself, or else a hash."""
    plain = column.dtype in (pl.Int64, pl.Float64) and not column.has_nulls()
    keys: NDArray[Any] = (column if plain else column.to_frame().hash_rows()).to_numpy().view(np.uint64)
    keys.flags.writeable = False  # one signature for the kernel
    return keys
