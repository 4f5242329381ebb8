"""One succedent at a time: the rows that can be tested, and what the knowledge expects of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np

from fourfold.findings.regression import Column, Fit, Mask, gram, probability
from fourfold.findings.shapes import Variable
from fourfold.findings.surprise import Floats
from fourfold.findings.terms import OVERALL, Family, Term
from fourfold.knowledge.items import Item
from fourfold.language.attributes import Attribute
from fourfold.language.parsing import parse_cedent
from fourfold.language.syntax import Cedent
from fourfold.matrix.bitstrings import Words, count, unpack
from fourfold.matrix.matrix import Matrix
from fourfold.study.model import FindingsSettings

_TWINS = 0.92


@dataclass(frozen=True, eq=False)
class Evidence:
    """The data and the knowledge. Succedents share them, unless one is rare and has its own sample."""

    table: Matrix
    matrix: Matrix
    """The rows that models are fitted to: the table, or a sample of it."""
    items: Sequence[Item]
    settings: FindingsSettings

    @cached_property
    def variables(self) -> dict[str, Variable]:
        attributes = self.matrix.attributes.values()
        return {each.name: Variable(self.matrix, each, self.settings.min_rows) for each in attributes}

    @cached_property
    def twins(self) -> list[tuple[str, str]]:
        """The pairs of scales that measure nearly the same thing. Only one of two can be an influence."""
        scales = {name: each.column(each.ranks) for name, each in self.variables.items() if each.has_trend}
        names, products = list(scales), gram(list(scales.values()), np.ones(self.matrix.rows, np.float32))
        alike = products**2 > _TWINS**2 * np.outer(products.diagonal(), products.diagonal())
        return [(names[i], names[j]) for i, j in np.argwhere(alike) if i != j]

    def cedent(self, text: str) -> Cedent:
        return parse_cedent(text, self.matrix.attributes)

    def true(self, cedent: Cedent) -> Mask:
        return unpack(self.matrix.truth(cedent)[0], self.matrix.rows)

    def unknown(self, cedent: Cedent) -> Mask:
        true, possible = self.matrix.truth(cedent)
        return unpack(possible & ~true, self.matrix.rows)


@dataclass(frozen=True, eq=False)
class Question:
    evidence: Evidence
    succedent: Cedent
    enrichment: float = 1
    """How many times as likely a row was to be sampled if it has the succedent."""

    @cached_property
    def causes(self) -> dict[Family, tuple[Attribute | Cedent, Item]]:
        """Whatever an item links to the succedent's attributes, in either direction."""
        mine = set(self.succedent.attributes)
        causes: dict[Family, tuple[Attribute | Cedent, Item]] = {}
        for item in self.evidence.items:
            sides = item.formula.cause, item.formula.effect
            for side, other in (sides, sides[::-1]) if item.formula.relation != "independent of" else ():
                if mine & _names(other) and not mine & _names(side):
                    side = _whole_attribute(side)
                    name = side.name if isinstance(side, Attribute) else str(side)
                    causes.setdefault(Family("known", (name,)), (side, item))
        return causes

    def answered_in(self, matrix: Matrix) -> Words:
        """The rows where all of the succedent's attributes are known. Under `ignore` they always are."""
        answered = matrix.everywhere
        for literal in self.succedent:
            if not literal.attribute.hidden:
                answered &= ~matrix.strings(literal.attribute.name)[-1]
        return answered

    def tested_in(self, matrix: Matrix) -> Words:
        """Where a known cause is missing, its proxies would stand in for it and look new."""
        tested = self.answered_in(matrix)
        for cause, _ in self.causes.values():
            if isinstance(cause, Attribute):
                tested &= ~matrix.strings(cause.name)[-1]
            else:
                true, possible = matrix.truth(cause)
                tested &= true | ~possible
        return tested

    def counts_by(self, strings: Words, among: Words | None = None) -> tuple[Floats, Floats]:
        """For each of the table's bit strings its rows, by default the tested ones, and their hits."""
        table = self.evidence.table
        among = self.tested_in(table) if among is None else among
        both = np.stack([among, among & table.truth(self.succedent)[0]])
        rows, hits = np.array([count(both & string) for string in strings], float).T
        return rows, hits

    def counts_in(self, cedent: Cedent) -> tuple[int, int]:
        """The table's tested rows where a cedent is true, and the hits among them."""
        rows, hits = self.counts_by(self.evidence.table.truth(cedent)[0][None])
        return int(rows[0]), int(hits[0])

    @cached_property
    def tested(self) -> Mask:
        return unpack(self.tested_in(self.evidence.matrix), self.evidence.matrix.rows)

    @cached_property
    def sampling_weights(self) -> Column:
        """These undo the enrichment, so that weighted means estimate those of the table."""
        return np.where(self.hits, np.float32(1 / self.enrichment), self.tested)

    def weighted_chances(self, log_odds: Column) -> Column:
        """From a fit's log odds, each row's probability in the table times its weight."""
        return probability(log_odds - np.float32(log(self.enrichment))) * self.sampling_weights

    @cached_property
    def hits(self) -> Mask:
        return self.evidence.true(self.succedent) & self.tested

    @cached_property
    def totals(self) -> tuple[int, int]:
        """The tested rows, and the hits among them."""
        return int(np.count_nonzero(self.tested)), int(np.count_nonzero(self.hits))

    @property
    def events(self) -> int:
        """The rows of the rarer outcome, which limit what a model can learn."""
        rows, hits = self.totals
        return min(hits, rows - hits)

    @cached_property
    def known_terms(self) -> list[Term]:
        return [Term(OVERALL, None, np.ones(len(self.tested), bool)), *self._cause_terms()]

    def _cause_terms(self) -> Iterator[Term]:
        for family, (cause, _) in self.causes.items():
            if isinstance(cause, Cedent):
                yield Term(family, None, self.evidence.true(cause))
            elif (variable := self.evidence.variables[cause.name]).known.any():
                columns = (
                    variable.spline(self.events)
                    if cause.ordinal
                    else variable.categories(self.tested, self.hits)
                )
                yield from (Term(family, ("piece", piece), column) for piece, column in enumerate(columns))

    @cached_property
    def known_fit(self) -> Fit:
        rows, hits = self.totals
        start = np.zeros(len(self.known_terms))
        start[0] = log((hits + 0.01) / (rows - hits + 0.01))
        return self.fit(self.known_terms, start)

    def fit(self, terms: Sequence[Term], start: np.ndarray) -> Fit:
        design = np.array([term.column for term in terms], np.float32)
        return Fit(design, self.hits, self.tested, start).converged()

    def family(self, name: str) -> Family:
        known = Family("known", (name,))
        return known if known in self.causes else Family("influence", (name,))


def _names(side: Attribute | Cedent) -> set[str]:
    return {side.name} if isinstance(side, Attribute) else set(side.attributes)


def _whole_attribute(side: Attribute | Cedent) -> Attribute | Cedent:
    """A literal of a two-valued attribute says all that there is to say about it."""
    if isinstance(side, Cedent) and len(side) == 1:
        attribute = next(iter(side)).attribute
        return attribute if len(attribute.categories) == 2 and not attribute.edges else side
    return side
