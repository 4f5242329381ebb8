"""Rectangles: the sets of atomic consequences that an item of knowledge is made of."""

from typing import NamedTuple

from fourfold.language.attributes import Attribute
from fourfold.language.syntax import Cedent, Literal

Term = Attribute | Cedent
"""A side of a formula: a whole attribute, or a Boolean one."""
Side = Literal | Cedent
"""A side of a rectangle. A literal is a zone, and stands for each of its subsets; a cedent for itself."""


class Rectangle(NamedTuple):
    cause: Side
    effect: Side

    def __str__(self) -> str:
        return f"{self.cause} => {self.effect}"

    def holds(self, antecedent: Cedent, succedent: Cedent) -> bool:
        return admits(self.effect, succedent) and admits(self.cause, antecedent)


def names_in(term: Term) -> list[str]:
    return [term.name] if isinstance(term, Attribute) else term.attributes


def widest(side: Side) -> Cedent:
    return Cedent.of(side) if isinstance(side, Literal) else side


def admits(side: Side, cedent: Cedent) -> bool:
    """Whether a cedent is one of those that a side stands for."""
    if isinstance(side, Cedent):
        return side == cedent
    return len(cedent) == 1 and _within(cedent.clauses[0][0], side)


def implies(premise: Cedent, conclusion: Cedent) -> bool:
    """Whether each clause of the conclusion is a wider form of some clause of the premise."""
    return all(any(_narrows(narrow, wide) for narrow in premise.clauses) for wide in conclusion.clauses)


def excludes(first: Side, second: Side) -> bool:
    """Whether no row can lie in both."""
    return implies(widest(first), ~widest(second))


def _narrows(narrow: tuple[Literal, ...], wide: tuple[Literal, ...]) -> bool:
    if len(narrow) == len(wide) == 1:  # By far the commonest case, which 4ft-Synt meets for every shape.
        return _within(narrow[0], wide[0])
    return all(any(_within(mine, theirs) for theirs in wide) for mine in narrow)


def _within(narrow: Literal, wide: Literal) -> bool:
    return not narrow.mask & ~wide.mask and narrow.attribute.name == wide.attribute.name
