"""A fitted model of one succedent, seen family by family."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fourfold.findings.questions import Question
from fourfold.findings.regression import Column, Fit, Mask
from fourfold.findings.stepwise import DETAIL
from fourfold.findings.terms import OVERALL, Family, Term


@dataclass(frozen=True, eq=False)
class Model:
    question: Question
    terms: Sequence[Term]
    """The known terms come first."""
    fit: Fit

    @property
    def chosen(self) -> Sequence[Term]:
        return self.terms[len(self.question.known_terms) :]

    @cached_property
    def families(self) -> dict[Family, Mask]:
        """Which of the terms belong to each family."""
        families = dict.fromkeys(term.family for term in self.terms if term.family != OVERALL)
        return {family: np.array([term.family == family for term in self.terms]) for family in families}

    def effect(self, family: Family) -> Column:
        """What a family adds to each row's log odds."""
        mine = self.families[family]
        return np.asarray(np.dot(self.fit.coefficients[mine].astype(np.float32), self.fit.design[mine]))

    def details(self, family: Family) -> float:
        """The price of a family's further terms and fitted edges."""
        return sum(DETAIL + term.toll for term in self.terms if term.family == family) - DETAIL

    def strength(self, family: Family, price: float) -> float:
        """How far a family lowers the deviance, less the price of its details.

        Small counts and separation mislead Wald's estimate, so it is trusted only far above the price.
        """
        mine = self.families[family]
        details = self.details(family)
        rough = self.fit.wald(mine) - details
        return rough if rough > 3 * price else self.fit.likelihood_ratio(mine) - details

    def without(self, *families: Family) -> "Model":
        if not families:
            return self
        kept = np.array([term.family not in families for term in self.terms])
        terms = [term for term in self.terms if term.family not in families]
        return Model(self.question, terms, self.question.fit(terms, self.fit.dropping(~kept)[kept]))

    @cached_property
    def additive(self) -> "Model":
        """Without the pockets that refine an influence, so that each influence shows its average effect."""
        causes = {family.names[0] for family in self.families if family.kind == "influence"}
        return self.without(*(f for f in self.families if f.kind == "pocket" and causes & set(f.names)))
