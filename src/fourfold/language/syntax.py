"""Literals, cedents and rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_

from fourfold.errors import TextError
from fourfold.language.attributes import Attribute
from fourfold.language.categories import coefficient_text
from fourfold.language.quoting import quote_name

MAX_LITERALS = 2_000
"""The most literals that multiplying out a disjunction or a negation may give."""


@dataclass(frozen=True, slots=True)
class Literal:
    """An attribute and the set of its categories for which the literal is true."""

    attribute: Attribute
    mask: int
    negated: bool = field(default=False, compare=False)
    """Only how it is printed: as the negation of the other categories."""

    def __invert__(self) -> "Literal":
        return Literal(self.attribute, self.attribute.full ^ self.mask, not self.negated)

    def __str__(self) -> str:
        attribute = self.attribute
        if attribute.hidden:  # The hidden category has no name: only a negation can hold it.
            negative = bool(self.mask >> len(attribute.categories))
        else:
            negative = self.mask == 0 or (self.negated and self.mask != attribute.full)
        shown = attribute.full ^ self.mask if negative else self.mask
        return f"{'~' * negative}{quote_name(attribute.name)}({coefficient_text(attribute, shown)})"

    def __repr__(self) -> str:
        return f"<Literal {self}>"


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

    def __or__(self, other: "Cedent") -> "Cedent":
        if len(self) * len(other.clauses) + len(other) * len(self.clauses) > MAX_LITERALS:
            raise TextError(
                f'Written as "or"s joined by "and", this has more than {MAX_LITERALS:,} literals. '
                "Simplify it, or make part of it an attribute with an `expression`."
            )
        pairs = (mine + theirs for mine in self.clauses for theirs in other.clauses)
        return Cedent(tuple(tuple(dict.fromkeys(clause)) for clause in pairs))

    def __invert__(self) -> "Cedent":
        negations = [Cedent.of(*(~literal for literal in clause)) for clause in self.clauses]
        return reduce(or_, negations, Cedent(((),)))

    def __str__(self) -> str:
        enclose = len(self.clauses) > 1
        return " & ".join(
            ("({})" if enclose and len(clause) > 1 else "{}").format(" | ".join(map(str, clause)))
            for clause in self.clauses
        )

    def __repr__(self) -> str:
        return f"<Cedent {self}>"

    @property
    def attributes(self) -> list[str]:
        return list(dict.fromkeys(literal.attribute.name for literal in self))


@dataclass(frozen=True)
class Rule:
    """An association rule. Which quantifier joins its sides is for the study to say."""

    antecedent: Cedent
    succedent: Cedent
    condition: Cedent = field(default_factory=Cedent)

    def __str__(self) -> str:
        sides = f"{self.antecedent} => {self.succedent}".strip()
        return f"{sides} / {self.condition}" if self.condition else sides

    def __repr__(self) -> str:
        return f"<Rule {self}>"
