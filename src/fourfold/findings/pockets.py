"""A rule as a term of the model, and the rivals that differ from it in one literal."""

from collections.abc import Iterator, Mapping

import numpy as np

from fourfold.findings.questions import Question
from fourfold.findings.regression import Fit, Mask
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


def rivals(question: Question, term: Term, fit: Fit) -> Iterator[Term]:
    """The pocket with one literal gone, moved or turned round, and the rows where it is unknown."""
    if (cedent := term.cedent) is None:
        return
    if (unknown := question.evidence.unknown(cedent)).any():
        yield Term(term.family, ("unknown", cedent), unknown)
    for literal in cedent:
        if len(cedent) > 2:
            yield pocket(question, _swap(cedent, literal, None), term.edges)
        if (literal,) in cedent.clauses and _is_cut(literal):
            yield pocket(question, _swap(cedent, literal, _opposite(literal)), term.edges)
            yield _with_better_edge(question, cedent, term.edges, literal, fit)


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


def _with_better_edge(
    question: Question, cedent: Cedent, edges: Mapping[str, int], cut: Literal, fit: Fit
) -> Term:
    """The true edge seldom falls on a bin's. Unless the model finds it, proxies fill the strip between."""
    name, is_left = cut.attribute.name, bool(cut.mask & 1)
    variable, rest = question.evidence.variables[name], _rows(question, _swap(cedent, cut, None), edges)
    excess, spread = (np.cumsum(variable.by_level(each * rest))[:-1] for each in (fit.residuals, fit.weights))
    passed, bins = np.cumsum(variable.frequencies), np.cumsum(variable.by_category(variable.known))[:-1]
    edge = edges.get(name, np.searchsorted(passed, bins[(cut if is_left else ~cut).mask.bit_length() - 1]))
    edge = min(edge, len(excess) - 1)
    level = int(np.argmax((excess - excess[edge]) ** 2 / (np.abs(spread - spread[edge]) + 1)))

    left = Literal(cut.attribute, (2 << int(np.abs(bins - passed[level]).argmin())) - 1)
    moved = {other: at for other, at in edges.items() if other != name}
    if passed[level] not in bins:
        moved[name] = level
    return pocket(question, _swap(cedent, cut, left if is_left else _opposite(left)), moved)
