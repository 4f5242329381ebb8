"""Choosing columns in a quadratic model of the deviance, where every move is one sweep of a matrix."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fourfold.findings.regression import RIDGE, Mask
from fourfold.findings.surprise import Floats
from fourfold.findings.sweeping import Swept

DETAIL = 8.0
"""The price of each column of a family after its first."""
OWN_VARIANCE = 0.1
"""A family is barred if the others together leave less of its variance than this."""

_LITERAL = 10.0
"""Beyond its higher price, each further literal of a pocket must lower the deviance by this much."""
_TOGETHER = 4.0
"""And it must beat the sum of its attributes' own effects by this much."""
_TWINS, _TWIN_POCKETS = 0.95, 0.75
"""Columns of two families that correlate more than this would get huge, opposite effects from a few rows."""
_MOST_MOVES = 400


@dataclass(frozen=True, eq=False)
class Menu:
    """Columns come in families. A family's first column must lower the deviance by the family's price."""

    family: NDArray[np.intp]
    products: Floats
    """Of all pairs of columns, with the working response last."""
    prices: Floats
    tolls: Floats
    """What each column costs on top, for its fitted edges."""
    rivals: Mask
    """The pairs of families that may not be chosen together."""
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
        is_pocket = self.lengths[self.family] > 1
        limits = np.where(np.outer(is_pocket, is_pocket), _TWIN_POCKETS, _TWINS)
        alike = np.abs(self.products[:-1, :-1]) > limits * np.outer(spreads, spreads)
        alike |= self.rivals[np.ix_(self.family, self.family)]
        return np.asarray(alike & (self.family != self.family[:, None]))

    def parts(self, family: int) -> Mask:
        """The families that are about some of this one's attributes, but not all, and no others."""
        within = self.uses @ self.uses[family] == self.lengths
        return np.asarray(within & (self.lengths > 0) & (self.lengths < self.lengths[family]))

    def wholes(self, family: int) -> Mask:
        """The families of which this one is a part."""
        length = self.lengths[family]
        return np.asarray((self.uses @ self.uses[family] == length) & (self.lengths > length) & (length > 0))


@dataclass(eq=False)
class Choice:
    menu: Menu
    swept: Swept
    chosen: Mask

    @classmethod
    def empty(cls, menu: Menu) -> "Choice":
        return cls(menu, Swept.of(menu.products), np.zeros(len(menu.family), bool))

    @property
    def coefficients(self) -> Floats:
        return self.swept.response[:-1] * self.chosen

    @property
    def slopes(self) -> Floats:
        """For a column that is not chosen, the coefficient that it would get."""
        variances = np.abs(self.swept.diagonal[:-1])
        usable = self.chosen | (variances > self.menu.floor)
        return np.divide(self.swept.response[:-1], variances, out=np.zeros(len(usable)), where=usable)

    @property
    def changes(self) -> Floats:
        """How far the deviance moves when each column enters or leaves."""
        return self.slopes * self.swept.response[:-1]

    @property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.menu.family[self.chosen], minlength=len(self.menu.prices))

    @property
    def deviance(self) -> float:
        """Up to a constant."""
        return float(self.swept.response[-1])

    @property
    def cost(self) -> float:
        families = (self.menu.prices - DETAIL) @ (self.sizes > 0)
        return float(self.deviance + families + (DETAIL + self.menu.tolls) @ self.chosen)

    def toggle(self, column: int) -> None:
        self.swept = self.swept.on(column)
        self.chosen = self.chosen ^ (np.arange(len(self.chosen)) == column)

    def settle(self, allowed: Mask) -> "Choice":
        """Drop the needless columns and add the most profitable ones, one at a time."""
        menu = self.menu
        for _ in range(_MOST_MOVES):
            alone = self.sizes[menu.family] == self.chosen
            profits = self.changes - np.where(alone, menu.prices[menu.family], DETAIL) - menu.tolls
            slight = (menu.lengths[menu.family] > 1) & (np.abs(self.slopes) < menu.least)
            spent = self.swept.diagonal[:-1] < OWN_VARIANCE * menu.products.diagonal()[:-1]
            barred = self.chosen | (alone & (slight | spent)) | menu.twins[self.chosen].any(axis=0)
            losses, gains = -profits * self.chosen, profits * (allowed & ~barred)
            if losses.max() > 1e-6:
                self.toggle(int(losses.argmax()))
            elif gains.max() > 1e-6 and self.chosen.sum() < menu.room:
                self.toggle(int(gains.argmax()))
            else:
                break
        return self

    def without(self, families: Mask) -> "Choice":
        trial = replace(self)
        for column in np.flatnonzero(families[self.menu.family] & self.chosen).tolist():
            trial.toggle(column)
        return trial

    def with_best_of(self, families: Mask) -> "Choice":
        """With the best further column of these families, whatever its price."""
        trial, changes = replace(self), self.changes * (families[self.menu.family] & ~self.chosen)
        if changes.any():
            trial.toggle(int(changes.argmax()))
        return trial

    def stands_out(self, column: int, sign: float) -> bool:
        """Whether a pocket that is not chosen adds to the effects of its parts, significant or not."""
        menu, summed = self.menu, self
        parts = menu.parts(menu.family[column])
        for part in np.flatnonzero(parts & (menu.lengths == 1) & (self.sizes == 0)):
            summed = summed.with_best_of(np.arange(len(parts)) == part)
        margin = self.changes[column] - (self.deviance - summed.deviance)
        slope = summed.with_best_of(parts & (menu.lengths > 1)).slopes[column]
        return bool(margin >= _TOGETHER and slope * sign >= menu.least)


def choose(start: Choice, allowed: Mask) -> Choice:
    """A cheap choice: no column is worth adding or dropping, and no family is better replaced."""
    menu = start.menu
    is_pocket = menu.lengths > 1
    additive = start.without(is_pocket).settle(allowed & ~is_pocket[menu.family])
    best, tried = start.settle(allowed), np.zeros(len(menu.prices), bool)
    while len(untried := np.flatnonzero((best.sizes > 0) & ~tried)):
        family = int(untried[0])
        tried[family] = True
        rest, others = best.without(np.arange(len(tried)) == family), allowed & (menu.family != family)
        if is_pocket[family] and (simpler := _simpler(best, rest, additive, family, others)):
            best, allowed = simpler.settle(others), others
        elif rest.settle(others).cost + _LITERAL * _gap(menu.wholes(family), family, best, rest) < best.cost:
            best, allowed = rest, others
    return best


def _simpler(best: Choice, rest: Choice, additive: Choice, pocket: int, allowed: Mask) -> Choice | None:
    """A choice without this pocket, if it is hollow or has a needless literal.

    It must stand out without the other pockets too. Otherwise it only corrects one of them.
    """
    menu, parts = best.menu, best.menu.parts(pocket)
    lead = int((rest.changes * (best.chosen & ~rest.chosen)).argmax())
    sign = np.sign(best.coefficients[lead])
    simpler = replace(rest).settle(allowed & parts[menu.family])
    if not (rest.stands_out(lead, sign) and additive.stands_out(lead, sign)):
        return simpler
    return simpler if simpler.cost < best.cost + _LITERAL * _gap(parts, pocket, best, simpler) else None


def _gap(kin: Mask, family: int, before: Choice, after: Choice) -> int:
    """By how many literals a family differs from the nearest of its kin that took its place."""
    lengths = before.menu.lengths
    return int(min(np.abs(lengths[kin & (after.sizes > before.sizes)] - lengths[family]).tolist(), default=0))
