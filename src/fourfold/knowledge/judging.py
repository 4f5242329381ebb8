"""How each of many rules stands to one item of knowledge."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce
from itertools import zip_longest
from typing import NamedTuple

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


class Prospect(NamedTuple):
    """What the form of a shape settles, and the premises that are left to look up in the data."""

    rank: Rank
    premises: list[Pattern]


@dataclass(frozen=True, eq=False)
class Judgement:
    shapes: Shapes
    prospects: list[Prospect]
    ranks: NDArray[np.int8]
    patterns: list[Pattern]
    chosen: Index
    """For each logical consequence, the pattern of its premise."""

    @property
    def explained(self) -> Mask:
        return self.ranks < Rank.UNEXPLAINED

    def premises(self, wanted: Mask) -> Iterator[tuple[Index, pl.Series, Index]]:
        """Positions of wanted rules, the texts of atomic parents or premises, and which belongs to each."""
        agreed = self.shapes.take(wanted & (self.ranks == Rank.AGREED))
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
    extra = [each for each in (stricter, item.written.quantifier) if each]
    return _settle(shapes, item, _prospects(shapes, item, bool(extra)), extra)


def count_again(before: Judgement, moved: Item) -> int:
    """How many of the rules an item explains once its zones have moved. Few shapes are affected."""
    shapes, extra = before.shapes, [*filter(None, [moved.written.quantifier])]
    prospects = _prospects(shapes, moved, bool(extra))
    changed = np.array([new != old for new, old in zip(prospects, before.prospects, strict=True)])[
        shapes.inverse
    ]
    after = _settle(shapes.take(changed), moved, prospects, extra)
    return int(np.count_nonzero(before.explained & ~changed) + np.count_nonzero(after.explained))


def _prospects(shapes: Shapes, item: Item, form_may_fail: bool) -> list[Prospect]:
    classes = classes_of(shapes.rules.study.quantifier)

    def prospect(shape: Shape) -> Prospect:
        if not has_form(shape, item):
            return Prospect(Rank.UNEXPLAINED, premises(shape, item, classes))
        rank = Rank.ATOMIC if shape.bare else Rank.AGREED
        return Prospect(rank, premises(shape, item, classes) if form_may_fail else [])

    return list(map(prospect, shapes.shapes))


def _settle(shapes: Shapes, item: Item, prospects: list[Prospect], extra: list[Quantifier]) -> Judgement:
    ranks = np.array([prospect.rank for prospect in prospects], np.int8)[shapes.inverse]
    if extra:
        ranks[~meets(shapes.rules, shapes.counts, *extra)] = Rank.UNEXPLAINED
    judgement = Judgement(shapes, prospects, ranks, [], np.full(len(ranks), -1))
    demands = [shapes.rules.study.quantifier, *extra] if item.written.premise == "true" else []
    for attempt in zip_longest(*(prospect.premises for prospect in prospects)):
        _try_premises(judgement, attempt, demands)
    return judgement


def _try_premises(judgement: Judgement, attempt: Sequence[Pattern | None], demands: list[Quantifier]) -> None:
    """Give each rule that is still unexplained the premise offered for its shape, if that is true."""
    shapes = judgement.shapes
    patterns = [pattern or Pattern() for pattern in attempt]
    offered = np.array([pattern is not None for pattern in attempt])
    at = np.flatnonzero(offered[shapes.inverse] & ~judgement.explained)
    if demands and len(at):
        at = at[meets(shapes.rules, count_rewritten(shapes.take(at), patterns), *demands)]
    ranks = [
        Rank.FROM_ATOMIC if shape.bare and not pattern.added else Rank.FROM_AGREED
        for shape, pattern in zip(shapes.shapes, patterns, strict=True)
    ]
    judgement.ranks[at] = np.array(ranks, np.int8)[shapes.inverse[at]]
    judgement.chosen[at] = len(judgement.patterns) + shapes.inverse[at]
    judgement.patterns.extend(patterns)


def count_rewritten(shapes: Shapes, patterns: Sequence[Pattern]) -> NDArray[np.int32]:
    """The counts of the rules that a pattern for each shape makes from these."""
    sides, inverse = _distinct(shapes.rewrite(patterns, shapes.inverse))
    return count_rules(shapes.rules.require_matrix(), *sides).take(inverse, axis=0)


def meets(rules: Rules, counts: NDArray[np.int32], *quantifiers: Quantifier | None) -> Mask:
    true = np.ones(len(counts), bool)
    for quantifier in filter(None, quantifiers):
        true &= Thresholds.of(quantifier, rules.rows, rules.study.missing).holds(counts)
    return true


def _distinct(sides: Sequence[Cedents]) -> tuple[list[Cedents], Index]:
    first, inverse = group_rows(np.hstack([side.codes for side in sides]))
    return [side.take(first) for side in sides], inverse
