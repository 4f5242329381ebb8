"""How each of many rules stands to one item of knowledge."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce
from itertools import chain

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.knowledge.items import Item
from fourfold.knowledge.premises import has_form, premises
from fourfold.knowledge.shapes import Pattern, Shape, Shapes, group_shapes
from fourfold.knowledge.splicing import Mask
from fourfold.logic.quantifiers import Thresholds, classes_of
from fourfold.rules.cedents import Cedents
from fourfold.rules.collection import Rules
from fourfold.rules.counting import count_rules
from fourfold.rules.grouping import Index, group_rows
from fourfold.study.model import Quantifier


class Rank(IntEnum):
    """The lowest rank that any item gives a rule decides its status."""

    ATOMIC = 0
    FROM_ATOMIC = 1
    AGREED = 2
    FROM_AGREED = 3
    UNEXPLAINED = 4


@dataclass(frozen=True, eq=False)
class Judgement:
    shapes: Shapes
    ranks: NDArray[np.int8]
    patterns: list[Pattern]
    chosen: Index
    """For each logical consequence, the pattern of its premise."""

    @property
    def explained(self) -> Mask:
        return self.ranks < Rank.UNEXPLAINED

    def premises(self, wanted: Mask) -> Iterator[tuple[Index, pl.Series, Index]]:
        """Positions of wanted rules, the texts of atomic parents or premises, and which belongs to each."""
        agreed = self.shapes.narrowed(wanted & (self.ranks == Rank.AGREED))
        if len(agreed.index):
            parents = [f"{shape.antecedent} => {shape.succedent}" for shape in agreed.shapes]
            yield agreed.index, pl.Series(parents), agreed.inverse
        if len(at := np.flatnonzero(wanted & (self.chosen >= 0))):
            logical = self.shapes.take(at)
            sides, inverse = _distinct(logical.rewrite(self.patterns, self.chosen[at]))
            yield logical.index, texts_of(*sides), inverse


def texts_of(antecedents: Cedents, succedents: Cedents, conditions: Cedents) -> pl.Series:
    return antecedents.text() + " => " + succedents.text() + (" / " + conditions.text()).replace(" / ", "")


def shapes_for(rules: Rules, item: Item) -> Iterator[Shapes]:
    """The rules that could follow from an item or be marked against it."""
    own = {*item.causes, *item.effects}
    if classes_of(rules.study.quantifier) <= {"Base", "Ceil"}:
        index = np.arange(len(rules))  # These look only at the first cell, so the sides do not matter.
    else:
        cause, effect = mention(item.causes, rules.succedents), mention(item.effects, rules.succedents)
        linked = cause & effect
        for others, alone in (item.effects, cause & ~effect), (item.causes, effect & ~cause):
            linked[alone] = mention(others, rules.antecedents.take(alone))
        index = np.flatnonzero(linked)
    return group_shapes(rules, index, own, item.neutral)


def mention(names: Iterable[str], cedents: Cedents) -> Mask:
    """Whether each cedent has any of these attributes."""
    return reduce(np.logical_or, map(cedents.mentions, names))


def judge(shapes: Shapes, item: Item, stricter: Quantifier | None = None) -> Judgement:
    """Rank the rules. Consequences and premises must also meet the stricter quantifier, if any."""
    quantifier = shapes.rules.study.quantifier
    classes, extra = classes_of(quantifier), [each for each in (stricter, item.written.quantifier) if each]
    ranks = np.array([_rank_by_form(shape, item) for shape in shapes.shapes], np.int8)[shapes.inverse]
    if extra:
        ranks[~meets(shapes.rules, shapes.counts, *extra)] = Rank.UNEXPLAINED
    judgement = Judgement(shapes, ranks, [], np.full(len(ranks), -1))
    left = np.bincount(shapes.inverse[~judgement.explained], minlength=len(shapes.shapes))
    offers = [
        premises(shape, item, classes) if size else []
        for shape, size in zip(shapes.shapes, left.tolist(), strict=True)
    ]
    _try_premises(judgement, offers, [quantifier, *extra] if item.written.premise == "true" else [])
    return judgement


def _rank_by_form(shape: Shape, item: Item) -> Rank:
    if not has_form(shape, item):
        return Rank.UNEXPLAINED
    return Rank.ATOMIC if shape.bare else Rank.AGREED


def _try_premises(judgement: Judgement, offers: list[list[Pattern]], demands: list[Quantifier]) -> None:
    """Give each rule that is still unexplained the first premise offered for its shape that is true."""
    shapes, patterns = judgement.shapes, judgement.patterns
    patterns.extend(chain.from_iterable(offers))
    if not patterns:
        return
    is_atomic = [
        shape.bare and not pattern.added
        for shape, offered in zip(shapes.shapes, offers, strict=True)
        for pattern in offered
    ]
    ranks = np.where(is_atomic, Rank.FROM_ATOMIC, Rank.FROM_AGREED)
    edges = np.cumsum([0, *map(len, offers)])
    at = np.flatnonzero(~judgement.explained)
    which = edges[shapes.inverse[at]]
    while (waiting := which < edges[shapes.inverse[at] + 1]).any():
        at, which = at[waiting], which[waiting]
        true = np.ones(len(at), bool)
        if demands:
            true = meets(shapes.rules, count_rewritten(shapes.take(at), patterns, which), *demands)
        judgement.ranks[at[true]], judgement.chosen[at[true]] = ranks[which[true]], which[true]
        at, which = at[~true], which[~true] + 1


def count_rewritten(shapes: Shapes, patterns: Sequence[Pattern], which: Index) -> NDArray[np.int32]:
    """The counts of the rules that the patterns numbered `which` make from these."""
    sides, inverse = _distinct(shapes.rewrite(patterns, which))
    return count_rules(shapes.rules.require_matrix(), *sides).take(inverse, axis=0)


def meets(rules: Rules, counts: NDArray[np.int32], *quantifiers: Quantifier | None) -> Mask:
    true = np.ones(len(counts), bool)
    for quantifier in filter(None, quantifiers):
        true &= Thresholds.of(quantifier, rules.rows, rules.study.missing).holds(counts)
    return true


def _distinct(sides: Sequence[Cedents]) -> tuple[list[Cedents], Index]:
    first, inverse = group_rows(np.hstack([side.codes for side in sides]))
    return [side.take(first) for side in sides], inverse
