"""The atomic and agreed consequences from which the rules of one shape would follow."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from fourfold.knowledge.items import Item
from fourfold.knowledge.rectangles import Side, implies
from fourfold.knowledge.shapes import Pattern, Shape, stand_in
from fourfold.language.syntax import Cedent, Literal, Rule
from fourfold.logic.deduction import entails

MAX_CHOICES = 16
"""How many subsets are tried where a premise may take any of many. The two extremes always are."""


def has_form(shape: Shape, item: Item) -> bool:
    """Whether the rules are atomic consequences or, unless the shape is bare, agreed ones."""
    if shape.more_succedent or not shape.neutral:
        return False
    return any(each.holds(shape.antecedent, shape.succedent) for each in item.rectangles(shape.below))


def premises(shape: Shape, item: Item, classes: frozenset[str]) -> list[Pattern]:
    """The premises that entail the rules, those with fewest literals first.

    Every row in a premise's first cell must be in the rule's. So the premise has to carry the rule's
    whole rest and to imply its core, which leaves few to try.
    """
    if not shape.neutral:
        return []
    core = shape.antecedent & shape.succedent
    # A smaller set can be the only true one just where the item has thresholds of its own.
    subsets = item.written.quantifier is not None
    candidates = [
        (cause, effect)
        for rectangle in item.rectangles(shape.below)
        for cause in _readings(rectangle.cause, core, classes == {"Base"}, subsets)
        for effect in _readings(rectangle.effect, core, classes <= {"Base", "I"}, subsets)
        if implies(cause & effect, core)
    ]
    patterns = (Pattern(*sides, denied) for denied, sides in product(_denials(shape), candidates))
    return [pattern for pattern in dict.fromkeys(patterns) if _entails(pattern, shape, classes)]


def _entails(pattern: Pattern, shape: Shape, classes: frozenset[str]) -> bool:
    left = Cedent.of(*[stand_in("antecedent")] * shape.more_antecedent)
    right = Cedent.of(*[stand_in("succedent")] * shape.more_succedent)
    denied = Cedent.of(
        *(~literal for place, literal in enumerate(shape.succedent) if place in pattern.denied)
    )
    premise = Rule(pattern.cause & left & right & denied, pattern.effect)
    return entails(premise, Rule(shape.antecedent & left, shape.succedent & right), classes)


def _readings(side: Side, core: Cedent, may_shrink: bool, subsets: bool) -> list[Cedent]:
    """What may stand for one side of a rectangle in a premise."""
    if isinstance(side, Cedent):
        return [side]
    attribute, zone = side.attribute, side.mask
    uses = [(l.mask, len(c) > 1) for c in core.clauses for l in c if l.attribute.name == attribute.name]  # noqa: E741
    masks = [] if uses or not may_shrink else [*_between(0, zone)]
    for mask, is_alternative in uses:
        if may_shrink or not mask & ~zone:
            masks += _between(0, mask & zone) if may_shrink and subsets else [mask & zone]
        if is_alternative and not attribute.full & ~mask & ~zone:
            masks += _between(attribute.full & ~mask, zone)
    return [Cedent.of(Literal(attribute, mask)) for mask in masks if 0 < mask < attribute.full]


def _between(smallest: int, largest: int) -> Iterator[int]:
    free = extra = largest & ~smallest
    yield smallest
    for _ in range(MAX_CHOICES - 1):
        if extra:
            yield smallest | extra
            extra = (extra - 1) & free


def _denials(shape: Shape) -> list[tuple[int, ...]]:
    places = shape.alternatives
    some = (chosen for size in range(len(places)) for chosen in combinations(places, size))
    return [*islice(some, MAX_CHOICES - 1), places]
