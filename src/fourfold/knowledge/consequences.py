"""An item's atomic consequences, listed one by one."""

from itertools import product

import numpy as np

from fourfold.errors import StudyError
from fourfold.knowledge.items import Item
from fourfold.knowledge.judging import meets
from fourfold.knowledge.rectangles import Rectangle, Side
from fourfold.knowledge.shapes import holds_below
from fourfold.language.attributes import members
from fourfold.language.syntax import Cedent, Literal, Rule
from fourfold.logic.quantifiers import classes_of
from fourfold.matrix.matrix import Matrix
from fourfold.notices import notice
from fourfold.rules.collection import Rules
from fourfold.study.model import Study

MAX_CONSEQUENCES = 200_000


def atomic_consequences(item: Item, study: Study, matrix: Matrix) -> Rules:
    """Every atomic consequence, counted in the data, with a column `holds` for those that are true."""
    classes = classes_of(study.quantifier)
    directions = [False, True] if "OA" in classes else ["BA" in classes]
    rectangles = [rectangle for below in directions for rectangle in item.rectangles(below)]
    if not rectangles:
        notice(f"{item.name} has no consequences. Rules can only contradict it.")
    if sum(map(_size, rectangles)) > MAX_CONSEQUENCES:
        raise StudyError(
            f"{item.name} has more than {MAX_CONSEQUENCES:,} atomic consequences, too many to list: one for "
            f"each pair of subsets in {'; '.join(map(str, rectangles))}. Merge categories or narrow zones."
        )
    pairs = (pair for cause, effect in rectangles for pair in product(_cedents(cause), _cedents(effect)))
    rules = Rules.from_text(dict.fromkeys(Rule(*pair) for pair in pairs), study, matrix)
    holds = meets(rules, rules.counts, study.quantifier, item.written.quantifier)
    if "OA" in classes:
        holds &= _in_direction(rules, item)
    return rules.with_columns(holds=holds)


def _in_direction(rules: Rules, item: Item) -> np.typing.NDArray[np.bool_]:
    """Outside average, a rule must stray to the side that the item predicts for it."""
    below = holds_below(rules, np.arange(len(rules))).tolist()
    return np.array(
        [
            any(each.holds(rule.antecedent, rule.succedent) for each in item.rectangles(is_below))
            for rule, is_below in zip(rules, below, strict=True)
        ],
        bool,
    )


def _size(rectangle: Rectangle) -> int:
    cause, effect = (
        (1 << side.mask.bit_count()) - 1 if isinstance(side, Literal) else 1 for side in rectangle
    )
    return cause * effect


def _cedents(side: Side) -> list[Cedent]:
    if isinstance(side, Cedent):
        return [side]
    masks = [0]
    for category in members(side.mask):
        masks += [mask | 1 << category for mask in masks]
    return [Cedent.of(Literal(side.attribute, mask)) for mask in masks if 0 < mask < side.attribute.full]
