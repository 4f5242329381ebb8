"""A rule as a term of the model, and the rivals that differ from it in one literal."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from fourfold.findings.edges import best_span, is_cut, is_stretch, nearest_literal
from fourfold.findings.models import Model
from fourfold.findings.questions import Question
from fourfold.findings.regression import Column, Mask
from fourfold.findings.terms import Family, Span, Term
from fourfold.language.syntax import Cedent, Literal


def pocket(question: Question, cedent: Cedent, spans: Mapping[str, Span] | None = None) -> Term:
    names = tuple(sorted(cedent.attributes))
    spans = {name: span for name, span in (spans or {}).items() if name in names}
    corner = frozenset((literal.attribute.name, _place(literal)) for literal in cedent)
    family = Family("pocket", names, corner) if len(names) > 1 else question.family(names[0])
    return Term(family, (cedent, frozenset(spans.items())), _rows(question, cedent, spans), cedent, spans)


def _place(literal: Literal) -> int | str:
    if is_cut(literal):
        return "low" if literal.mask & 1 else "high"
    return "middle" if is_stretch(literal) else literal.mask


def _rows(question: Question, cedent: Cedent, spans: Mapping[str, Span]) -> Mask:
    moved = [name for name in cedent.attributes if name in spans]
    fixed = (clause for clause in cedent.clauses if clause[0].attribute.name not in moved)
    rows = question.evidence.true(Cedent(tuple(fixed)))
    for name in moved:
        (start, stop), levels = spans[name], question.evidence.variables[name].levels
        rows &= (levels >= start) & (levels < stop)
    return rows


def rivals(model: Model, family: Family, listed: Sequence[Term]) -> Iterator[Term]:
    """What might beat a chosen pocket: other edges, a literal dropped, turned or narrowed, a look-alike."""
    question, fit = model.question, model.fit
    own = [term for term in model.chosen if term.family == family and term.cedent]
    if not own:
        return
    alone = fit.residuals + fit.weights * model.effect(family)
    term = max(own, key=lambda each: _gain(each, alone, fit.weights))
    cedent = term.cedent or Cedent()
    if (unknown := question.evidence.unknown(cedent)).any():
        yield Term(family, ("unknown", cedent), unknown)
    shorter = dict.fromkeys(part for each in own for part in _parts(question, each))
    for rival in (term, *shorter, *_look_alikes(term, listed)):
        yield from (rival, _tuned(model, rival, alone))
    without_parts = _unexplained(model, family.names)
    yield _tuned(model, term, without_parts)
    for cut in filter(is_cut, _conjuncts(cedent)):
        yield from (turned := _turned(question, term, cut), _tuned(model, turned, without_parts))


def sharpened(model: Model, term: Term, price: float) -> Iterator[Term]:
    """A significant newcomer with its best edges. With blurred ones it could lose to its parts."""
    if term.family.kind == "pocket" and any(map(is_stretch, term.cedent or ())):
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
    names = [each.attribute.name for each in filter(is_stretch, _conjuncts(term.cedent or Cedent()))]
    for name in names + names[:-1]:
        term = _with_best_span(model.question, term, name, residuals, model.fit.weights)
    return term


def _parts(question: Question, term: Term) -> Iterator[Term]:
    cedent = term.cedent or Cedent()
    return (pocket(question, _swap(cedent, each, None), term.spans) for each in cedent if len(cedent) > 1)


def _turned(question: Question, term: Term, cut: Literal) -> Term:
    """With the other end of one scale."""
    name, spans = cut.attribute.name, dict(term.spans)
    if name in spans:
        start, stop = spans[name]
        spans[name] = (stop, len(question.evidence.variables[name].values)) if cut.mask & 1 else (0, start)
    return pocket(question, _swap(term.cedent or Cedent(), cut, Literal(cut.attribute, (~cut).mask)), spans)


def _look_alikes(term: Term, listed: Sequence[Term]) -> list[Term]:
    """Pockets on other attributes, and no more of them, that cover much the same rows."""

    def overlap(other: Term) -> float:
        return np.count_nonzero(other.column & term.column) / np.count_nonzero(other.column | term.column)

    names = term.family.names
    others = [
        each for each in listed if each.family.names != names and 1 < len(each.family.names) <= len(names)
    ]
    return [other for other in sorted(others, key=overlap)[-3:] if overlap(other) > 0.3]


def _conjuncts(cedent: Cedent) -> list[Literal]:
    return [clause[0] for clause in cedent.clauses if len(clause) == 1]


def _swap(cedent: Cedent, old: Literal, new: Literal | None) -> Cedent:
    clauses = (tuple(filter(None, (new if each == old else each for each in c))) for c in cedent.clauses)
    return Cedent(tuple(filter(None, clauses)))


def _with_best_span(question: Question, term: Term, name: str, unexplained: Column, weights: Column) -> Term:
    """The true edge seldom falls on a bin's. Unless the model finds it, proxies fill the strip between."""
    variable, cedent = question.evidence.variables[name], term.cedent or Cedent()
    if len(variable.values) < 2:
        return term
    old = next(literal for literal in cedent if literal.attribute.name == name)
    rest = np.flatnonzero(_rows(question, _swap(cedent, old, None), term.spans))
    span = best_span(old, variable.by_level(unexplained, rest), variable.by_level(weights, rest))
    new, is_exact = nearest_literal(variable, span)
    spans = {other: each for other, each in term.spans.items() if other != name}
    return pocket(
        question, _swap(cedent, old, new), spans if is_exact and is_cut(new) else spans | {name: span}
    )
