"""How far a count lies from its expectation, as a normal deviate, and what a deviate is worth."""

from math import erfc, log, sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# Interpolating in this table is good to 0.01% and spares every run the import of SciPy.
_DEVIATES = np.linspace(0, 37, 1851)
_LOG_TAILS = np.log([erfc(z / sqrt(2)) for z in _DEVIATES])


def adjusted_p(deviate: ArrayLike, log_tests: ArrayLike = 0) -> Floats:
    """The two-sided p-value, times a number of tests that is given as its logarithm."""
    log_tail = np.interp(np.abs(deviate), _DEVIATES, _LOG_TAILS)
    return np.asarray(np.exp(np.minimum(log_tail + np.asarray(log_tests), 0)))


def critical_square(alpha: float, log_tests: ArrayLike) -> Floats:
    """The squared deviate at which `adjusted_p` falls to alpha."""
    return np.asarray(np.interp(np.asarray(log_tests) - log(alpha), -_LOG_TAILS, _DEVIATES) ** 2)


def variance(expected: Floats) -> Floats:
    """Of a count, given the four expected cells along the first axis, if all its rows were alike."""
    with np.errstate(divide="ignore"):
        return np.asarray(1 / (1 / expected).sum(axis=0))


def deviate(excess: Floats, expected: Floats) -> Floats:
    """The signed deviate with the same tail as an excess in the first of four expected cells.

    This is Skovgaard's double saddlepoint approximation with a continuity correction. Where the expected
    cells are those of independence it follows Fisher's exact test closely, even for a handful of rows.
    """
    size = np.maximum(np.abs(excess) - 0.5, 0)
    shift = np.copysign(size, excess) * np.array([[1], [-1], [-1], [1]])
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log1p(shift / expected)
        root = np.sqrt(2 * ((expected + shift) * logs).sum(axis=0))
        log_odds_ratio = np.abs(logs[0] - logs[1] - logs[2] + logs[3])
        wald = 2 * np.sinh(log_odds_ratio / 2) * np.sqrt(variance(expected) * np.exp(logs.sum(axis=0)))
        corrected = np.where(root > 0.01, root + np.log(wald / root) / root, 0)
    return np.asarray(np.copysign(np.maximum(np.nan_to_num(corrected), 0), excess))


def cells(rows: Floats, expected: Floats, all_rows: ArrayLike, all_expected: ArrayLike) -> Floats:
    """The expected four-fold table of some rows against all others."""
    others = np.asarray(all_expected) - expected
    return np.maximum([expected, rows - expected, others, np.asarray(all_rows) - rows - others], 0)
