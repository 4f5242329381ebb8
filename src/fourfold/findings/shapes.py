"""The shapes in which one attribute can enter a model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fourfold.findings.regression import Column, Mask
from fourfold.findings.surprise import Floats
from fourfold.language.attributes import Attribute
from fourfold.matrix.matrix import Matrix

_MOST_CATEGORIES = 60
_MOST_STEPS = 12


@dataclass(frozen=True, eq=False)
class Variable:
    """An attribute row by row, with the raw numbers behind its bins."""

    matrix: Matrix
    attribute: Attribute
    min_rows: int

    @cached_property
    def codes(self) -> NDArray[np.integer]:
        return self.matrix.codes(self.attribute.name)

    @cached_property
    def known(self) -> Mask:
        return self.codes >= 0

    @cached_property
    def _scale(self) -> tuple[Floats, NDArray[np.integer]]:
        numbers = self.matrix.numbers(self.attribute.name) if self.attribute.edges else None
        if numbers is None:
            return np.arange(len(self.attribute.categories), dtype=float), self.codes
        levels = np.full(len(numbers), -1, np.int32)
        values, levels[self.known] = np.unique(numbers[self.known], return_inverse=True)
        return np.clip(values, -1e150, 1e150), levels

    @property
    def values(self) -> Floats:
        """The distinct raw numbers in order, or else the positions of the categories."""
        return self._scale[0]

    @property
    def levels(self) -> NDArray[np.integer]:
        """Each row's position in `values`, or -1 for a gap."""
        return self._scale[1]

    @cached_property
    def frequencies(self) -> Floats:
        return self.by_level(self.known)

    @property
    def rows_by_category(self) -> NDArray[np.int64]:
        return self.matrix.counts(self.attribute.name)[:-1]

    @cached_property
    def ranks(self) -> Floats:
        """For each of `values`, the share of the rows below its middle."""
        return np.asarray((np.cumsum(self.frequencies) - self.frequencies / 2) / self.frequencies.sum())

    def by_level(self, weights: Column, rows: Column | slice = slice(None)) -> Floats:
        return np.asarray(np.bincount(self.levels[rows] + 1, weights[rows], len(self.values) + 1)[1:], float)

    def by_category(self, weights: Column) -> Floats:
        return np.asarray(np.bincount(self.codes + 1, weights, len(self.attribute.categories) + 1)[1:], float)

    def column(self, heights: Column) -> Column:
        """A height for each of `values`, centred and spread over the rows. Gaps get the mean, which is 0."""
        centred = heights - np.average(heights, weights=self.frequencies)
        return np.append(centred, 0).astype(np.float32).take(self.levels)

    def quantiles(self, shares: Floats | list[float]) -> Floats:
        passed = np.cumsum(self.frequencies)
        return np.asarray(self.values[np.searchsorted(passed, np.clip(shares, 0.001, 0.999) * passed[-1])])

    def spline(self, events: float) -> list[Column]:
        """A known cause on a scale: a broken line with as many pieces as the events can support."""
        knots = self.values[self.frequencies > 0]
        if len(knots) > min(16, max(events / 10, 3)):
            pieces = int(np.clip(events ** (1 / 3) / 2, 2, 16))
            knots = np.unique(self.quantiles((1 - np.cos(np.linspace(0, np.pi, pieces + 1))) / 2))
        ramps = np.clip((self.values - knots[:-1, None]) / np.diff(knots)[:, None], 0, 1)
        return [self.column(ramp) for ramp in ramps]

    def categories(self, tested: Mask, hits: Mask) -> list[Column]:
        """A known nominal cause. The rarer categories share one column, which holds their own log odds."""
        rare = self.frequencies > 0
        rare[self._common] = False
        if not rare.any() or np.count_nonzero(self.frequencies) <= 2:
            return self._categories
        rows, some = self.by_level(tested), self.by_level(hits)
        rate = (some.sum() + 0.5) / (rows.sum() + 1)
        log_odds = np.log((some / rate + 1) / ((rows - some) / (1 - rate) + 1))
        return [*self._categories, self.column(log_odds * rare)]

    @cached_property
    def shapes(self) -> list[Column]:
        """A possible cause: each column is one test."""
        if np.count_nonzero(self.frequencies) < 2:
            return []
        return [*self._trends(), *self._steps()] if self.attribute.ordinal else self._categories

    @cached_property
    def has_trend(self) -> bool:
        return bool(self.attribute.ordinal and np.count_nonzero(self.frequencies) > 2)

    def _trends(self) -> list[Column]:
        if not self.has_trend:
            return []
        ranks = np.clip(self.ranks, 0.001, 0.999)
        curves = [ranks, (ranks - 0.5) ** 2]
        if self.attribute.edges:
            curves += [np.clip(self.values, *self.quantiles([0, 1])), np.log(ranks / (1 - ranks))]
        spreads = [np.sqrt(np.cov(curve, aweights=self.frequencies, ddof=0)) for curve in curves]
        return [
            self.column(c / (2 * s)) for c, s in zip(curves, spreads, strict=True) if s > 1e-9 * np.ptp(c)
        ]

    def _steps(self) -> list[Column]:
        below = np.unique(np.cumsum(self.rows_by_category))
        below = below[(below >= self.min_rows) & (below <= below[-1] - self.min_rows)]
        passed = np.cumsum(self.frequencies)
        return [self.column(passed > rows) for rows in below[:: len(below) // (_MOST_STEPS + 1) + 1]]

    @cached_property
    def _common(self) -> NDArray[np.intp]:
        commonest = np.argsort(-self.frequencies, kind="stable")[:_MOST_CATEGORIES]
        return commonest[self.frequencies[commonest] >= self.min_rows]

    @cached_property
    def _categories(self) -> list[Column]:
        chosen = self._common[1:] if np.count_nonzero(self.frequencies) <= 2 else self._common
        return [self.column(self.values == category) for category in chosen]
