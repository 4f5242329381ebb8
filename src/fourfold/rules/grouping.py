"""Equal rows of an integer array, found quickly, so that work is done once for each."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Index = NDArray[np.intp]


def group_rows(table: NDArray[Any]) -> tuple[Index, Index]:
    """The first row of each group of equal rows, and each row's group. Groups come in sorted order.

    This is `np.unique(table, axis=0)`, many times faster: each row is packed into one number.
    """
    keys, span = np.zeros(len(table), np.int64), 1
    for column in table.T if len(table) else ():
        low = int(column.min())
        width = int(column.max()) - low + 1
        if span * width >= 2**63:
            keys, span = _ranks(keys, span)
        if span * width >= 2**63:
            low, (column, width) = 0, _ranks(column, width)
        keys *= width
        keys += column
        keys -= low
        span *= width
    inverse, groups = _ranks(keys, span)
    first = np.full(groups, len(table))
    np.minimum.at(first, inverse, np.arange(len(table)))
    return first, inverse


def _ranks(keys: NDArray[Any], span: int) -> tuple[Index, int]:
    """Each key's place among the distinct keys, and how many of those there are."""
    if span > 4 * len(keys):
        distinct, inverse = np.unique(keys, return_inverse=True)
        return inverse, len(distinct)
    present = np.zeros(span, bool)
    present[keys] = True
    return (np.cumsum(present) - 1)[keys], int(present.sum())
