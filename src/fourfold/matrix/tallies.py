"""How often each value of a column occurs, summed over batches in bounded memory."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]
"""Floats with NaN for a gap (dates are days since 1970), or else strings with None for a gap."""

FEW_VALUES = 12
"""Up to this many distinct numbers are categories as they stand."""
MOST_VALUES = 200_000


@dataclass(frozen=True)
class Tally:
    values: Values
    """Distinct, sorted and without gaps."""
    counts: NDArray[np.int64]
    gaps: int
    exact: bool = True
    """False past `MOST_VALUES`: numbers have then lost their last digits, and texts their tail."""
    lost: int = 0
    """How many binary digits the numbers have lost."""

    @classmethod
    def of(cls, values: Values, counts: NDArray[np.int64], lost: int = 0) -> "Tally":
        numbers = values.dtype == float
        known = values == values if numbers else values != np.array(None)
        gaps = int(counts[~known].sum())
        known &= counts > 0
        values, counts = values[known], counts[known]
        order = values.argsort(kind=None if numbers else "stable")
        values, counts = _merge(values[order], counts[order])
        if not numbers and len(values) > MOST_VALUES:
            return cls(values[:MOST_VALUES], np.add.reduceat(counts, range(MOST_VALUES)), gaps, exact=False)
        # Cutting off binary digits gives the same tally however the rows were split into batches.
        if numbers and (lost := max(lost, _digits_to_lose(values))):
            values, counts = _merge((values.view(np.int64) >> lost << lost).view(float), counts)
        return cls(values, counts, gaps, not lost, lost)

    @property
    def rows(self) -> int:
        return int(self.counts.sum()) + self.gaps

    @property
    def is_closed(self) -> bool:
        """Whether it is of more texts than any attribute can have, so that sorting others in is of no use."""
        return not self.exact and not self.lost

    def with_unsorted(self, rows: int) -> "Tally":
        return replace(self, counts=np.append(self.counts[:-1], self.counts[-1] + rows))

    def __add__(self, other: "Tally") -> "Tally":
        values, counts = np.append(self.values, other.values), np.append(self.counts, other.counts)
        both = Tally.of(values, counts, max(self.lost, other.lost))
        return replace(both, gaps=self.gaps + other.gaps, exact=self.exact and other.exact and both.exact)


def _digits_to_lose(values: Values) -> int:
    """The fewest that leave `MOST_VALUES` of these sorted numbers apart."""
    if len(values) <= MOST_VALUES:
        return 0
    bits = values.view(np.uint64)
    return int(np.partition(bits[1:] ^ bits[:-1], -MOST_VALUES)[-MOST_VALUES]).bit_length()


def _merge(values: Values, counts: NDArray[np.int64]) -> tuple[Values, NDArray[np.int64]]:
    """Add up equal neighbours."""
    changes = values[1:] != values[:-1]
    if changes.all():
        return values, counts
    starts = np.flatnonzero(np.append(True, changes))
    return values[starts], np.add.reduceat(counts, starts)
