"""The terms that are put on the menu: influences, and details of those that are chosen already."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations

import numpy as np

from fourfold.findings.models import Model
from fourfold.findings.questions import Question
from fourfold.findings.regression import Column, Fit, gram
from fourfold.findings.shapes import Variable
from fourfold.findings.terms import Family, Term

_RELATED = 0.3


def influences(question: Question, names: Iterable[str]) -> Iterator[Term]:
    for name in names:
        variable, family = question.evidence.variables[name], question.family(name)
        for position, column in enumerate(variable.shapes):
            yield Term(family, position, column)
        if np.count_nonzero(question.tested & ~variable.known) >= variable.min_rows:
            yield Term(Family("gaps", (name,)), None, ~variable.known)


def jump(family: Family, variable: Variable, fit: Fit) -> Iterator[Term]:
    """A step in a number's effect where the residuals turn most sharply."""
    if variable.attribute.edges and variable.shapes:
        level = int(np.abs(np.cumsum(variable.by_level(fit.residuals)))[:-1].argmax())
        yield Term(family, ("jump", level), variable.column(np.arange(len(variable.values)) > level))


def bend(model: Model) -> Iterator[Term]:
    """Strong causes seldom multiply the odds exactly. Unless that is allowed for, their corners look new."""
    fit, causes = model.fit, frozenset(family for family in model.families if family.names)
    # With just two yes-or-no causes, the bend would be the same thing as their pocket.
    if len(causes) > 1 and len(model.terms) > 3:
        centred = np.clip(fit.log_odds - np.average(fit.log_odds, weights=fit.weights), -5, 5) / 2
        for power, curve in enumerate([centred * centred, centred * centred * centred], start=2):
            straight = fit.covariance @ (fit.design @ (curve * fit.weights))
            yield Term(Family("bend", ()), (causes, power), curve - straight.astype(np.float32) @ fit.design)


def stand_ins(question: Question, effects: Mapping[Family, Column]) -> Iterator[Term]:
    """Where a cause is missing, a related attribute stands in for it. That belongs to the cause."""
    known = {family: question.evidence.variables[family.names[0]].known for family in effects}
    if all(mask.all() for mask in known.values()):
        return
    families = list(effects)
    products = gram(list(effects.values()), question.tested.astype(np.float32))
    for i, j in permutations(range(len(families)), 2):
        cause, proxy = families[i], families[j]
        if products[i, j] ** 2 > _RELATED**2 * products[i, i] * products[j, j] and not known[cause].all():
            yield Term(cause, ("stand-in", proxy), effects[proxy] / np.ptp(effects[proxy]) * ~known[cause])
