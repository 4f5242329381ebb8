"""Choosing columns in a quadratic model of the deviance, where every move is one sweep of a matrix."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from fourfold.findings.regression import Mask
from fourfold.findings.surprise import Floats

DETAIL = 8.0
"""The price of each column of a family after its first."""

# A longer rule must beat its own part by this much more than its higher price, for each further literal.
_LITERAL = 6.0
_MOST_MOVES = 400


@dataclass(frozen=True, eq=False)
class Menu:
    """Columns come in families. A family's first column must lower the deviance by the family's price."""

    family: NDArray[np.intp]
    prices: Floats
    spare: NDArray[np.integer]
    """Entry (f, g) is the number of literals saved by taking g for f, if g is a part of f, or else 0."""
    floor: Floats
    """For each column, the variance below which it only repeats the chosen ones."""
    room: int
    """The most columns that may be chosen."""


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
    def changes(self) -> Floats:
        """How far the deviance moves when each column enters or leaves."""
        variances = np.abs(self.swept.diagonal()[:-1])
        usable = self.chosen | (variances > self.menu.floor)
        return np.divide(self.swept[:-1, -1] ** 2, variances, out=np.zeros(len(usable)), where=usable)

    @property
    def _sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.menu.family[self.chosen], minlength=len(self.menu.prices))

    @property
    def cost(self) -> float:
        """The deviance, up to a constant, and the price of everything chosen."""
        sizes = self._sizes
        return float(self.swept[-1, -1] + (self.menu.prices - DETAIL) @ (sizes > 0) + DETAIL * sizes.sum())

    def toggle(self, column: int) -> None:
        line = self.swept[column].copy()
        pivot = line[column]
        self.swept = self.swept - np.outer(line, line / pivot)
        self.swept[column] = self.swept[:, column] = line / abs(pivot)
        self.swept[column, column] = -1 / pivot
        self.chosen[column] ^= True

    def settle(self, allowed: Mask) -> "Choice":
        """Drop the needless columns and add the most profitable ones, one at a time."""
        menu = self.menu
        for _ in range(_MOST_MOVES):
            alone = self._sizes[menu.family] == self.chosen
            profits = self.changes - np.where(alone, menu.prices[menu.family], DETAIL)
            losses, gains = np.where(self.chosen, -profits, 0), np.where(allowed & ~self.chosen, profits, 0)
            if losses.max() > 1e-6:
                self.toggle(int(losses.argmax()))
            elif gains.max() > 1e-6 and self.chosen.sum() < menu.room:
                self.toggle(int(gains.argmax()))
            else:
                break
        return self

    def without(self, family: int, allowed: Mask) -> "Choice":
        """The best that the other families can do in this one's place."""
        trial = replace(self, chosen=self.chosen.copy())
        members = self.menu.family == family
        for column in np.flatnonzero(members & self.chosen).tolist():
            trial.toggle(column)
        return trial.settle(allowed & ~members)


def choose(start: Choice, allowed: Mask) -> Choice:
    """A cheap choice: no column is worth adding or dropping, and no family is better replaced."""
    best = start.settle(allowed)
    allowed = allowed.copy()
    for family in np.unique(best.menu.family[best.chosen]).tolist():
        if not best._sizes[family]:
            continue
        trial = best.without(family, allowed)
        spared = (best.menu.spare[family] * (trial._sizes > best._sizes)).max()
        if trial.cost < best.cost + _LITERAL * spared:
            best = trial
            allowed &= best.menu.family != family
    return best
