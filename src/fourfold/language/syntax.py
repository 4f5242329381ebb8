"""Literals, cedents and rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from fourfold.language.attributes import Attribute


@dataclass(frozen=True, slots=True)
class Literal:
    """An attribute and the set of its categories for which the literal is true."""

    attribute: Attribute
    mask: int
    negated: bool = field(default=False, compare=False)
    """Only how it is printed: as the negation of the other categories."""

    def __invert__(self) -> "Literal":
        return Literal(self.attribute, self.attribute.full ^ self.mask, not self.negated)


@dataclass(frozen=True, eq=False)
class Cedent:
    """A conjunction of clauses, each a disjunction of literals. With no clauses it is always true."""

    clauses: tuple[tuple[Literal, ...], ...] = ()

    @classmethod
    def of(cls, *literals: Literal) -> "Cedent":
        """The conjunction of these literals."""
        return cls(tuple((literal,) for literal in literals))

    @cached_property
    def _unordered(self) -> frozenset[frozenset[Literal]]:
        return frozenset(map(frozenset, self.clauses))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cedent) and self._unordered == other._unordered

    def __hash__(self) -> int:
        return hash(self._unordered)

    def __iter__(self) -> Iterator[Literal]:
        return (literal for clause in self.clauses for literal in clause)

    def __len__(self) -> int:
        return sum(map(len, self.clauses))

    def __and__(self, other: "Cedent") -> "Cedent":
        return Cedent(self.clauses + other.clauses)

    @property
    def attributes(self) -> list[str]:
        return list(dict.fromkeys(literal.attribute.name for literal in self))


@dataclass(frozen=True)
class Rule:
    antecedent: Cedent
    succedent: Cedent
    condition: Cedent = field(default_factory=Cedent)
