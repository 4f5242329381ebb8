"""The catalogue of measures: numbers that are computed from a rule's four-fold table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourfold.errors import StudyError, suggest
from fourfold.logic.tails import fisher

Floats = NDArray[np.float64]

COUNTS = ("a", "b", "c", "d", "f1x", "fx1", "f0x", "fx0", "fxx")
"""The names of the columns of `Rules.counts`."""

_SLICE = 1 << 14  # Few enough rules for all the steps of a formula to stay in the cache.


class Tables:
    """Four-fold tables with their margins, as floats: products of counts overflow integers."""

    def __init__(self, counts: NDArray[np.integer], rows: int) -> None:
        self.counts, self.rows = counts[:, :4], rows
        cells: list[Floats] = [cell.astype(np.float64) for cell in self.counts.T]
        self.a, self.b, self.c, self.d = cells
        self.r, self.k = self.a + self.b, self.a + self.c
        self.n = self.r + self.c + self.d

    @property
    def excess(self) -> Floats:
        return self.a * self.d - self.b * self.c

    @property
    def margins(self) -> Floats:
        return (self.r * (self.n - self.r)) * (self.k * (self.n - self.k))


@dataclass(frozen=True)
class Measure:
    formula: Callable[[Tables], Floats]
    usual: bool = True
    """Whether tables of rules hold it unasked."""
    larger_is_better: bool = True


# Each formula divides once, at the end, so that equal fractions give equal floats and ties stay ties.
MEASURES = {
    "support": Measure(lambda t: t.a / t.rows),
    "confidence": Measure(lambda t: t.a / t.r),
    "lift": Measure(lambda t: t.a * t.n / (t.r * t.k)),
    "leverage": Measure(lambda t: t.excess / t.n**2),
    "conviction": Measure(lambda t: t.r * (t.n - t.k) / (t.n * t.b)),
    "odds_ratio": Measure(lambda t: t.a * t.d / (t.b * t.c)),
    "double_implication": Measure(lambda t: t.a / (t.r + t.c)),
    "equivalence": Measure(lambda t: (t.a + t.d) / t.n),
    "chi_square": Measure(lambda t: t.n * t.excess**2 / t.margins),
    "base": Measure(lambda t: t.a, usual=False),
    "coverage": Measure(lambda t: t.r / t.rows, usual=False),
    "recall": Measure(lambda t: t.a / t.k, usual=False),
    "relative_risk": Measure(lambda t: t.a * (t.n - t.r) / (t.r * t.c), usual=False),
    "phi": Measure(lambda t: t.excess / np.sqrt(t.margins), usual=False),
    "fisher": Measure(lambda t: fisher(t.counts), usual=False, larger_is_better=False),
}

USUAL = tuple(name for name, entry in MEASURES.items() if entry.usual)


def measure_named(name: str) -> Measure:
    if name not in MEASURES:
        raise StudyError(f"There is no measure {name!r}. {suggest(name, MEASURES)}")
    return MEASURES[name]


def measure(name: str, counts: NDArray[np.integer], rows: int) -> Floats:
    """One measure of many rules, counted in a matrix of this many rows. It is NaN where it is 0 / 0."""
    formula, values = measure_named(name).formula, np.empty(len(counts))
    with np.errstate(divide="ignore", invalid="ignore"):
        for start in range(0, len(counts), _SLICE):
            part = slice(start, start + _SLICE)
            values[part] = formula(Tables(counts[part], rows))
    return values
