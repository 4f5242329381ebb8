"""The atomic and agreed consequences from which the rules of one shape would follow."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, islice, product

from fourfold.knowledge.items import Item
from fourfold.knowledge.rectangles import Side, implies, widest
from fourfold.knowledge.shapes import Added, Pattern, Shape, stand_in
from fourfold.knowledge.sketches import entails_alike
from fourfold.language.syntax import Cedent, Literal, Rule

MAX_CHOICES = 32
"""How many subsets are tried where a premise may take any of many. The widest always is."""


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
    core, base_alone = shape.antecedent & shape.succedent, classes == {"Base"}
    cause_shrinks, effect_shrinks = shrinking(classes)
    # A smaller set can be the only true one just where the item has thresholds of its own.
    subsets = item.written.quantifier is not None
    candidates = [
        (cause, effect)
        for rectangle in item.rectangles(shape.below)
        for cause in _readings(rectangle.cause, core, cause_shrinks, base_alone, subsets)
        for effect in _readings(rectangle.effect, core, effect_shrinks, base_alone, subsets)
    ]
    bare = [Pattern(*sides) for sides in dict.fromkeys(candidates)]
    if shape.alternatives and base_alone:  # A & C => anything entails A => B | C.
        tried = _adding(bare, _additions(shape.alternatives, denying=False))
        return [pattern for pattern in tried if _entails(pattern, shape, classes)]
    sound = [pattern for pattern in bare if _entails(pattern, shape, classes)]
    if shape.alternatives and classes == {"Base", "I"} and sound:  # A & ~C => B entails A => B | C.
        # If denying every alternative is as sound as denying none, so is all that lies between.
        every = tuple(enumerate(~each for each in shape.alternatives))
        deniable = [pattern for pattern in sound if _entails(pattern._replace(added=every), shape, classes)]
        return sound + _adding(deniable, _additions(shape.alternatives, denying=True)[1:])
    return sound


def shrinking(classes: frozenset[str]) -> tuple[bool, bool]:
    """Whether a premise's cause, and its effect, may be narrower than the rule's."""
    return classes == {"Base"}, classes <= {"Base", "I"}


def may_stand_for(sides: Sequence[Side], may_shrink: bool) -> Callable[[Literal], bool]:
    """A quick test that a rule's literal must pass for any of these sides to give it a premise.

    The sides are zones of its attribute, or else a literal of that and its negation.
    """
    zones = [side.mask for side in sides if isinstance(side, Literal)]
    if zones:
        return lambda each: any(each.mask & zone if may_shrink else not each.mask & ~zone for zone in zones)
    first, second = (literal.mask for side in sides for literal in widest(side))
    return lambda each: not first & ~each.mask or not second & ~each.mask


def is_touched(shape: Shape, item: Item, moved: Item, classes: frozenset[str]) -> bool:
    """Whether moving an item's zones could change the form or the premises of these rules."""
    if classes == {"Base"}:
        return True
    return any(
        literal.mask & (old.mask ^ new.mask) or not (~literal).mask & ~(old.mask | new.mask)
        for old, new in zip(item.zones.values(), moved.zones.values(), strict=True)
        if old.mask != new.mask
        for literal in chain(shape.antecedent, shape.succedent)
        if literal.attribute.name == old.attribute.name
    )


def _adding(patterns: list[Pattern], additions: list[Added]) -> list[Pattern]:
    return [Pattern(cause, effect, added) for added in additions for cause, effect, _ in patterns]


def _entails(pattern: Pattern, shape: Shape, classes: frozenset[str]) -> bool:
    cause = pattern.cause & Cedent.of(*(literal for _, literal in pattern.added))
    if not implies(cause & pattern.effect, shape.antecedent & shape.succedent):
        return False  # Deduction would say so too, but this is much quicker.
    left = Cedent.of(*[stand_in("antecedent")] * shape.more_antecedent)
    right = Cedent.of(*[stand_in("succedent")] * shape.more_succedent)
    premise = Rule(cause & left & right, pattern.effect)
    return entails_alike(premise, Rule(shape.antecedent & left, shape.succedent & right), classes)


def _readings(side: Side, core: Cedent, may_shrink: bool, may_vanish: bool, subsets: bool) -> list[Cedent]:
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
    if may_vanish and all(len(clause) > 1 for _, clause in uses):
        masks += _between(0, zone) if subsets or zone == attribute.full else [zone]
    return [Cedent.of(Literal(attribute, mask)) for mask in masks if 0 < mask < attribute.full]


def _between(smallest: int, largest: int) -> Iterator[int]:
    free = extra = largest & ~smallest
    yield smallest
    for _ in range(MAX_CHOICES - 1):
        if extra:
            yield smallest | extra
            extra = (extra - 1) & free


@lru_cache
def _additions(alternatives: tuple[Literal, ...], denying: bool) -> list[Added]:
    """Nothing, then some of the alternatives or their denials, and then denials of parts of them."""
    whole = [~each if denying else each for each in alternatives]
    parts = [
        [~Literal(each.attribute, mask) for mask in _between(0, each.mask) if mask] for each in alternatives
    ]
    choices = chain(_some_of([[each] for each in whole]), _some_of(parts) if denying else ())
    return [*dict.fromkeys([*islice(choices, MAX_CHOICES), tuple(enumerate(whole))])]


def _some_of(options: list[list[Literal]]) -> Iterator[Added]:
    for size in range(len(options) + 1):
        for places in combinations(range(len(options)), size):
            yield from product(*([(place, each) for each in options[place]] for place in places))
