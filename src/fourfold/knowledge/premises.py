"""The atomic and agreed consequences from which the rules of one shape would follow."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, product

from fourfold.knowledge.items import Item
from fourfold.knowledge.rectangles import Side, implies
from fourfold.knowledge.shapes import Added, Pattern, Shape, stand_in
from fourfold.language.syntax import Cedent, Literal, Rule
from fourfold.logic.deduction import entails

MAX_CHOICES = 32
"""How many subsets are tried where a premise may take any of many. The two extremes always are."""


def has_form(shape: Shape, item: Item) -> bool:
    """Whether the rules are atomic consequences or, unless the shape is bare, agreed ones."""
    if shape.more_succedent or not shape.neutral:
        return False
    return any(each.holds(shape.antecedent, shape.succedent) for each in item.rectangles(shape.below))


def premises(shape: Shape, item: Item, classes: frozenset[str]) -> list[Pattern]:
    """The premises that entail the rules, those with fewest literals first.

    Every row in a premise's first cell must be in the rule's. So the premise has to carry the rule's
    whole rest and to imply its core, which leaves few to try. docs/knowledge.md lists what this misses.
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
    ]
    additions = _additions(shape.alternatives, classes) if candidates and shape.alternatives else [()]
    patterns = dict.fromkeys(Pattern(*sides, added) for added, sides in product(additions, candidates))
    return [pattern for pattern in patterns if _entails(pattern, shape, classes)]


def _entails(pattern: Pattern, shape: Shape, classes: frozenset[str]) -> bool:
    cause = pattern.cause & Cedent.of(*(literal for _, literal in pattern.added))
    if not implies(cause & pattern.effect, shape.antecedent & shape.succedent):
        return False  # Deduction would say so too, but this is much quicker.
    left = Cedent.of(*[stand_in("antecedent")] * shape.more_antecedent)
    right = Cedent.of(*[stand_in("succedent")] * shape.more_succedent)
    premise = Rule(cause & left & right, pattern.effect)
    return entails(premise, Rule(shape.antecedent & left, shape.succedent & right), classes)


def _readings(side: Side, core: Cedent, may_shrink: bool, subsets: bool) -> list[Cedent]:
    """What may stand for one side of a rectangle in a premise."""
    if isinstance(side, Cedent):
        return [side]
    attribute, zone = side.attribute, side.mask
    uses = [(each, clause) for clause in core.clauses for each in clause if each.attribute == attribute]
    masks: list[int] = []
    for literal, clause in uses:
        if may_shrink or not literal.mask & ~zone:
            masks += _between(0, literal.mask & zone) if may_shrink and subsets else [literal.mask & zone]
        if len(clause) > 1 and not (~literal).mask & ~zone:
            masks += _between((~literal).mask, zone)
    if may_shrink and all(len(clause) > 1 for _, clause in uses):
        masks += _between(0, zone) if subsets or zone == attribute.full else [zone]
    return [Cedent.of(Literal(attribute, mask)) for mask in masks if 0 < mask < attribute.full]


def _between(smallest: int, largest: int) -> Iterator[int]:
    free = extra = largest & ~smallest
    yield smallest
    for _ in range(MAX_CHOICES - 1):
        if extra:
            yield smallest | extra
            extra = (extra - 1) & free


def _additions(alternatives: Sequence[Literal], classes: frozenset[str]) -> list[Added]:
    """What a premise's antecedent may make of the rule's neutral alternatives, starting with nothing.

    A => B | C follows from A & ~C => B, in class I also if only a part of C is denied, and under Base
    alone from A & C => anything.
    """
    whole = [[each if classes == {"Base"} else ~each] for each in alternatives]
    parts = [
        [~Literal(each.attribute, mask) for mask in _between(0, each.mask) if mask] for each in alternatives
    ]
    choices = chain(_some_of(whole), _some_of(parts) if classes == {"Base", "I"} else ())
    everything = tuple((place, only) for place, (only,) in enumerate(whole))
    return [*dict.fromkeys([*islice(choices, MAX_CHOICES), everything])]


def _some_of(options: list[list[Literal]]) -> Iterator[Added]:
    for size in range(len(options) + 1):
        for places in combinations(range(len(options)), size):
            yield from product(*([(place, each) for each in options[place]] for place in places))
