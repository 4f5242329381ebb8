"""Rules grouped by their shape: all that matters about them to one item of knowledge."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourfold.knowledge.splicing import Mask, compact, conjoin, keep, whole_clauses
from fourfold.language.attributes import Attribute, members
from fourfold.language.syntax import Cedent, Literal
from fourfold.logic.quantifiers import classes_of
from fourfold.rules.cedents import Cedents
from fourfold.rules.collection import Rules
from fourfold.rules.grouping import Index, group_rows

_SLICE = 500_000
_MOST_PARTS = 4
"""Of a neutral alternative's categories, so many are told apart. The last stands for all that remain."""
# What a literal is to an item.
_ABSENT, _NEUTRAL, _FOREIGN, _OWN = range(4)


@lru_cache
def stand_in(place: str, parts: int = 1) -> Literal:
    """A literal of an attribute that occurs nowhere else, so that what follows for it follows for any.

    It holds all categories but the first.
    """
    attribute = Attribute(f"\0{place}", tuple(map(str, range(parts + 1))))
    return Literal(attribute, attribute.full - 1)


def _put_back(standing: Literal, real: Literal) -> Literal:
    """The literal of the real attribute that a literal of its stand-in's attribute stands for."""
    singles = [1 << place for place in members(real.mask)[: len(standing.attribute.categories) - 2]]
    parts = [(~real).mask, *singles, real.mask - sum(singles)]
    mask = sum(parts[place] for place in members(standing.mask))
    return ~real if mask == parts[0] else Literal(real.attribute, mask)


@dataclass(frozen=True)
class Shape:
    """A rule's core, the clauses that mention the item's attributes, and what kind of rest it has."""

    antecedent: Cedent
    succedent: Cedent
    """The core of each side, with stand-ins for the literals of other attributes."""
    alternatives: tuple[Literal, ...]
    """The stand-ins for neutral literals, which "or" joins to the item's own."""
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


Added = tuple[tuple[int, Literal], ...]
"""Further literals for an antecedent, each made from the shape's alternative with that number."""


class Pattern(NamedTuple):
    """A rule to make from each rule of a shape: its rest, with this cause and effect in place of its core."""

    cause: Cedent = Cedent()
    effect: Cedent = Cedent()
    added: Added = ()


@dataclass(frozen=True, eq=False)
class Shapes:
    rules: Rules
    own: Set[str]
    """The item's attributes."""
    neutral: Set[str]
    shapes: list[Shape]
    index: Index
    """The positions of the rules that are grouped here."""
    inverse: Index
    """The shape of each of them."""

    @cached_property
    def counts(self) -> NDArray[np.int32]:
        return self.rules.counts.take(self.index, axis=0)

    def take(self, wanted: Mask | Index) -> "Shapes":
        return replace(self, index=self.index[wanted], inverse=self.inverse[wanted])

    def narrowed(self, wanted: Mask | Index) -> "Shapes":
        """Like `take`, but without the shapes that have no rule left, and so with new numbers."""
        some = self.take(wanted)
        first, inverse = group_rows(some.inverse[:, None])
        return replace(some, shapes=[self.shapes[number] for number in some.inverse[first]], inverse=inverse)

    def rewrite(self, patterns: Sequence[Pattern], which: Index) -> tuple[Cedents, Cedents, Cedents]:
        """The three sides of the rules that the patterns numbered `which` make from these."""
        antecedents, succedents, conditions = _sides(self.rules, self.index)
        alternatives, rests = zip(self._split(antecedents), self._split(succedents), strict=True)
        first, which_used = group_rows(which[:, None])
        used = [patterns[number] for number in which[first]]
        causes = Cedents.of(pattern.cause for pattern in used).take(which_used)
        effects = Cedents.of(pattern.effect for pattern in used).take(which_used)
        added = _added(used, which_used, reduce(conjoin, alternatives))
        return reduce(conjoin, [*rests, *added], causes), effects, conditions

    def _split(self, cedents: Cedents) -> tuple[Cedents, Cedents]:
        """The neutral alternatives in each cedent's core, and its rest."""
        kinds = _kinds(cedents, self.own, self.neutral)
        core = whole_clauses(cedents, kinds == _OWN)
        return keep(cedents, core & (kinds == _NEUTRAL)), keep(cedents, ~core)


def _added(patterns: list[Pattern], which: Index, alternatives: Cedents) -> Iterator[Cedents]:
    """For each place among the alternatives, the literal that each rule's pattern adds there, if any."""
    for place in sorted({place for pattern in patterns for place, _ in pattern.added}):
        standing = Cedents.of(
            Cedent.of(*(each for at, each in pattern.added if at == place)) for pattern in patterns
        ).take(which)
        real = alternatives.codes[:, place]
        first, inverse = group_rows(np.column_stack([standing.codes, real]))
        yield Cedents.of(
            Cedent.of(*(_put_back(each, alternatives.literals[real[i]]) for each in standing[i]))
            for i in first
        ).take(inverse)


def group_shapes(rules: Rules, index: Index, own: Set[str], neutral: Set[str]) -> Iterator[Shapes]:
    """The rules at these positions, in slices that keep the memory small."""
    for start in range(0, len(index), _SLICE):
        yield _group(rules, index[start : start + _SLICE], own, neutral)


def _group(rules: Rules, index: Index, own: Set[str], neutral: Set[str]) -> Shapes:
    antecedents, succedents, conditions = _sides(rules, index)
    succedents, succedent_of = succedents.distinct()  # Few, as a rule.
    lefts, left_of = _outlines(antecedents, own, neutral, "antecedent")
    rights, right_of = _outlines(succedents, own, neutral, "succedent")
    kinds = _worst(_kinds(conditions, frozenset(), neutral))
    keys = np.array([left_of, right_of[succedent_of], kinds, holds_below(rules, index)]).T
    first, inverse = group_rows(keys)
    shapes = [
        Shape(
            lefts[left].core,
            rights[right].core,
            lefts[left].alternatives + rights[right].alternatives,
            more_antecedent=lefts[left].rest != _ABSENT,
            more_succedent=rights[right].rest != _ABSENT,
            conditional=condition != _ABSENT,
            neutral=_FOREIGN not in (lefts[left].rest, rights[right].rest, condition),
            below=bool(below),
        )
        for left, right, condition, below in keys[first].tolist()
    ]
    return Shapes(rules, own, neutral, shapes, index, inverse)


def _sides(rules: Rules, index: Index) -> list[Cedents]:
    return [compact(side.take(index)) for side in rules.sides.values()]


def holds_below(rules: Rules, index: Index) -> Mask:
    classes = classes_of(rules.study.quantifier)
    if "OA" not in classes:
        return np.full(len(index), "BA" in classes)
    a, b, c, d = rules.counts[index, :4].astype(np.int64).T
    return np.asarray(a * d < b * c)


class _Outline(NamedTuple):
    """The shape of one side."""

    core: Cedent
    alternatives: tuple[Literal, ...]
    rest: int


def _outlines(cedents: Cedents, own: Set[str], neutral: Set[str], side: str) -> tuple[list[_Outline], Index]:
    kinds = _kinds(cedents, own, neutral)
    places = whole_clauses(cedents, kinds == _OWN)
    cores, rests = keep(cedents, places), _worst(kinds * ~places)
    core_kinds = _kinds(cores, own, neutral)
    parts = np.zeros(cores.codes.shape, np.int32)
    if side == "succedent" and cores.clauses.any():
        parts = cores.spread((_parts(literal, side) for literal in cores.literals), 0, np.int32)
    tokens = 4 * np.where(core_kinds == _OWN, cores.codes, parts * (core_kinds == _NEUTRAL)) + core_kinds
    first, inverse = group_rows(np.column_stack([2 * tokens + cores.joined, rests]))
    return [_outline(cores[i], core_kinds[i].tolist(), int(rests[i]), side) for i in first], inverse


def _outline(core: Cedent, kinds: list[int], rest: int, side: str) -> _Outline:
    literals = [
        each if kind == _OWN else stand_in(f"{side} {place}", _parts(each, side) if kind == _NEUTRAL else 1)
        for place, (each, kind) in enumerate(zip(core, kinds, strict=False))
    ]
    alternatives = tuple(each for each, kind in zip(literals, kinds, strict=False) if kind == _NEUTRAL)
    in_turn = iter(literals)
    clauses = tuple(tuple(islice(in_turn, len(clause))) for clause in core.clauses)
    return _Outline(Cedent(clauses), alternatives, rest)


def _parts(literal: Literal, side: str) -> int:
    """Only from the succedent can a premise borrow a part of an alternative."""
    return min(literal.mask.bit_count(), _MOST_PARTS) if side == "succedent" else 1


def _kinds(cedents: Cedents, own: Set[str], neutral: Set[str]) -> NDArray[np.int8]:
    names = (literal.attribute.name for literal in cedents.literals)
    kinds = (_OWN if name in own else _NEUTRAL if name in neutral else _FOREIGN for name in names)
    return cedents.spread(kinds, _ABSENT, np.int8)


def _worst(kinds: NDArray[np.int8]) -> NDArray[np.int8]:
    return reduce(np.maximum, kinds.T, np.zeros(len(kinds), np.int8))
