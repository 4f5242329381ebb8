"""Automatic bins: of about equal frequency or equal width, with edges at round numbers."""

import math
from collections.abc import Callable
from datetime import date
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fourfold.formats import to_digits
from fourfold.matrix.dates import day_number, day_of

DEFAULT_BINS = 5

_SLACK = 0.17
"""The share of a bin's rows that an edge may move by to reach a rounder number."""
_SMALLEST_BIN = 0.01

Rounding = Callable[[float, float, float], float]


def choose_cuts(
    values: NDArray[np.float64],
    counts: NDArray[np.int64],
    bins: int = DEFAULT_BINS,
    method: Literal["frequency", "width"] = "frequency",
    dates: bool = False,
) -> list[float]:
    """Left-closed cuts for sorted distinct values and their counts. Ties may leave fewer bins than asked."""
    finite = np.isfinite(values)
    values, counts = values[finite], counts[finite]
    if dates:
        values, starts = np.unique(np.floor(values), return_index=True)
        counts = np.add.reduceat(counts, starts)
    if len(values) < 2:
        return []
    if method == "width":
        return (_equal_spans if dates else _equal_widths)(float(values[0]), float(values[-1]), bins)
    return _equal_frequencies(values, counts, bins, roundest_day if dates else roundest)


def _equal_frequencies(
    values: NDArray[np.float64], counts: NDArray[np.int64], bins: int, rounding: Rounding
) -> list[float]:
    """Each bin takes its share of the rows still left. A crowded value counts as one share, however large."""
    full = max(_share(counts, bins), min(_SMALLEST_BIN, 1 / bins) * counts.sum())
    crowded, weights = counts >= full, np.minimum(counts, full)
    below, total, last = np.cumsum(weights) - weights, weights.sum(), len(values) - 1
    cuts: list[float] = []
    start = 0
    for left in range(min(bins, max(2, round(total / full))), 1, -1):
        if start == last:
            break
        share = (total - below[start]) / left
        if crowded[start] or (left == 2 and crowded[last]):
            ideal = start + 1 if crowded[start] else last
        else:
            ideal = min(max(start + 1, _nearest(below, below[start] + share)), last)
        low, high = below.searchsorted(below[ideal] + _SLACK * share * np.array([-1, 1]))
        low = ideal if crowded[ideal] else max(low, start + 1)
        high = ideal if crowded[ideal - 1] else max(high - 1, ideal)
        if values[ideal - 1] == 0 and high == ideal and values[ideal] >= 1:
            cuts.append(1.0)  # reads as "none" against "some"
        else:
            cuts.append(rounding(float(values[low - 1]), float(values[high]), float(values[ideal])))
        start = int(values.searchsorted(cuts[-1]))
    return cuts


def _share(counts: NDArray[np.int64], bins: int) -> float:
    """The rows for each bin, once every value that has more than that has a bin to itself."""
    rows = int(counts.sum())
    for count in np.sort(counts)[::-1][: min(bins, len(counts)) - 1].tolist():
        if count * bins < rows:
            break
        rows, bins = rows - count, bins - 1
    return max(rows / bins, float(counts.min()))


def _nearest(rising: NDArray[np.float64], target: float) -> int:
    above = min(int(rising.searchsorted(target)), len(rising) - 1)
    return above - 1 if target - rising[above - 1] < rising[above] - target else above


def _equal_widths(low: float, high: float, bins: int) -> list[float]:
    width = high / bins - low / bins
    step = roundest(width * (1 - _SLACK / bins), width * (1 + _SLACK / bins), width)
    first = roundest(low + width * (1 - _SLACK), low + width * (1 + _SLACK), low + width)
    return sorted({to_digits(first + i * step, 14) for i in range(bins - 1)})


def _equal_spans(low: float, high: float, bins: int) -> list[float]:
    width = (high - low) / bins
    ideals = [low + i * width for i in range(1, bins)]
    slack = max(0.5, _SLACK * width / 2)
    return sorted({roundest_day(ideal - slack, ideal + slack, ideal) for ideal in ideals} - {low})


def roundest(low: float, high: float, ideal: float) -> float:
    """The roundest number above `low` and at most `high`; of several, the nearest to `ideal`."""
    if low < 0 <= high:
        return 0.0
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for power in range(min(top, 306), max(top - 16, -306), -1):
        for step in (10, 5):
            below = math.floor(ideal / (step * 10.0**power))
            near = [float(f"{multiple * step}e{power}") for multiple in (below, below + 1)]
            if inside := [number for number in near if low < number <= high]:
                return min(inside, key=lambda number: abs(number - ideal))
    return high


def roundest_day(low: float, high: float, ideal: float) -> float:
    """Likewise among the first days of years, half-years, quarters and months, and else any day."""
    day = day_of(ideal)
    for step in (60, 12, 6, 3, 1):
        before = (day.year * 12 + day.month - 1) // step * step
        months = [month for month in (before, before + step) if 12 <= month < 120_000]
        near = [day_number(date(month // 12, month % 12 + 1, 1)) for month in months]
        if inside := [number for number in near if low < number <= high]:
            return min(inside, key=lambda number: abs(number - ideal))
    return float(min(math.floor(high), max(math.floor(low) + 1, round(ideal))))
