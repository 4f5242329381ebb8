"""The stretch of a scale in which a pocket stands out most."""

import numpy as np

from fourfold.findings.shapes import Variable
from fourfold.findings.surprise import Floats
from fourfold.findings.terms import Span
from fourfold.language.syntax import Literal

_SECOND_EDGE = 10.0
"""A band in the middle of a scale must fit this much better than one of its ends."""


def is_cut(literal: Literal) -> bool:
    """Whether it is one end of a scale. Any two categories make a scale."""
    attribute, left = literal.attribute, (literal if literal.mask & 1 else ~literal).mask
    is_scale = attribute.ordinal or len(attribute.categories) == 2
    return is_scale and not attribute.hidden and not left & (left + 1)


def is_stretch(literal: Literal) -> bool:
    """Whether it is a run of neighbours on a scale that is long enough to move them along."""
    attribute, mask = literal.attribute, literal.mask
    is_run = not mask & (mask + (mask & -mask))
    return is_run and attribute.ordinal and len(attribute.categories) > 2 and not attribute.hidden


def best_span(literal: Literal, excess: Floats, spread: Floats) -> Span:
    """From each raw value's excess and its variance. A cut keeps its end of the scale, or becomes a band."""
    below = np.pad(np.cumsum([excess, spread], axis=1), ((0, 0), (1, 0)))
    size, inner = len(excess), slice(1, -1)

    def farthest(fixed: int) -> tuple[float, int, int]:
        """The best span with one edge held and the other inside the scale."""
        sums = below[:, inner] - below[:, [fixed]]
        gains = sums[0] ** 2 / (np.abs(sums[1]) + 1)
        return float(gains.max()), int(gains.argmax()) + 1, fixed

    ends = [0 if literal.mask & 1 else size] if is_cut(literal) else [0, size]
    end = max(map(farthest, ends))
    band = farthest(farthest(end[1])[1])
    start, stop = sorted(band[1:] if band[0] > end[0] + _SECOND_EDGE else end[1:])
    return start, stop


def nearest_literal(variable: Variable, span: Span) -> tuple[Literal, bool]:
    """The categories that come closest to a span, and whether they are exactly its rows."""
    bins = np.r_[0, np.cumsum(variable.rows_by_category)]
    passed = [variable.frequencies[:edge].sum() for edge in span]
    first, stop = (int(np.abs(bins - rows).argmin()) for rows in passed)
    size = len(bins) - 1
    if stop == first:
        first = min(int(np.searchsorted(bins, sum(passed) / 2, "right")), size) - 1
        stop = first + 1
    elif stop - first == size:
        first, stop = (1, size) if passed[0] > bins[-1] - passed[1] else (0, size - 1)
    return Literal(variable.attribute, (1 << stop) - (1 << first)), passed == [bins[first], bins[stop]]
