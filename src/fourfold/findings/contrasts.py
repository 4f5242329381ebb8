"""The size of a family's effect: some rows against others that are alike in all else."""

from dataclasses import dataclass
from math import exp, sqrt
from typing import Any

import numpy as np

from fourfold.findings.models import Model
from fourfold.findings.regression import Column, Mask, probability
from fourfold.findings.terms import Family
from fourfold.formats import to_digits
from fourfold.language.syntax import Cedent

_DIGITS = 4
"""As many as single precision gets right."""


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
    """Each row's weighted chance if the family did for it what it does for the reference."""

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


def contrast(model: Model, family: Family, group: Cedent, reference: Mask) -> Contrast:
    """Both zones must hold tested rows.

    The family may be a trend, or have edges inside the bins. So each zone's effect is fitted to its own
    rows, with the rest of the model held fixed, and the odds ratio is that of the rows that are named.
    """
    question, fit, effect = model.question, model.fit, model.effect(family)
    zones, rest = (question.evidence.true(group) & fit.tested, reference & fit.tested), fit.log_odds - effect
    (inside, weight), (outside, other_weight) = (
        _shift(rest[zone], int(fit.hits[zone].sum()), float(effect[zone].mean())) for zone in zones
    )
    otherwise = question.weighted_chances(rest + outside)
    rate = otherwise[zones[0]].sum(dtype=float) / question.sampling_weights[zones[0]].sum(dtype=float)
    rows, observed = question.counts_in(group)
    plain_rates = [fit.hits[zone].mean() for zone in zones]
    return Contrast(
        rows=rows,
        observed=observed,
        expected=expected_count(rate, rows),
        log_odds=inside - outside,
        error=sqrt(1 / weight + 1 / other_weight + _borrowed_variance(model, family, *zones)),
        is_reversal=bool((plain_rates[0] - plain_rates[1]) * (inside - outside) < 0),
        otherwise=otherwise,
    )


def _shift(log_odds: Column, hits: int, start: float) -> tuple[float, float]:
    """What must be added to these log odds to expect so many hits, and its precision."""
    shift, wanted = start, min(max(hits, 0.5), len(log_odds) - 0.5)  # Half a row keeps it finite.
    for _ in range(30):
        expected = probability(log_odds + np.float32(shift))
        weight = float(expected @ (1 - expected)) + 1e-3
        step = (wanted - float(expected.sum(dtype=float))) / weight
        shift += min(max(step, -1), 1)
        if abs(step) < 1e-4:
            break
    return shift, weight


def _borrowed_variance(model: Model, family: Family, group: Mask, reference: Mask) -> float:
    """The variance of the comparison that comes from not knowing the other families' effects exactly."""
    fit, mine = model.fit, model.families[family]
    difference = fit.design[mine] @ (
        group / np.float32(group.sum()) - reference / np.float32(reference.sum())
    )
    excess = fit.covariance[np.ix_(mine, mine)] - np.linalg.inv(fit.information_alone(mine))
    return max(float(difference @ excess @ difference), 0)


def _ratio(log_odds: float) -> float:
    return to_digits(exp(np.clip(log_odds, -20, 20)), _DIGITS)


def expected_count(rate: float, rows: float) -> float:
    """The rarer outcome is the one to round: 0.8 of 12,345 rows must not turn into none."""
    rarer = to_digits(min(rate, 1 - rate) * rows, _DIGITS)
    return rarer if rate <= 0.5 else round(float(rows) - rarer, 6)
