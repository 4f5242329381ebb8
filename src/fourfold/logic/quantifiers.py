"""A study's quantifier, with its thresholds made exact."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil, exp, inf, nextafter
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import Records
from fourfold.logic import criteria as c
from fourfold.logic.verdicts import AS_COUNTED, OPTIMISTIC, SECURED, judge
from fourfold.study.model import Missing, Quantifier

# For each key its class, its test, and the cells that the test counts as trials.
_KEYS = {
    "ceiling": ("Ceil", c.CEILING, 0),
    "confidence": ("I", c.SHARE, c.IMPLICATION),
    "double_implication": ("D", c.SHARE, c.DOUBLE_IMPLICATION),
    "equivalence": ("E", c.SHARE, c.EQUIVALENCE),
    "above_average": ("F", c.ABOVE, 0),
    "lift": ("F", c.ABOVE, 0),
    "below_average": ("BA", c.BELOW, 0),
    "outside_average": ("OA", c.OUTSIDE, 0),
    "simple_deviation": ("F", c.DEVIATION, 0),
    "chi_square": ("F", c.CHI_SQUARE, 0),
    # The costly tests come last.
    "lower_critical_implication": ("I", c.LOWER, c.IMPLICATION),
    "lower_critical_double_implication": ("D", c.LOWER, c.DOUBLE_IMPLICATION),
    "lower_critical_equivalence": ("E", c.LOWER, c.EQUIVALENCE),
    "upper_critical_implication": ("I", c.UPPER, c.IMPLICATION),
    "upper_critical_double_implication": ("D", c.UPPER, c.DOUBLE_IMPLICATION),
    "upper_critical_equivalence": ("E", c.UPPER, c.EQUIVALENCE),
    "fisher": ("F", c.FISHER, 0),
}
_TREATMENTS = {"delete": AS_COUNTED, "ignore": AS_COUNTED, "secured": SECURED, "optimistic": OPTIMISTIC}
# Counts stay below 2**31, so no table can tell a more extreme threshold from this one.
_EXTREME = 1 << 61
_SLICE = 1 << 18


@lru_cache(maxsize=256)
def simplest_fraction(number: float) -> Fraction:
    """The fraction with the smallest denominator that rounds to this float."""
    if number == int(number):
        return Fraction(int(number))
    low, high = ((Fraction(number) + Fraction(nextafter(number, way))) / 2 for way in (-inf, inf))
    return _simplest_between(low, high)


def _simplest_between(low: Fraction, high: Fraction) -> Fraction:
    whole = ceil(low)
    if whole <= high:
        return Fraction(whole)
    return whole - 1 + 1 / _simplest_between(1 / (high - whole + 1), 1 / (low - whole + 1))


def _exactly(test: int, trials: int, threshold: Fraction) -> tuple[Any, ...]:
    if 0 < threshold < Fraction(1, _EXTREME):
        threshold = Fraction(1, _EXTREME)
    threshold = min(threshold, Fraction(_EXTREME)).limit_denominator(_EXTREME)
    return test, trials, threshold.numerator, threshold.denominator, 0, 0


def criterion(key: str, value: Any) -> tuple[Any, ...]:
    """One key of a quantifier as the fields of a `CRITERION`."""
    if key == "base":
        return _exactly(c.BASE, 0, Fraction(value))
    _, test, trials = _KEYS[key]
    if test in (c.LOWER, c.UPPER):
        return test, trials, 0, 1, value.p, value.alpha
    if test == c.FISHER:
        return test, trials, 0, 1, 0, value
    if test == c.CHI_SQUARE:
        return test, trials, 0, 1, 0, NormalDist().inv_cdf(value / 2) ** 2
    if test == c.DEVIATION:
        value = exp(min(max(value, -50), 50))
    return _exactly(test, trials, simplest_fraction(value) - (key == "lift"))


def _given(quantifier: Quantifier) -> list[str]:
    return [key for key in _KEYS if getattr(quantifier, key) is not None]


def classes_of(quantifier: Quantifier) -> frozenset[str]:
    return frozenset(["Base", *(_KEYS[key][0] for key in _given(quantifier))])


@dataclass(frozen=True, eq=False)
class Thresholds:
    base: int
    classes: frozenset[str]
    criteria: Records
    """Base first, then the others."""
    treatment: int

    @classmethod
    def of(cls, quantifier: Quantifier, rows: int, missing: Missing) -> "Thresholds":
        base = max(quantifier.base or 1, ceil(simplest_fraction(quantifier.support or 0) * rows))
        criteria = [criterion(key, getattr(quantifier, key)) for key in _given(quantifier)]
        table = np.array([criterion("base", base), *criteria], c.CRITERION)
        return cls(base, classes_of(quantifier), table, _TREATMENTS[missing])

    def holds(self, counts: NDArray[np.integer]) -> NDArray[np.bool]:
        """Whether each row of four or nine counts makes a rule true."""
        verdicts, memo = np.empty(len(counts), bool), c.new_memo(self.criteria)
        for start in range(0, len(counts), _SLICE):
            given = counts[start : start + _SLICE]
            nine = np.zeros((len(given), 9), np.int64)
            nine[:, : given.shape[1]] = given
            judge(self.criteria, self.treatment, nine, memo, verdicts[start : start + _SLICE])
        return verdicts
