"""The tests that a quantifier is made of, each on one four-fold table."""

from math import log
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from fourfold.jit import Record, Records, inline, never_inline, subroutine
from fourfold.logic.tails import binomial_tail, hypergeometric_tail

BASE, CEILING, SHARE, LOWER, UPPER, ABOVE, BELOW, OUTSIDE, FISHER, CHI_SQUARE, DEVIATION = range(11)
IMPLICATION, DOUBLE_IMPLICATION, EQUIVALENCE = range(3)

CRITERION = np.dtype(
    [
        ("test", "i8"),
        ("trials", "i8"),  # which cells SHARE, LOWER and UPPER count as trials
        ("numerator", "i8"),  # the threshold, as an exact fraction
        ("denominator", "i8"),
        ("p", "f8"),
        ("level", "f8"),  # alpha, or the critical value of chi-square
    ]
)

# A statistical test is monotone in its count. Each slot of the memo belongs to one distribution
# and level, and brackets their critical count between the counts seen to fail and to pass.
_MEMO = np.dtype([(name, "f8") for name in ("m", "share", "n", "level", "fails", "passes")])
_MEMO_SLOTS = 1 << 15
# Rounding must not fail a tail that equals alpha, such as Fisher's 1/20 for (3, 0, 0, 3).
_TIE = 1 + 1e-10


def new_memo(criteria: Records) -> Records:
    statistical = {LOWER, UPPER, FISHER}.intersection(criteria["test"].tolist())
    return np.zeros(_MEMO_SLOTS if statistical else 1, _MEMO)


def bounding(criteria: Records, fixed_margins: bool) -> NDArray[np.bool]:
    """Which criteria can only gain as a grows and b shrinks. Most need a + c and b + d to stay fixed."""
    test = criteria["test"]
    if fixed_margins:
        return np.array((test != CEILING) & (test != BELOW) & (test != OUTSIDE))
    return np.array((test != CEILING) & (test <= UPPER) & (criteria["trials"] == IMPLICATION))


@intrinsic  # type: ignore[untyped-decorator]
def _at_least(_: Any, x: Any, p: Any, y: Any, q: Any) -> Any:
    """x·p >= y·q, in 128 bits."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        x, p, y, q = (builder.sext(argument, ir.IntType(128)) for argument in arguments)
        return builder.icmp_signed(">=", builder.mul(x, p), builder.mul(y, q))

    return types.boolean(*[types.int64] * 4), generate


@subroutine
def _significant(x: int, m: int, share: float, k: int, n: int, alpha: float, memo: Records) -> bool:
    """Whether x successes in m trials are improbably many: drawn from k of n, or binomial if n is 0."""
    never_inline()
    excess = x - m * share
    if excess <= 1e-9:
        return False
    slot = memo[(m + 40503 * k + 9973 * n) & (len(memo) - 1)]
    if slot.m != m or slot.share != share or slot.n != n or slot.level != alpha:
        slot.m, slot.share, slot.n, slot.level, slot.fails, slot.passes = m, share, n, alpha, 0, m + 1
    if slot.fails < x < slot.passes:
        limit = alpha * _TIE
        # Bernstein's inequality settles the clear cases without summing.
        passes = excess * excess >= -2 * log(alpha) * (m * share * (1 - share) + excess / 3)
        if not passes:
            tail = hypergeometric_tail(x, m, k, n, limit) if n else binomial_tail(x, m, share, limit)
            passes = tail <= limit
        if passes:
            slot.passes = x
        else:
            slot.fails = x
    return bool(x >= slot.passes)


@inline
def above(criterion: Record, a: int, b: int, c: int, d: int) -> bool:
    factor = criterion.denominator + criterion.numerator
    return bool(_at_least(a * (a + b + c + d), criterion.denominator, (a + b) * (a + c), factor))


@inline
def below(criterion: Record, a: int, b: int, c: int, d: int) -> bool:
    factor = criterion.denominator - criterion.numerator
    return bool(_at_least((a + b) * (a + c), factor, a * (a + b + c + d), criterion.denominator))


@inline
def meets(criterion: Record, a: int, b: int, c: int, d: int, memo: Records) -> bool:
    test, r, k, n = criterion.test, a + b, a + c, a + b + c + d
    x, m = a, r
    if criterion.trials == DOUBLE_IMPLICATION:
        m = r + c
    elif criterion.trials == EQUIVALENCE:
        x, m = a + d, n

    if test == BASE:
        return bool(a >= criterion.numerator)
    if test == SHARE:
        return bool(_at_least(x, criterion.denominator, m, criterion.numerator))
    if test == CEILING:
        return bool(a <= criterion.numerator)
    if test == LOWER:
        return _significant(x, m, criterion.p, 0, 0, criterion.level, memo)
    if test == UPPER:
        return not _significant(m - x, m, 1 - criterion.p, 0, 0, criterion.level, memo)
    if test == FISHER:
        return a * d > b * c and _significant(a, r, k / n, k, n, criterion.level, memo)
    if test == CHI_SQUARE:
        gap = float(a * d - b * c)
        return gap > 0 and bool(n * gap * gap >= criterion.level * (r * k) * ((n - r) * (n - k)))
    if test == DEVIATION:
        return not _at_least(b * c, criterion.numerator, a * d, criterion.denominator)
    return (test != BELOW and above(criterion, a, b, c, d)) or (
        test != ABOVE and below(criterion, a, b, c, d)
    )
