"""Columns as their distinct values, so that cleaning and binning need not visit every cell."""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.matrix import kernels
from fourfold.matrix.bitstrings import Words

Index = NDArray[np.uint32]

_FEW = 500
_INTEGERS = (pl.Int64, pl.Int32, pl.Int16, pl.Int8, pl.UInt64, pl.UInt32, pl.UInt16, pl.UInt8)
_ALL_LANES = np.ones(kernels.LANES, np.int64)
_TRUTH_VALUES = pl.Series([False, True])
_BITS = pl.Series([0, 1])


class Cells:
    """Row i of a column holds `values[index[i]]`. A value may have a count of 0."""

    def __init__(self, values: pl.Series, counts: NDArray[np.int64], index: Index) -> None:
        self.values, self.counts, self.index = values, counts, index

    def take(self, rows: NDArray[np.int64]) -> "Cells":
        index = self.index[rows]
        return Cells(self.values, np.bincount(index, minlength=len(self.values)), index)

    def set_bits(self, string_of: NDArray[np.int64], start: int, strings: Words) -> None:
        """Set each row's bit, counting from row `start`, in the string that its value belongs to."""
        kernels.set_bits(self.index, string_of, start, strings)


class Flags(Cells):
    """A column of only false and true, or 0 and 1, which is a bit string already."""

    def __init__(self, values: pl.Series, flags: NDArray[np.bool_]) -> None:
        self._rows = len(flags)
        self._true = np.packbits(flags, bitorder="little")
        true = np.count_nonzero(flags)
        self.values, self.counts = values, np.array([self._rows - true, true])

    @cached_property
    def index(self) -> Index:  # type: ignore[override]
        return np.unpackbits(self._true, count=self._rows, bitorder="little").astype(np.uint32)

    def set_bits(self, string_of: NDArray[np.int64], start: int, strings: Words) -> None:
        if start % 8:
            return super().set_bits(string_of, start, strings)
        false = ~self._true
        false[-1] &= 0xFF >> (-self._rows % 8)
        for string, bits in zip(string_of.tolist(), (false, self._true), strict=True):
            strings[string].view(np.uint8)[start // 8 :][: len(bits)] |= bits
        return None


def cells_of(column: pl.Series, index: Index) -> Cells:
    """`index` is room for one number a row."""
    dtype, gapless = column.dtype, not column.has_nulls()
    if gapless and isinstance(dtype, pl.Boolean):
        return Flags(_TRUTH_VALUES, column.to_numpy())
    keys = _keys(column)
    if gapless and isinstance(dtype, _INTEGERS) and keys[:64].max() < 2 and keys.max() < 2:
        return Flags(_BITS, keys.astype(bool))
    # Most columns have few values, and a hash table for those stays in the processor's cache.
    for room, size in ((_FEW, 8192), (len(keys), 2 << len(keys).bit_length())):
        slots, seen = np.zeros(size, np.uint32), np.empty(room + 1, np.uint64)
        first, lanes = np.empty(room, np.uint32), np.zeros(room * kernels.LANES, np.uint32)
        if (found := kernels.number_keys(keys, slots, seen, first, lanes, index)) >= 0:
            break
    counts = lanes.reshape(-1, kernels.LANES)[:found] @ _ALL_LANES
    return Cells(column[pl.Series(first[:found])], counts, index)


def _keys(column: pl.Series) -> NDArray[np.uint64]:
    """64 bits for each cell that are equal where the cells are: the number itself, or else a hash."""
    if not isinstance(column.dtype, (pl.Float64, *_INTEGERS)) or column.has_nulls():
        column = column.to_frame().hash_rows()
    numbers = column.to_numpy()
    keys = numbers.view(np.uint64) if numbers.itemsize == 8 else numbers.astype(np.uint64)
    keys.flags.writeable = False  # so that the kernel has one signature
    return keys
