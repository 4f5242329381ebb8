"""How often each value of a column occurs, summed over batches in bounded memory."""

from dataclasses import dataclass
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

    @classmethod
    def of(cls, values: Values, counts: NDArray[np.int64]) -> "Tally":
        known = values == values if values.dtype == float else np.not_equal(values, None)  # type: ignore[call-overload]
        gaps = int(counts[~known].sum())
        known &= counts > 0
        values, counts = values[known], counts[known]
        order = values.argsort(kind="stable")
        return cls(*_merge(values[order], counts[order]), gaps)._bounded()

    @property
    def rows(self) -> int:
        return int(self.counts.sum()) + self.gaps

    def __add__(self, other: "Tally") -> "Tally":
        both = Tally.of(np.append(self.values, other.values), np.append(self.counts, other.counts))
        exact = self.exact and other.exact and both.exact
        return Tally(both.values, both.counts, self.gaps + other.gaps, exact)

    def _bounded(self) -> "Tally":
        values, counts = self.values, self.counts
        if len(values) <= MOST_VALUES:
            return self
        if values.dtype != float:
            counts = np.append(counts[: MOST_VALUES - 1], counts[MOST_VALUES - 1 :].sum())
            return Tally(values[:MOST_VALUES], counts, self.gaps, exact=False)
        # Cutting off binary digits gives the same tally however the rows were split into batches.
        lost = 0
        while len(values) > MOST_VALUES:
            lost += 2
            values, counts = _merge((values.view(np.int64) >> lost << lost).view(float), counts)
        return Tally(values, counts, self.gaps, exact=False)


def _merge(values: Values, counts: NDArray[np.int64]) -> tuple[Values, NDArray[np.int64]]:
    """Add up equal neighbours."""
    changes = values[1:] != values[:-1]
    if changes.all():
        return values, counts
    starts = np.flatnonzero(np.append(True, changes))
    return values[starts], np.add.reduceat(counts, starts)
