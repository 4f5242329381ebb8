"""The size of a family's effect: some rows against others that are alike in all else."""

from dataclasses import dataclass
from math import exp, sqrt
from typing import Any

import numpy as np

from fourfold.findings.models import Model
from fourfold.findings.regression import Column, Mask, probability
from fourfold.findings.terms import Family


@dataclass(frozen=True, eq=False)
class Contrast:
    rows: int
    observed: int
    expected: float
    log_odds: float
    error: float
    is_reversal: bool
    """Whether the plain rates of the group and the reference differ the other way."""
    otherwise: Column
    """Each row's probability if the family did for it what it does for the reference."""

    @property
    def fields(self) -> dict[str, Any]:
        """What a finding and its outcome on new data both record."""
        return {
            name: getattr(self, name) for name in ("rows", "observed", "expected", "odds_ratio", "interval")
        }

    @property
    def odds_ratio(self) -> float:
        return _ratio(self.log_odds)

    @property
    def interval(self) -> tuple[float, float]:
        low, high = (_ratio(self.log_odds + z * self.error) for z in (-1.96, 1.96))
        return low, high


def contrast(model: Model, family: Family, group: Mask, reference: Mask) -> Contrast:
    """Both masks must hold tested rows."""
    fit, mine = model.fit, model.families[family]
    group, reference = group & fit.tested, reference & fit.tested
    inside, outside = (fit.design[mine] @ (mask / np.float32(mask.sum())) for mask in (group, reference))
    difference, coefficients = inside - outside, fit.coefficients[mine]
    otherwise = probability(fit.log_odds - model.effect(family) + float(outside @ coefficients)) * fit.tested
    return Contrast(
        rows=int(group.sum()),
        observed=int((group & fit.hits).sum()),
        expected=rounded(otherwise[group].sum(dtype=float)),
        log_odds=float(difference @ coefficients),
        error=sqrt(difference @ fit.covariance[np.ix_(mine, mine)] @ difference + 1e-12),
        is_reversal=bool(
            (fit.hits[group].mean() - fit.hits[reference].mean()) * (difference @ coefficients) < 0
        ),
        otherwise=otherwise,
    )


def _ratio(log_odds: float) -> float:
    return rounded(exp(np.clip(log_odds, -20, 20)))


def rounded(number: float) -> float:
    """To the digits that single precision gets right."""
    return float(f"{number:.4g}")
