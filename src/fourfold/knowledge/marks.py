"""Contradictions and exceptions: rules in which the data go against an item of knowledge."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourfold.knowledge.items import Item
from fourfold.knowledge.judging import count_rewritten, meets
from fourfold.knowledge.rectangles import admits, excludes
from fourfold.knowledge.shapes import Pattern, Shape, Shapes
from fourfold.logic.quantifiers import classes_of
from fourfold.logic.tails import fisher
from fourfold.rules.grouping import Index

ALPHA = 0.05
"""The chance of a false mark that is shared among the rules tested against one item."""


class Mark(IntEnum):
    CONTRADICTS = 0
    EXCEPTION = 1
    NONE = 2


class Suspects(NamedTuple):
    """The rules that have the form of a mark."""

    positions: Index
    marks: NDArray[np.int8]
    tables: NDArray[np.int32]
    """The succedent's hits and misses in each rule's rows, then in the other rows of its rest."""
    p_values: NDArray[np.float64]


def suspects(shapes: Shapes, item: Item) -> Suspects:
    marks = np.array([_form(shape, item) for shape in shapes.shapes], np.int8)[shapes.inverse]
    at = np.flatnonzero(marks != Mark.NONE)
    if item.formula.relation == "independent of":
        quantifier = shapes.rules.study.quantifier
        is_relative = bool(classes_of(quantifier) & {"F", "BA", "OA"})
        at = at[is_relative & meets(shapes.rules, shapes.counts[at], quantifier)]
    some, tables = shapes.narrowed(at), np.zeros((len(at), 4), np.int32)
    if len(at):
        others = [Pattern(~shape.antecedent, shape.succedent) for shape in some.shapes]
        tables = np.hstack([some.counts[:, :2], count_rewritten(some, others, some.inverse)[:, :2]])
    below = np.array([shape.below for shape in some.shapes], bool)[some.inverse]
    p_values = fisher(np.where(below[:, None], tables[:, [1, 0, 3, 2]], tables))
    return Suspects(some.index, marks[at], tables, p_values)


def gather(found: Sequence[Suspects]) -> Suspects:
    return Suspects(*map(np.concatenate, zip(*found, strict=True)))


def confirmed(found: Suspects, item: Item) -> Suspects:
    """Those that are significant. Against independence, that the quantifier holds is enough."""
    if item.formula.relation == "independent of":
        return found
    passed = found.p_values * len(found.positions) <= ALPHA
    return Suspects._make(column[passed] for column in found)


def _form(shape: Shape, item: Item) -> Mark:
    cause, effect = shape.antecedent, shape.succedent
    if item.formula.relation == "independent of":
        links = any(each.holds(cause, effect) or each.holds(effect, cause) for each in item.against)
        return Mark.CONTRADICTS if links and shape.bare else Mark.NONE
    expected = item.rectangles(shape.below)
    if shape.more_succedent or not cause or any(each.holds(cause, effect) for each in expected):
        return Mark.NONE
    opposite = item.along if shape.below else item.against
    if shape.neutral and any(each.holds(cause, effect) for each in opposite):
        return Mark.CONTRADICTS
    zones = [each.cause for each in expected if admits(each.effect, effect)]
    is_outside = set(cause.attributes) <= set(item.causes) and all(excludes(cause, zone) for zone in zones)
    return Mark.EXCEPTION if zones and is_outside else Mark.NONE
