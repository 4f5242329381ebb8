"""Forward selection with pruning, for one succedent.

Each round draws up a menu of terms, chooses among them in a quadratic approximation around the present fit,
fits that choice properly, and drops any family that the proper fit does not bear out.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import log

import numpy as np

from fourfold.findings import offers, pockets
from fourfold.findings.models import Model
from fourfold.findings.questions import Question
from fourfold.findings.regression import gram, ridge
from fourfold.findings.screening import LARGEST, Screen
from fourfold.findings.stepwise import OWN_VARIANCE, Choice, Menu, choose
from fourfold.findings.surprise import Floats
from fourfold.findings.terms import Family, Term


@dataclass(frozen=True)
class Effort:
    """The most that one succedent may take."""

    rounds: int
    candidates: int
    shortlist: int
    terms: int


@dataclass(eq=False)
class Search:
    screen: Screen
    names: Sequence[str]
    """The attributes that may turn out to be influences."""
    effort: Effort
    strengths: dict[Family, float] = field(default_factory=dict)
    """For a family in the model how far it lowers the deviance, and for any other how far it would."""
    _overstated: dict[Family, float] = field(default_factory=dict)
    _refuted: set[Term] = field(default_factory=set)
    _entangled: set[Family] = field(default_factory=set)

    def run(self) -> Model:
        question = self.screen.question
        model = Model(question, question.known_terms, question.known_fit)
        influences = [*offers.influences(question, self.names)]
        # Influences go first: until the fit holds them, any two strong ones look like a pocket.
        model = self._round(model, influences)
        seen = [set(model.families)]
        first: list[Term] = []
        for _ in range(self.effort.rounds):
            listed = self._shortlist(model)
            first = first or listed
            before, model = (
                model,
                self._round(model, [*influences, *listed, *_details(model, first + listed)]),
            )
            if set(model.terms) == set(before.terms) or seen.count(set(model.families)) == 2:
                break
            seen.append(set(model.families))
        return model

    def _shortlist(self, model: Model) -> list[Term]:
        modelled = {family.names[0] for family in model.families if family.kind in ("known", "influence")}
        factors = self.screen.shortlist(model.fit, modelled, self.effort.shortlist)
        terms = [pockets.pocket(model.question, cedent) for cedent in factors]
        for term, factor in zip(terms, factors.values(), strict=True):
            if term.family not in model.families:
                self._overstated[term.family] = factor
        for term in terms[: len(terms) // 8 + 4]:
            terms += _small(
                model.question, pockets.sharpened(model, term, self.screen.budget.price(term.family))
            )
        return terms

    def _round(self, model: Model, offered: Sequence[Term]) -> Model:
        question = model.question
        terms = list(dict.fromkeys([*model.chosen, *offered]))
        if not terms:
            return model
        families = list(dict.fromkeys(term.family for term in terms))
        start, known_part = self._approximate(model, terms, families)
        allowed = [term not in self._refuted and term.family not in self._entangled for term in terms]
        choice = choose(start, np.array(allowed))

        best = np.zeros(len(families))
        np.maximum.at(best, choice.menu.family, choice.changes)
        outside = zip(families, best.tolist(), strict=True)
        self.strengths |= {family: gain for family, gain in outside if family not in model.families}
        chosen = [terms[i] for i in np.flatnonzero(choice.chosen)]
        if set(chosen) == set(model.chosen):
            return model
        terms = [*question.known_terms, *chosen]
        proposed = np.r_[known_part @ np.r_[-choice.coefficients, 1], choice.coefficients[choice.chosen]]
        return self._confirmed(Model(question, terms, question.fit(terms, proposed)))

    def _approximate(
        self, model: Model, terms: list[Term], families: list[Family]
    ) -> tuple[Choice, np.ndarray]:
        """The weighted least squares problem of one Newton step, with the known terms solved away."""
        fit, known = model.fit, len(model.question.known_terms)
        columns = [term.column for term in (*model.question.known_terms, *terms)]
        weights = fit.weights + np.float32(1e-9) * fit.tested
        products = gram([*columns, fit.residuals / np.maximum(weights, 1e-9)], weights)
        products[:-1, -1] += products[:-1, : len(model.terms)] @ fit.coefficients
        products[-1] = np.r_[products[:-1, -1], 0]
        products[:-1, :-1] += np.diag(ridge(len(columns)))

        known_part = np.linalg.solve(products[:known, :known], products[:known, known:])
        rest = products[known:, known:] - products[known:, :known] @ known_part
        choice = Choice.empty(self._menu(terms, families, rest))
        for column in range(len(model.chosen)):
            choice.toggle(column)
        return choice, known_part

    def _menu(self, terms: list[Term], families: list[Family], products: Floats) -> Menu:
        position = {family: i for i, family in enumerate(families)}
        prices = [self.screen.budget.price(family) * self._overstated.get(family, 1) for family in families]
        names = sorted({name for family in families for name in family.names})
        uses = np.array([[name in f.names and f.kind != "gaps" for name in names] for f in families], int)
        family = np.array([position[term.family] for term in terms])
        least = 0.9 * log(self.screen.question.evidence.settings.min_pocket)
        tolls = np.array([term.toll for term in terms])
        rivals = np.zeros((len(families), len(families)), bool)
        for pair in self.screen.question.evidence.twins:
            first, second = (position.get(Family("influence", (name,))) for name in pair)
            if first is not None and second is not None:
                rivals[first, second] = True
        return Menu(family, products, np.array(prices), tolls, rivals, uses, least, self.effort.terms)

    def _confirmed(self, model: Model) -> Model:
        """Drop the weakest family until all pay their price in the proper fit, and stand on their own.

        Families that nearly cancel out get huge effects, for which no two rows are alike enough to compare.
        """
        while True:
            claims = [family for family in model.families if family.kind in ("influence", "pocket")]
            prices = {family: self.screen.budget.price(family) for family in claims}
            self.strengths |= {family: model.strength(family, prices[family]) for family in claims}
            merit = {family: self.strengths[family] / prices[family] for family in claims}
            if min(merit.values(), default=1) < 1:
                weakest = min(merit, key=merit.__getitem__)
            elif entangled := [*_entangled(model, claims)]:
                # The simplest stays: an influence before a pocket, and a trend before a jagged line.
                weakest = min(entangled, key=lambda f: (f.kind != "pocket", -model.details(f), merit[f]))
                self._entangled.add(weakest)
            else:
                break
            self._refuted |= {term for term in model.chosen if term.family == weakest}
            model = model.without(weakest)
        for family in claims:
            gain = self.strengths[family] + model.details(family)
            self._overstated[family] = model.fit.wald(model.families[family]) / gain
        return model


def _entangled(model: Model, claims: Sequence[Family]) -> Iterator[Family]:
    """The families that others imitate too well, and those that do much of the imitating."""
    fit, terms = model.fit, model.families
    for family in claims:
        if (own := fit.own_share(terms[family])) < OWN_VARIANCE:
            yield family
            yield from (other for other in claims if fit.own_share(terms[family], terms[other]) > 1.5 * own)


def _small(question: Question, terms: Iterable[Term]) -> Iterator[Term]:
    most = LARGEST * question.totals[0]
    return (term for term in terms if np.count_nonzero(term.column & question.tested) <= most)


def _details(model: Model, listed: Sequence[Term]) -> Iterator[Term]:
    question, variables = model.question, model.question.evidence.variables
    for family in model.families:
        if family.kind == "pocket":
            yield from _small(question, pockets.rivals(model, family, listed))
        if family.kind in ("known", "influence") and family.names[0] in variables:
            yield from offers.jump(family, variables[family.names[0]], model.fit)
    yield from offers.bend(model)
    yield from offers.stand_ins(
        question, {f: model.effect(f) for f in model.families if f.kind == "influence"}
    )
