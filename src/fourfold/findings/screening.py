"""From all candidate rules to the few that deserve a place in the model's menu."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np

from fourfold.findings import sums
from fourfold.findings.budget import Budget
from fourfold.findings.questions import Question
from fourfold.findings.regression import Fit
from fourfold.findings.surprise import Floats, cells, deviate, variance
from fourfold.language.syntax import Cedent
from fourfold.rules.cedents import Cedents
from fourfold.rules.grouping import Index, group_rows

_LEADERS = 4000
_LEAST_FREEDOM = 0.15
_LARGEST = 0.6
"""A rule that covers more of the rows is no pocket: what stands out is the rest, and influences say it better."""


@dataclass(frozen=True, eq=False)
class Screen:
    question: Question
    budget: Budget
    candidates: Cedents

    @cached_property
    def _counts(self) -> Floats:
        question = self.question
        return sums.counts(question.evidence.matrix, self.candidates, question.tested, question.hits)

    def shortlist(self, fit: Fit, modelled: Container[str], size: int) -> dict[Cedent, float]:
        """The most surprising rules on each of the most promising sets of attributes.

        Each comes with the factor by which a quadratic approximation overstates its evidence.
        """
        if not len(self.candidates):
            return {}
        settings = self.question.evidence.settings
        rows = self._counts[0]
        excess, table = self._compare(fit, slice(None))
        spread = variance(table) * self._freedom(modelled) + 0.01
        squares, prices = excess**2 / spread, self.budget.rule_prices[self.candidates.lengths]
        sized = (rows >= settings.min_rows) & (rows <= _LARGEST * self.question.totals[0])
        large = np.abs(excess) > spread * log(settings.min_pocket) / 2
        leaders = np.flatnonzero(sized & large & (squares > 0.4 * prices))
        leaders = leaders[np.argsort((prices - squares)[leaders], kind="stable")[:_LEADERS]]

        overstated = _overstated(excess[leaders], table[:, leaders])
        sets = group_rows(self._attribute_sets(leaders))[1]
        best = _best_of_each(sets, squares[leaders] / overstated - prices[leaders])[:size]
        # Once A and B are in the model, A & B fits no better than A & ~B. Only one can take their place.
        plain = _best_of_each(sets, np.abs(deviate(*self._compare(self.question.known_fit, leaders))))
        chosen = [*plain[np.isin(sets[plain], sets[best])], *best]
        return {self.candidates[leaders[i]]: float(overstated[i]) for i in chosen}

    def _compare(self, fit: Fit, index: slice | Index) -> tuple[Floats, Floats]:
        """Some candidates' excess over a fit, and their expected four-fold tables."""
        rows, observed = self._counts[:, index]
        matrix = self.question.evidence.matrix
        expected = sums.sums(matrix, self.candidates.take(index), fit.expected[None], bits=4)[0]
        return observed - expected, cells(rows, expected, *self.question.totals)

    def _freedom(self, modelled: Container[str]) -> Floats:
        """Roughly the share of a conjunction's variance that its literals' own effects leave over."""
        matrix, candidates = self.question.evidence.matrix, self.candidates
        shares = np.clip(self._literal_rows / matrix.rows, 1e-9, 1)
        absorbed = (1 / shares - 1) * [literal.attribute.name in modelled for literal in candidates.literals]
        absorbed = np.append(absorbed * (candidates.clauses == 0), 0)
        rows = self._counts[0]
        odds = rows / np.maximum(self.question.totals[0] - rows, 1)
        return np.maximum(1 - odds * sum(absorbed[codes] for codes in candidates.codes.T), _LEAST_FREEDOM)

    @cached_property
    def _literal_rows(self) -> Floats:
        matrix = self.question.evidence.matrix
        return sums.counts(matrix, each_literal(self.candidates), np.ones(matrix.rows, bool))[0]

    def _attribute_sets(self, index: np.ndarray) -> np.ndarray:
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
