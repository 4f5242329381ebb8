"""Whether a rule is true, given its nine counts and a treatment of missing values."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import Record, Records, inline, kernel, never_inline, subroutine
from fourfold.logic.criteria import ABOVE, BELOW, CEILING, FISHER, OUTSIDE, above, below, meets

AS_COUNTED, SECURED, OPTIMISTIC = range(3)

Table = tuple[int, int, int, int]
Counts = tuple[int, int, int, int, int, int, int, int, int]
"""f11, f10, f01, f00, f1x, fx1, f0x, fx0, fxx, where x stands for unknown."""


@inline
def _low(counts: Counts, t: int) -> Table:
    """The gaps filled against the rule, with t of the doubly unknown rows in b."""
    f11, f10, f01, f00, f1x, fx1, f0x, fx0, fxx = counts
    return f11, f10 + f1x + fx0 + t, f01 + fx1 + f0x + fxx - t, f00


@inline
def _high(counts: Counts, t: int) -> Table:
    """The gaps filled for the rule, with t of the doubly unknown rows in a."""
    f11, f10, f01, f00, f1x, fx1, f0x, fx0, fxx = counts
    return f11 + f1x + fx1 + t, f10, f01, f00 + f0x + fx0 + fxx - t


@subroutine
def _always_below(criterion: Record, counts: Counts) -> bool:
    least, b, c, _ = _high(counts, 0)
    peak = int(sqrt(b * c)) - least
    met = True
    for t in range(peak - 1, peak + 2):
        met &= below(criterion, *_high(counts, min(max(t, 0), counts[8])))
    return met


@subroutine
def _secured(criteria: Records, counts: Counts, memo: Records) -> bool:
    never_inline()
    fxx = counts[8]
    _, b, c, _ = _low(counts, 0)
    balanced = _low(counts, min(max((c - b) // 2, 0), fxx))
    for i in range(len(criteria)):
        criterion = criteria[i]
        if criterion.test == BELOW or criterion.test == OUTSIDE:
            met = (criterion.test == OUTSIDE and above(criterion, *balanced)) or _always_below(
                criterion, counts
            )
        else:
            a, b, c, d = balanced if criterion.test >= ABOVE else _low(counts, fxx)
            if criterion.test == CEILING:
                a, b, c, d = _high(counts, fxx)
            met = meets(criterion, a, b, c, d, memo)
        if not met:
            return False
    return True


@inline
def first_unmet(criteria: Records, a: int, b: int, c: int, d: int, memo: Records) -> int:
    """The position of the first criterion that the table fails, or -1."""
    for i in range(len(criteria)):
        if not meets(criteria[i], a, b, c, d, memo):
            return i
    return -1


@subroutine
def _optimistic(criteria: Records, counts: Counts, memo: Records) -> bool:
    never_inline()
    # Each criterion holds on an interval of t around its own peak, so a failure shows where to look.
    least, most = 0, counts[8]
    while least <= most:
        t = (least + most) // 2
        a, b, c, d = _high(counts, t)
        unmet = first_unmet(criteria, a, b, c, d, memo)
        if unmet < 0:
            return True
        test = criteria[unmet].test
        if (test == ABOVE and a * (a + 1) >= b * c) or (test >= FISHER and a >= d):
            most = t - 1
        else:
            least = t + 1
    return False


@inline
def is_true(criteria: Records, treatment: int, counts: Counts, memo: Records) -> bool:
    if treatment == SECURED:
        return _secured(criteria, counts, memo)
    if treatment == OPTIMISTIC:
        return _optimistic(criteria, counts, memo)
    return first_unmet(criteria, counts[0], counts[1], counts[2], counts[3], memo) < 0


@kernel
def judge(
    criteria: Records, treatment: int, counts: NDArray[np.int64], memo: Records, verdicts: NDArray[np.bool]
) -> None:
    for i in range(len(counts)):
        f = counts[i]
        nine = (f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8])
        verdicts[i] = is_true(criteria, treatment, nine, memo)
