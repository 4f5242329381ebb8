"""The terms that are put on the menu: influences, pockets, and details of what is chosen already."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations

import numpy as np

from fourfold.findings.questions import Question
from fourfold.findings.regression import Column, Fit, gram
from fourfold.findings.shapes import Variable
from fourfold.findings.terms import Family, Term
from fourfold.language.syntax import Cedent, Literal

_RELATED = 0.3


def influences(question: Question, names: Iterable[str]) -> Iterator[Term]:
    for name in names:
        variable, family = question.evidence.variables[name], question.family([name])
        for position, column in enumerate(variable.shapes):
            yield Term(family, position, column)
        if np.count_nonzero(question.tested & ~variable.known) >= variable.min_rows:
            yield Term(Family("gaps", (name,)), None, ~variable.known)


def pocket(question: Question, cedent: Cedent) -> Term:
    return Term(question.family(cedent.attributes), cedent, question.evidence.true(cedent), cedent)


def around_pocket(question: Question, term: Term, fit: Fit) -> Iterator[Term]:
    """A pocket's rivals with one literal gone, moved or turned round, and the rows where it is unknown."""
    if (cedent := term.cedent) is None:
        return
    if (unknown := question.evidence.unknown(cedent)).any():
        yield Term(term.family, ("unknown", cedent), unknown)
    for literal in cedent:
        rest = _swap(cedent, literal, None)
        if len(rest) > 1:
            yield pocket(question, rest)
        if (literal,) in cedent.clauses and _is_cut(literal):
            yield from _moved_edge(question, term.family, cedent, literal, fit)
            yield pocket(question, _swap(cedent, literal, Literal(literal.attribute, (~literal).mask)))


def _swap(cedent: Cedent, old: Literal, new: Literal | None) -> Cedent:
    clauses = (tuple(filter(None, (new if each == old else each for each in c))) for c in cedent.clauses)
    return Cedent(tuple(filter(None, clauses)))


def _is_cut(literal: Literal) -> bool:
    attribute = literal.attribute
    low_side = literal.mask if literal.mask & 1 else attribute.full ^ literal.mask
    return attribute.ordinal and not attribute.hidden and not low_side & (low_side + 1)


def _moved_edge(question: Question, family: Family, cedent: Cedent, cut: Literal, fit: Fit) -> Iterator[Term]:
    """The true edge seldom falls on a bin's. Unless the model finds it, proxies fill the strip between."""
    variable = question.evidence.variables[cut.attribute.name]
    rest = question.evidence.true(_swap(cedent, cut, None))
    excess, spread = (
        np.cumsum(variable.by_level(weights * rest)) for weights in (fit.residuals, fit.weights)
    )
    passed, bins = np.cumsum(variable.frequencies), np.cumsum(variable.by_category(variable.known))[:-1]
    is_left = bool(cut.mask & 1)
    edge = np.searchsorted(passed, bins[(cut if is_left else ~cut).mask.bit_length() - 1])
    level = int(np.argmax((excess - excess[edge])[:-1] ** 2 / (np.abs(spread - spread[edge])[:-1] + 1)))
    left = Literal(cut.attribute, (2 << int(np.abs(bins - passed[level]).argmin())) - 1)
    nearest = _swap(cedent, cut, left if is_left else Literal(cut.attribute, (~left).mask))
    yield pocket(question, nearest)
    if passed[level] not in bins:
        side = (variable.levels <= level) & variable.known if is_left else variable.levels > level
        yield Term(family, (nearest, cut.attribute.name, level), rest & side, nearest)


def jump(family: Family, variable: Variable, fit: Fit) -> Iterator[Term]:
    """A step in a number's effect where the residuals turn most sharply."""
    if variable.attribute.edges and variable.shapes:
        level = int(np.abs(np.cumsum(variable.by_level(fit.residuals)))[:-1].argmax())
        yield Term(family, ("jump", level), variable.column(np.arange(len(variable.values)) > level))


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
