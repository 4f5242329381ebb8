"""From all candidate rules to the few that deserve a place in the model's menu."""

from collections.abc import Container
from dataclasses import dataclass
from math import log

import numpy as np

from fourfold.findings import sums
from fourfold.findings.budget import Budget
from fourfold.findings.questions import Question
from fourfold.findings.regression import Fit, Mask
from fourfold.findings.surprise import Floats, cells, deviate, variance
from fourfold.language.syntax import Cedent
from fourfold.rules.cedents import Cedents
from fourfold.rules.grouping import Index, group_rows

_LEADERS = 4000
_SLICE = 500_000
_MILD = 3.0
_LEAST_FREEDOM = 0.15
LARGEST = 0.5
"""A rule that covers more of the rows is no pocket, since what stands out is the rest."""


@dataclass(eq=False)
class Screen:
    question: Question
    budget: Budget
    candidates: Cedents
    """After the first screening, only those that were at least mildly surprising in it."""

    def __post_init__(self) -> None:
        matrix, question = self.question.evidence.matrix, self.question
        self._counts = sums.counts(matrix, self.candidates, question.tested, question.hits).astype(np.int32)
        self._shares = (
            sums.counts(matrix, each_literal(self.candidates), question.tested)[0] / question.totals[0]
        )
        rows = self._counts[0]
        self._keep((rows >= question.evidence.settings.min_rows) & (rows <= LARGEST * question.totals[0]))
        self._screened = False

    def _keep(self, wanted: Mask) -> None:
        self.candidates, self._counts = self.candidates.take(wanted), self._counts[:, wanted]

    def shortlist(self, fit: Fit, modelled: Container[str], size: int) -> dict[Cedent, float]:
        """The most surprising rules on each of the most promising sets of attributes.

        Each comes with the factor by which a quadratic approximation overstates its evidence.
        """
        excess, squares = np.empty((2, len(self.candidates)), np.float32)
        for start in range(0, len(self.candidates), _SLICE):
            part = slice(start, start + _SLICE)
            excess[part], table = self._compare(fit, part)
            squares[part] = excess[part] ** 2 / (variance(table) * self._freedom(modelled, part) + 0.01)
        prices = self.budget.rule_prices.astype(np.float32)[self.candidates.lengths]
        large = squares > np.abs(excess) * (0.7 * log(self.question.evidence.settings.min_pocket))
        leaders = np.flatnonzero(large & (squares > 0.4 * prices))
        leaders = leaders[np.argsort(prices[leaders] - squares[leaders], kind="stable")[:_LEADERS]]

        overstated = _overstated(*self._compare(fit, leaders))
        sets = group_rows(self._attribute_sets(leaders))[1]
        best = _best_of_each(sets, squares[leaders] / overstated - prices[leaders])[:size]
        # Once A and B are in the model, A & B fits no better than A & ~B. Only one can take their place.
        plain = _best_of_each(sets, np.abs(deviate(*self._compare(self.question.known_fit, leaders))))
        plain_of = dict(zip(sets[plain], plain, strict=True))
        chosen = [i for leader in best for i in (plain_of[sets[leader]], leader)]
        listed = {self.candidates[leaders[i]]: float(overstated[i]) for i in chosen}
        if not self._screened:
            self._keep(squares > _MILD)
            self._screened = True
        return listed

    def _compare(self, fit: Fit, index: slice | Index) -> tuple[Floats, Floats]:
        """Some candidates' excess over a fit, and their expected four-fold tables."""
        rows, observed = self._counts[:, index].astype(float)
        if len(fit.design) == 1:
            expected = rows * fit.expected.max()
        else:
            matrix = self.question.evidence.matrix
            expected = sums.sums(matrix, self.candidates.take(index), fit.expected[None], bits=4)[0]
        return observed - expected, cells(rows, expected, *self.question.totals)

    def _freedom(self, modelled: Container[str], part: slice) -> Floats:
        """Roughly the share of a conjunction's variance that its literals' own effects leave over."""
        candidates, rows = self.candidates.take(part), self._counts[0, part]
        in_model = [literal.attribute.name in modelled for literal in candidates.literals]
        absorbed = np.append(
            (1 / np.maximum(self._shares, 1e-9) - 1) * in_model * (candidates.clauses == 0), 0
        )
        odds = rows / (self.question.totals[0] - rows)
        left: Floats = 1 - odds * sum(absorbed[codes] for codes in candidates.codes.T)
        return left.clip(_LEAST_FREEDOM)

    def _attribute_sets(self, index: Index) -> np.ndarray:
        positions = {name: i for i, name in enumerate(self.question.evidence.variables)}
        names = (positions[literal.attribute.name] for literal in self.candidates.literals)
        return np.sort(self.candidates.take(index).spread(names, -1, np.int32), axis=1)


def _overstated(excess: Floats, table: Floats) -> Floats:
    return (excess**2 / (variance(table) + 0.01) + 1) / (deviate(excess, table) ** 2 + 1)


def _best_of_each(groups: Index, merits: Floats) -> Index:
    order = np.argsort(-merits, kind="stable")
    return order[np.sort(np.unique(groups[order], return_index=True)[1])]


def each_literal(cedents: Cedents) -> Cedents:
    return Cedents(cedents.literals, cedents.clauses, np.arange(len(cedents.literals))[:, None])
