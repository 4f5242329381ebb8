"""Deduction on sketches of rules, so that it is done once for all pairs that are built alike."""

from functools import lru_cache
from itertools import chain

from fourfold.language.attributes import Attribute
from fourfold.language.syntax import Cedent, Literal, Rule
from fourfold.logic.deduction import entails

Sketch = tuple[tuple[tuple[int, int, int], ...], ...]
"""A cedent's clauses. A literal is its attribute's number, how many groups that has, and a mask of them."""


def entails_alike(premise: Rule, conclusion: Rule, classes: frozenset[str]) -> bool:
    """`entails`, for rules with no condition. Categories that neither rule tells apart form one group."""
    sides = premise.antecedent, premise.succedent, conclusion.antecedent, conclusion.succedent
    groups: dict[str, list[int]] = {}
    for literal in chain(*sides):
        name, mask = literal.attribute.name, literal.mask
        coarser = groups.get(name) or [literal.attribute.full]
        groups[name] = [part for group in coarser for part in (group & mask, group & ~mask) if part]
    names = list(groups)

    def sketch(literal: Literal) -> tuple[int, int, int]:
        name = literal.attribute.name
        mask = sum(1 << place for place, group in enumerate(groups[name]) if group & literal.mask)
        return names.index(name), len(groups[name]), mask

    return _entails(classes, *(tuple(tuple(map(sketch, each)) for each in side.clauses) for side in sides))


@lru_cache(maxsize=1 << 14)
def _entails(classes: frozenset[str], *sides: Sketch) -> bool:
    def literal(number: int, size: int, mask: int) -> Literal:
        return Literal(Attribute(str(number), tuple(map(str, range(size)))), mask)

    cedents = [Cedent(tuple(tuple(literal(*each) for each in clause) for clause in side)) for side in sides]
    return entails(Rule(*cedents[:2]), Rule(*cedents[2:]), classes)
