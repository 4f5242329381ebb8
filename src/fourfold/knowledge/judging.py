"""How each of many rules stands to one item of knowledge."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce
from itertools import zip_longest

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.errors import StudyError
from fourfold.knowledge.items import Item
from fourfold.knowledge.premises import has_form, premises
from fourfold.knowledge.shapes import Pattern, Shapes, group_shapes
from fourfold.knowledge.splicing import Mask
from fourfold.language.syntax import Cedent
from fourfold.logic.quantifiers import Thresholds, classes_of
from fourfold.matrix.matrix import Matrix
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
        shapes = self.shapes
        if len(agreed := np.flatnonzero(wanted & (self.ranks == Rank.AGREED))):
            parents = [f"{shape.antecedent} => {shape.succedent}" for shape in shapes.shapes]
            yield shapes.index[agreed], pl.Series(parents), shapes.inverse[agreed]
        if len(logical := np.flatnonzero(wanted & (self.chosen >= 0))):
            sides, inverse = _distinct(shapes.rewrite(logical, self.patterns, self.chosen[logical]))
            yield shapes.index[logical], texts_of(*sides), inverse


def texts_of(antecedents: Cedents, succedents: Cedents, conditions: Cedents) -> pl.Series:
    return antecedents.text() + " => " + succedents.text() + (" / " + conditions.text()).replace(" / ", "")


def matrix_of(rules: Rules) -> Matrix:
    if rules.matrix is None:
        raise StudyError("A saved run holds no data, and this needs to count in it. Run its study again.")
    return rules.matrix


def shapes_for(rules: Rules, item: Item) -> Iterator[Shapes]:
    """The rules that could follow from an item or be marked against it."""
    own = {*item.causes, *item.effects}
    if classes_of(rules.study.quantifier) <= {"Base", "Ceil"}:
        index = np.arange(len(rules))  # These look only at the first cell, so the sides do not matter.
    else:
        index = np.flatnonzero(mention(own, rules.succedents))
        sides = rules.antecedents.take(index), rules.succedents.take(index)
        index = index[mention(item.causes, *sides) & mention(item.effects, *sides)]
    return group_shapes(rules, index, own, item.neutral)


def mention(names: Iterable[str], *sides: Cedents) -> Mask:
    """Whether each rule has any of these attributes on any of these sides."""
    return reduce(np.logical_or, (side.mentions(name) for name in names for side in sides))


def judge(shapes: Shapes, item: Item, stricter: Quantifier | None = None) -> Judgement:
    """Rank the rules. Consequences and premises must also meet the stricter quantifier, if any."""
    rules = shapes.rules
    extra = [each for each in (stricter, item.written.quantifier) if each]
    by_form = [
        Rank.UNEXPLAINED if not has_form(shape, item) else Rank.ATOMIC if shape.bare else Rank.AGREED
        for shape in shapes.shapes
    ]
    ranks = np.array(by_form, np.int8)[shapes.inverse]
    if extra:
        ranks[~meets(rules, shapes.counts, *extra)] = Rank.UNEXPLAINED

    classes = classes_of(rules.study.quantifier)
    options = [
        premises(shape, item, classes) if rank == Rank.UNEXPLAINED or extra else []
        for shape, rank in zip(shapes.shapes, by_form, strict=True)
    ]
    judgement = Judgement(shapes, ranks, [], np.full(len(ranks), -1))
    demands = [rules.study.quantifier, *extra] if item.written.premise == "true" else []
    for attempt in zip_longest(*options):
        _try_premises(judgement, attempt, demands)
    return judgement


def _try_premises(judgement: Judgement, attempt: Sequence[Pattern | None], demands: list[Quantifier]) -> None:
    """Give each rule that is still unexplained the premise offered for its shape, if that is true."""
    shapes = judgement.shapes
    patterns = [pattern or Pattern(Cedent(), Cedent()) for pattern in attempt]
    offered = np.array([pattern is not None for pattern in attempt])
    at = np.flatnonzero(offered[shapes.inverse] & ~judgement.explained)
    if demands and len(at):
        at = at[meets(shapes.rules, count_rewritten(shapes, at, patterns), *demands)]
    ranks = [
        Rank.FROM_ATOMIC if shape.bare and not pattern.denied else Rank.FROM_AGREED
        for shape, pattern in zip(shapes.shapes, patterns, strict=True)
    ]
    judgement.ranks[at] = np.array(ranks, np.int8)[shapes.inverse[at]]
    judgement.chosen[at] = len(judgement.patterns) + shapes.inverse[at]
    judgement.patterns.extend(patterns)


def count_rewritten(shapes: Shapes, at: Index, patterns: Sequence[Pattern]) -> NDArray[np.int32]:
    """The counts of the rules that a pattern for each shape makes from the rules `at`."""
    sides, inverse = _distinct(shapes.rewrite(at, patterns, shapes.inverse[at]))
    return count_rules(matrix_of(shapes.rules), *sides)[inverse]


def meets(rules: Rules, counts: NDArray[np.int32], *quantifiers: Quantifier | None) -> Mask:
    true = np.ones(len(counts), bool)
    for quantifier in filter(None, quantifiers):
        true &= Thresholds.of(quantifier, rules.rows, rules.study.missing).holds(counts)
    return true


def _distinct(sides: Sequence[Cedents]) -> tuple[list[Cedents], Index]:
    first, inverse = group_rows(np.hstack([side.codes for side in sides]))
    return [side.take(first) for side in sides], inverse
