"""Rules grouped by their shape: all that matters about them to one item of knowledge."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import count
from typing import NamedTuple

import numpy as np

from fourfold.knowledge.splicing import Mask, conjoin, keep, negated, whole_clauses
from fourfold.language.attributes import Attribute
from fourfold.language.syntax import Cedent, Literal
from fourfold.logic.quantifiers import classes_of
from fourfold.rules.cedents import Cedents
from fourfold.rules.collection import Rules
from fourfold.rules.grouping import Index, group_rows

_SLICE = 500_000
# What a literal is to an item. The item's own literals are told apart by their codes, counted from `_OWN`.
_ABSENT, _NEUTRAL, _FOREIGN, _OWN = range(4)


@lru_cache
def stand_in(place: str) -> Literal:
    """A literal of an attribute that occurs nowhere else, so that what follows for it follows for any."""
    return Literal(Attribute(f"\0{place}", ("no", "yes")), 0b10)


@dataclass(frozen=True)
class Shape:
    """A rule's core, the clauses that mention the item's attributes, and what kind of rest it has."""

    antecedent: Cedent
    succedent: Cedent
    """The core of each side, with stand-ins for the literals of other attributes."""
    alternatives: tuple[int, ...]
    """Where the neutral literals stand in the succedent's core."""
    more_antecedent: bool
    more_succedent: bool
    conditional: bool
    neutral: bool
    """Whether the whole rest is neutral, the condition included."""
    below: bool
    """Whether the rule holds by being below average."""

    @property
    def bare(self) -> bool:
        return not (self.more_antecedent or self.more_succedent or self.conditional)


class Pattern(NamedTuple):
    """A rule to make from each rule of a shape: its rest, with this cause and effect in place of its core."""

    cause: Cedent
    effect: Cedent
    denied: tuple[int, ...] = ()
    """The shape's alternatives whose negations join the antecedent."""


@dataclass(frozen=True, eq=False)
class Shapes:
    rules: Rules
    index: Index
    """The positions of the rules that are grouped here."""
    shapes: list[Shape]
    inverse: Index
    """The shape of each of them."""
    cores: tuple[Mask, Mask]
    """Which places of their antecedents and succedents make the core."""

    @cached_property
    def counts(self) -> np.typing.NDArray[np.int32]:
        return self.rules.counts[self.index]

    def rewrite(
        self, at: Index, patterns: Sequence[Pattern], which: Index
    ) -> tuple[Cedents, Cedents, Cedents]:
        """The three sides of the rules that the patterns numbered `which` make from the rules `at`."""
        antecedents, succedents, conditions = (
            side.take(self.index[at]) for side in self.rules.sides.values()
        )
        in_antecedent, in_succedent = (core[at] for core in self.cores)
        causes = Cedents.of(pattern.cause for pattern in patterns).take(which)
        parts = [causes, keep(antecedents, ~in_antecedent), keep(succedents, ~in_succedent)]
        if any(pattern.denied for pattern in patterns):
            core = keep(succedents, in_succedent)
            places = range(core.codes.shape[1])
            denied = np.array([[place in pattern.denied for place in places] for pattern in patterns], bool)
            parts.append(negated(keep(core, denied[which])))
        return (
            reduce(conjoin, parts),
            Cedents.of(pattern.effect for pattern in patterns).take(which),
            conditions,
        )


def group_shapes(rules: Rules, index: Index, own: Set[str], neutral: Set[str]) -> Iterator[Shapes]:
    """The rules at these positions, in slices that keep the memory small."""
    for start in range(0, len(index), _SLICE):
        yield _group(rules, index[start : start + _SLICE], own, neutral)


def _group(rules: Rules, index: Index, own: Set[str], neutral: Set[str]) -> Shapes:
    left = _Split.of(rules.antecedents.take(index), own, neutral)
    right = _Split.of(rules.succedents.take(index), own, neutral)
    condition = _Split.of(rules.conditions.take(index), frozenset(), neutral)
    below = holds_below(rules, index)
    first, inverse = group_rows(np.column_stack([*left.key, *right.key, condition.rest, below]))
    rests = np.column_stack([left.rest[first], right.rest[first], condition.rest[first]]).tolist()
    shapes = [
        Shape(
            left.core(rule, "antecedent"),
            right.core(rule, "succedent"),
            tuple(place for place, kind in enumerate(right.kinds[rule].tolist()) if kind == _NEUTRAL),
            *map(bool, rest),
            neutral=_FOREIGN not in rest,
            below=bool(below[rule]),
        )
        for rule, rest in zip(first.tolist(), rests, strict=True)
    ]
    return Shapes(rules, index, shapes, inverse, (left.places, right.places))


def holds_below(rules: Rules, index: Index) -> Mask:
    classes = classes_of(rules.study.quantifier)
    if "OA" not in classes:
        return np.full(len(index), "BA" in classes)
    a, b, c, d = rules.counts[index, :4].astype(np.int64).T
    return np.asarray(a * d < b * c)


@dataclass(frozen=True, eq=False)
class _Split:
    """One side of many rules, parted into core and rest."""

    places: Mask
    cores: Cedents
    kinds: np.typing.NDArray[np.int32]
    """What each literal of the cores is."""
    rest: np.typing.NDArray[np.int8]
    """The worst that a literal of the rest is."""

    @classmethod
    def of(cls, cedents: Cedents, own: Set[str], neutral: Set[str]) -> "_Split":
        names = (literal.attribute.name for literal in cedents.literals)
        kinds = [_OWN if name in own else _NEUTRAL if name in neutral else _FOREIGN for name in names]
        spread = cedents.spread(kinds, _ABSENT, np.int8)
        places = whole_clauses(cedents, spread == _OWN)
        rest = reduce(np.maximum, (spread * ~places).T, np.zeros(len(cedents), np.int8))
        cores = keep(cedents, places)
        apart = (kind + code * (kind == _OWN) for code, kind in enumerate(kinds))
        return cls(places, cores, cores.spread(apart, _ABSENT, np.int32), rest)

    @property
    def key(self) -> list[np.typing.NDArray[np.integer]]:
        return [2 * self.kinds + self.cores.joined, self.rest]

    def core(self, rule: int, side: str) -> Cedent:
        kinds, places = self.kinds[rule].tolist(), count()

        def abstract(literal: Literal, place: int) -> Literal:
            return literal if kinds[place] >= _OWN else stand_in(f"{side} {place}")

        clauses = self.cores[rule].clauses
        return Cedent(
            tuple(tuple(abstract(literal, next(places)) for literal in clause) for clause in clauses)
        )
