"""Choosing columns in a quadratic model of the deviance, where every move is one sweep of a matrix."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fourfold.findings.regression import RIDGE, Mask
from fourfold.findings.surprise import Floats

DETAIL = 8.0
"""The price of each column of a family after its first."""

_LITERAL = 10.0
"""Beyond its higher price, each further literal of a pocket must lower the deviance by this much."""
_TOGETHER = 4.0
"""And it must beat the sum of its attributes' own effects by this much."""
_TWINS = 0.95
"""Columns of two families that correlate more than this would get huge, opposite effects from a few rows."""
_MOST_MOVES = 400


@dataclass(frozen=True, eq=False)
class Menu:
    """Columns come in families. A family's first column must lower the deviance by the family's price."""

    family: NDArray[np.intp]
    products: Floats
    """Of all pairs of columns, with the working response last."""
    prices: Floats
    uses: NDArray[np.integer]
    """For each family and attribute, 1 if the family is about it."""
    least: float
    """The smallest coefficient that makes a pocket."""
    room: int
    """The most columns that may be chosen."""

    @cached_property
    def lengths(self) -> NDArray[np.integer]:
        return np.asarray(self.uses.sum(axis=1))

    @cached_property
    def floor(self) -> Floats:
        """For each column, the variance below which it only repeats the chosen ones."""
        return 2e-3 * self.products.diagonal()[:-1] + 3 * RIDGE

    @cached_property
    def twins(self) -> Mask:
        spreads = np.sqrt(np.abs(self.products.diagonal()[:-1]))
        alike = np.abs(self.products[:-1, :-1]) > _TWINS * np.outer(spreads, spreads)
        return np.asarray(alike & (self.family != self.family[:, None]))

    def parts(self, family: int) -> Mask:
        """The families that are about some of this one's attributes, but not all, and no others."""
        within = self.uses @ self.uses[family] == self.lengths
        return np.asarray(within & (self.lengths > 0) & (self.lengths < self.lengths[family]))


@dataclass(eq=False)
class Choice:
    menu: Menu
    swept: Floats
    """The columns' products, with the working response last, swept on the chosen columns."""
    chosen: Mask

    @property
    def coefficients(self) -> Floats:
        return self.swept[:-1, -1] * self.chosen

    @property
    def _slopes(self) -> Floats:
        """For a column that is not chosen, the coefficient that it would get."""
        variances = np.abs(self.swept.diagonal()[:-1])
        usable = self.chosen | (variances > self.menu.floor)
        return np.divide(self.swept[:-1, -1], variances, out=np.zeros(len(usable)), where=usable)

    @property
    def changes(self) -> Floats:
        """How far the deviance moves when each column enters or leaves."""
        return self._slopes * self.swept[:-1, -1]

    @property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.menu.family[self.chosen], minlength=len(self.menu.prices))

    @property
    def deviance(self) -> float:
        """Up to a constant."""
        return float(self.swept[-1, -1])

    @property
    def cost(self) -> float:
        sizes = self.sizes
        return float(self.deviance + (self.menu.prices - DETAIL) @ (sizes > 0) + DETAIL * sizes.sum())

    def toggle(self, column: int) -> None:
        line = self.swept[column].copy()
        pivot = line[column]
        self.swept = self.swept - np.outer(line, line / pivot)
        self.swept[column] = self.swept[:, column] = line / abs(pivot)
        self.swept[column, column] = -1 / pivot
        self.chosen = self.chosen ^ (np.arange(len(self.chosen)) == column)

    def settle(self, allowed: Mask) -> "Choice":
        """Drop the needless columns and add the most profitable ones, one at a time."""
        menu = self.menu
        for _ in range(_MOST_MOVES):
            alone = self.sizes[menu.family] == self.chosen
            profits = self.changes - np.where(alone, menu.prices[menu.family], DETAIL)
            slight = (menu.lengths[menu.family] > 1) & (np.abs(self._slopes) < menu.least)
            barred = self.chosen | (alone & slight) | menu.twins[self.chosen].any(axis=0)
            losses, gains = -profits * self.chosen, profits * (allowed & ~barred)
            if losses.max() > 1e-6:
                self.toggle(int(losses.argmax()))
            elif gains.max() > 1e-6 and self.chosen.sum() < menu.room:
                self.toggle(int(gains.argmax()))
            else:
                break
        return self

    def without(self, family: int) -> "Choice":
        trial = replace(self)
        for column in np.flatnonzero((self.menu.family == family) & self.chosen).tolist():
            trial.toggle(column)
        return trial

    def is_hollow(self, pocket: int, rest: "Choice") -> bool:
        """Whether a pocket adds little to its attributes' own effects, even if those are not significant."""
        menu, additive = self.menu, replace(rest)
        for part in np.flatnonzero(menu.parts(pocket) & (menu.lengths == 1) & (rest.sizes == 0)):
            if (changes := additive.changes * (menu.family == part)).any():
                additive.toggle(int(changes.argmax()))
        margin = additive.deviance - self.deviance - DETAIL * (self.sizes[pocket] - 1)
        return bool(margin < _TOGETHER or np.abs(additive._slopes[menu.family == pocket]).max() < menu.least)


def choose(start: Choice, allowed: Mask) -> Choice:
    """A cheap choice: no column is worth adding or dropping, and no family is better replaced."""
    best, menu, tried = start.settle(allowed), start.menu, np.zeros(len(start.menu.prices), bool)
    while len(untried := np.flatnonzero((best.sizes > 0) & ~tried)):
        family = int(untried[0])
        tried[family] = True
        trial, others = best.without(family), allowed & (menu.family != family)
        is_hollow = menu.lengths[family] > 1 and best.is_hollow(family, trial)
        trial.settle(others)
        successors = menu.lengths[menu.parts(family) & (trial.sizes > best.sizes)]
        spared = menu.lengths[family] - successors.max() if len(successors) else 0
        if is_hollow or trial.cost < best.cost + _LITERAL * spared:
            best, allowed = trial, others
    return best
