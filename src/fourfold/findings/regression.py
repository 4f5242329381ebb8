"""Logistic regression, with the warm starts and cheap refits that stepwise selection needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourfold.findings.surprise import Floats

Column = NDArray[Any]
Mask = NDArray[np.bool_]

# A normal prior with a standard deviation of 5 keeps coefficients finite under separation.
RIDGE = 0.04
_CHUNK = 16_384


def gram(columns: Sequence[Column] | Column, weights: Column) -> Floats:
    """The weighted products of all pairs of columns. Single precision is enough within a chunk."""
    roots = np.sqrt(weights)
    products = np.zeros((len(columns), len(columns)))
    scaled = np.empty((len(columns), min(_CHUNK, len(roots))), np.float32)
    for start in range(0, len(roots), _CHUNK):
        part = roots[start : start + _CHUNK]
        chunk = scaled[:, : len(part)]
        for column, target in zip(columns, chunk, strict=True):
            np.multiply(column[start : start + _CHUNK], part, out=target)
        products += chunk @ chunk.T
    return products


def ridge(size: int) -> Floats:
    """The prior's precision for each coefficient. The first is the intercept, which is all but free."""
    return np.where(np.arange(size) == 0, 1e-6, RIDGE)


@dataclass(frozen=True, eq=False)
class Fit:
    design: NDArray[np.float32]
    """One row for each coefficient."""
    hits: Mask
    tested: Mask
    """The rows that take part. The others have no weight."""
    coefficients: Floats

    @cached_property
    def log_odds(self) -> NDArray[np.float32]:
        return self.coefficients.astype(np.float32) @ self.design

    @cached_property
    def expected(self) -> NDArray[np.float32]:
        return probability(self.log_odds) * self.tested

    @cached_property
    def weights(self) -> NDArray[np.float32]:
        return self.expected * (1 - self.expected)

    @cached_property
    def residuals(self) -> NDArray[np.float32]:
        return self.hits - self.expected

    @cached_property
    def deviance(self) -> float:
        """With the prior's penalty."""
        odds = self.log_odds
        losses = np.log1p(np.exp(-np.abs(odds))) + np.maximum(odds, 0) - odds * self.hits
        penalty = ridge(len(self.design)) @ self.coefficients**2
        return float(2 * (losses * self.tested).sum(dtype=float) + penalty)

    @cached_property
    def information(self) -> Floats:
        return gram(self.design, self.weights) + np.diag(ridge(len(self.design)))

    @cached_property
    def covariance(self) -> Floats:
        return np.asarray(np.linalg.inv(self.information), float)

    def converged(self, free: Mask | None = None, information: Floats | None = None) -> "Fit":
        """Newton's method on the free coefficients. The information is renewed only when progress slows."""
        free = np.ones(len(self.design), bool) if free is None else free
        fit, promised = self, np.inf
        for _ in range(40):
            information = fit.information if information is None else information
            score = (fit.design @ fit.residuals - ridge(len(free)) * fit.coefficients) * free
            step = np.zeros(len(free))
            step[free] = np.linalg.solve(information[np.ix_(free, free)], score[free])
            if step @ score < 1e-3 or (better := fit._along(step)) is None:
                break
            if step @ score > min(promised / 8, 50):
                information = None
            fit, promised = better, step @ score
        return fit

    def _along(self, step: Floats) -> "Fit | None":
        lengths = 0.5 ** np.arange(10) * min(1, 8 / np.abs(step).max())
        trials = (replace(self, coefficients=self.coefficients + length * step) for length in lengths)
        return next((trial for trial in trials if trial.deviance < self.deviance), None)

    def wald(self, some: Mask) -> float:
        """The quadratic estimate of `likelihood_ratio`."""
        chosen = self.coefficients[some]
        return float(chosen @ np.linalg.solve(self.covariance[np.ix_(some, some)], chosen))

    def information_alone(self, some: Mask) -> Floats:
        """The information on these coefficients if all the others but the intercept were known."""
        own, shared = self.information[np.ix_(some, some)], self.information[some, 0]
        return np.asarray(own - np.outer(shared, shared) / self.information[0, 0], float)

    def own_share(self, some: Mask, absent: Mask | bool = False) -> float:
        """The share of these columns' joint effect that the others, bar any absent, cannot imitate."""
        chosen, both = self.coefficients[some], some | absent
        precision = np.linalg.inv(self.covariance[np.ix_(both, both)])[np.ix_(some[both], some[both])]
        return float(chosen @ precision @ chosen / (chosen @ self.information_alone(some) @ chosen + 1e-9))

    def dropping(self, some: Mask) -> Floats:
        """The quadratic estimate of the coefficients when these are held at zero."""
        pull = np.linalg.solve(self.covariance[np.ix_(some, some)], self.coefficients[some])
        return np.where(some, 0, self.coefficients - self.covariance[:, some] @ pull)

    def likelihood_ratio(self, some: Mask) -> float:
        """How much the deviance rises when these coefficients are held at zero."""
        reduced = replace(self, coefficients=self.dropping(some)).converged(~some, self.information)
        return reduced.deviance - self.deviance


def probability(log_odds: Column) -> NDArray[np.float32]:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -30, 15))), np.float32)
