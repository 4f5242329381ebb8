"""Upper tails of the binomial and hypergeometric distributions."""

from math import exp, lgamma, log, log1p

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import kernel, subroutine

_NEGLIGIBLE = 1e-17


@subroutine
def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1.0) - lgamma(k + 1.0) - lgamma(n - k + 1.0)


@subroutine
def binomial_tail(x: int, m: int, p: float, enough: float) -> float:
    """P(Bin(m, p) >= x) for x above the mean. Summing stops once it is past `enough`."""
    term = total = exp(_log_choose(m, x) + x * log(p) + (m - x) * log1p(-p))
    while total <= enough and term > total * _NEGLIGIBLE:
        term *= (m - x) * p / ((x + 1) * (1 - p))
        total += term
        x += 1
    return total


@subroutine
def hypergeometric_tail(a: int, r: int, k: int, n: int, enough: float) -> float:
    """The same for a table with margins r and k, from a upward."""
    term = total = exp(_log_choose(k, a) + _log_choose(n - k, r - a) - _log_choose(n, r))
    while total <= enough and term > total * _NEGLIGIBLE:
        term *= (r - a) * (k - a) / ((a + 1) * (n - r - k + a + 1))
        total += term
        a += 1
    return total


@kernel
def _fisher(counts: NDArray[np.int64], p_values: NDArray[np.float64]) -> None:
    for i in range(len(counts)):
        a, b, c, d = counts[i, 0], counts[i, 1], counts[i, 2], counts[i, 3]
        n = a + b + c + d
        if a * d > b * c:
            p_values[i] = hypergeometric_tail(a, a + b, a + c, n, 1.0)
        elif a and d:
            p_values[i] = 1 - hypergeometric_tail(b + 1, a + b, b + d, n, 1.0)
        else:
            p_values[i] = 1.0


def fisher(counts: NDArray[np.integer]) -> NDArray[np.float64]:
    """The one-sided p-value of Fisher's test for each row (a, b, c, d)."""
    p_values = np.empty(len(counts))
    _fisher(np.array(counts[:, :4], dtype=np.int64, order="C"), p_values)
    return p_values
