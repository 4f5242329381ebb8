"""A rule as a term of the model, and the rivals that differ from it in one literal."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from fourfold.findings.models import Model
from fourfold.findings.questions import Question
from fourfold.findings.regression import Column, Mask
from fourfold.findings.terms import Family, Term
from fourfold.language.syntax import Cedent, Literal


def pocket(question: Question, cedent: Cedent, edges: Mapping[str, int] | None = None) -> Term:
    names = tuple(sorted(cedent.attributes))
    edges = {name: level for name, level in (edges or {}).items() if name in names}
    corner = frozenset(
        (each.attribute.name, -(each.mask & 1) if _is_cut(each) else each.mask) for each in cedent
    )
    family = Family("pocket", names, corner) if len(names) > 1 else question.family(names[0])
    return Term(family, (cedent, frozenset(edges.items())), _rows(question, cedent, edges), cedent, edges)


def _rows(question: Question, cedent: Cedent, edges: Mapping[str, int]) -> Mask:
    moved = [literal for literal in cedent if literal.attribute.name in edges]
    rows = question.evidence.true(
        Cedent(tuple(clause for clause in cedent.clauses if clause[0] not in moved))
    )
    for cut in moved:
        variable = question.evidence.variables[cut.attribute.name]
        rows &= variable.known & ((variable.levels <= edges[cut.attribute.name]) == bool(cut.mask & 1))
    return rows


def rivals(model: Model, family: Family, listed: Sequence[Term]) -> Iterator[Term]:
    """What might beat a chosen pocket: other edges, a literal fewer or turned round, or a look-alike."""
    question, fit = model.question, model.fit
    own = [term for term in model.chosen if term.family == family and term.cedent]
    if not own:
        return
    alone = fit.residuals + fit.weights * model.effect(family)
    term = max(own, key=lambda each: _gain(each, alone, fit.weights))
    cedent = term.cedent or Cedent()
    if (unknown := question.evidence.unknown(cedent)).any():
        yield Term(family, ("unknown", cedent), unknown)
    shorter = [pocket(question, _swap(cedent, each, None), term.edges) for each in cedent if len(cedent) > 2]
    for rival in (term, *shorter, *_look_alikes(term, listed)):
        yield from (rival, _tuned(model, rival, alone))
    without_parts = _unexplained(model, family.names)
    for cut in _cuts(cedent):
        turned = pocket(question, _swap(cedent, cut, _opposite(cut)), term.edges)
        yield from (turned, _tuned(model, turned, without_parts))


def sharpened(model: Model, term: Term, price: float) -> Iterator[Term]:
    """A significant newcomer with its best edges. With blurred ones it could lose to its parts."""
    if term.family.kind == "pocket" and any(literal.attribute.edges for literal in term.cedent or ()):
        unexplained = _unexplained(model, term.family.names)
        if _gain(term, unexplained, model.fit.weights) > price:
            yield _tuned(model, term, unexplained)


def _unexplained(model: Model, names: Sequence[str]) -> Column:
    """The residuals, roughly, of the model without anything new that it says about just these attributes."""
    new = (f for f in model.families if f.kind in ("influence", "pocket") and set(f.names) <= set(names))
    effect = sum(map(model.effect, new), np.zeros_like(model.fit.weights))
    return model.fit.residuals + model.fit.weights * (effect - np.average(effect, weights=model.fit.weights))


def _gain(term: Term, residuals: Column, weights: Column) -> float:
    return float((residuals @ term.column) ** 2 / (weights @ term.column + 1))


def _tuned(model: Model, term: Term, residuals: Column) -> Term:
    names = [
        cut.attribute.name for cut in _cuts(term.cedent or Cedent()) if len(cut.attribute.categories) > 2
    ]
    for name in names + names[:-1]:
        term = _with_best_edge(model.question, term, name, residuals, model.fit.weights)
    return term


def _look_alikes(term: Term, listed: Sequence[Term]) -> list[Term]:
    """Pockets on other attributes, and no more of them, that cover much the same rows."""

    def overlap(other: Term) -> float:
        return np.count_nonzero(other.column & term.column) / np.count_nonzero(other.column | term.column)

    names = term.family.names
    others = [
        each for each in listed if each.family.names != names and 1 < len(each.family.names) <= len(names)
    ]
    return [other for other in sorted(others, key=overlap)[-3:] if overlap(other) > 0.3]


def _cuts(cedent: Cedent) -> list[Literal]:
    return [clause[0] for clause in cedent.clauses if len(clause) == 1 and _is_cut(clause[0])]


def _swap(cedent: Cedent, old: Literal, new: Literal | None) -> Cedent:
    clauses = (tuple(filter(None, (new if each == old else each for each in c))) for c in cedent.clauses)
    return Cedent(tuple(filter(None, clauses)))


def _opposite(literal: Literal) -> Literal:
    return Literal(literal.attribute, (~literal).mask)


def _is_cut(literal: Literal) -> bool:
    """Whether it is one end of a scale. Any two categories make a scale."""
    attribute, left = literal.attribute, (literal if literal.mask & 1 else ~literal).mask
    is_scale = attribute.ordinal or len(attribute.categories) == 2
    return is_scale and not attribute.hidden and not left & (left + 1)


def _with_best_edge(question: Question, term: Term, name: str, unexplained: Column, weights: Column) -> Term:
    """The true edge seldom falls on a bin's. Unless the model finds it, proxies fill the strip between."""
    variable, cedent = question.evidence.variables[name], term.cedent or Cedent()
    cut = next(literal for literal in cedent if literal.attribute.name == name)
    rest = _rows(question, _swap(cedent, cut, None), term.edges)
    below = np.cumsum(
        [variable.by_level(each, np.flatnonzero(rest)) for each in (unexplained, weights)], axis=1
    )
    if below.shape[1] < 2:
        return term
    excess, spread = (below if cut.mask & 1 else below[:, -1:] - below)[:, :-1]
    level = int(np.argmax(excess**2 / (spread + 1)))

    passed, bins = variable.frequencies[: level + 1].sum(), np.cumsum(variable.rows_by_category)[:-1]
    left = Literal(cut.attribute, (2 << int(np.abs(bins - passed).argmin())) - 1)
    edges = {other: at for other, at in term.edges.items() if other != name}
    nearest = _swap(cedent, cut, left if cut.mask & 1 else _opposite(left))
    return pocket(question, nearest, edges if passed in bins else edges | {name: level})
