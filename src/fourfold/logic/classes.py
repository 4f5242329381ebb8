"""For each class of quantifiers, the moves of rows between cells that keep a true rule true."""

from collections.abc import Set
from functools import cache
from itertools import product

from fourfold.logic.moves import PLACES, Move
from fourfold.study.model import Missing

Mask = dict[str, str]


def _masks(*masks: str) -> list[Mask]:
    return [dict(zip("abcdx", mask.replace("*", "abcdx").split(), strict=True)) for mask in masks]


# Where rows of a, b, c and d may go, and of x: the rows that are deleted for their gaps.
# One mask must allow all the moves. Two masks together would allow too much.
MASKS = {
    "Base": _masks("a * * * *"),
    "Ceil": _masks("* bcdx bcdx bcdx bcdx"),
    "I": _masks("a * acdx acdx acdx"),
    "D": _masks("a * * adx adx"),
    "E": _masks("a * * ad adx"),
    "F": _masks("a abd acd d x", "a acd abd d x", "a abd abd d x", "a acd acd d x"),
    "BA": _masks("a b c bcd x", "a c b bcd x"),
}

# The cells that cannot be empty in a true rule. Every quantifier includes Base, which needs a.
NEEDS = {name: {"a"} for name in MASKS} | {"F": {"a", "d"}, "BA": {"a", "b", "c"}}

# Outside average holds by being above average or by being below it.
_BRANCHES = {name: [name] for name in MASKS} | {"OA": ["F", "BA"]}


def is_sound(moves: Set[Move], classes: Set[str], missing: Missing = "ignore") -> bool:
    """Whether these moves keep a rule true under every quantifier of these classes."""
    if lacking(moves, classes, missing):
        return True
    return not obstacles(moves, classes, missing) and same_condition(moves)


def same_condition(moves: Set[Move]) -> bool:
    return all(bool(place) == bool(goal) for place, goal in moves)


def lacking(moves: Set[Move], classes: Set[str], missing: Missing) -> set[str]:
    """The cells whose lack of any row keeps the premise from ever being true, if that is so."""
    filled = _filled(moves, missing)
    for name in ["Base", *sorted(classes)]:
        empty = [NEEDS[branch] - filled for branch in _BRANCHES[name]]
        if all(empty):
            return set.union(*empty)
    return set()


def obstacles(moves: Set[Move], classes: Set[str], missing: Missing) -> set[Move]:
    """The moves that some class forbids, under whichever of its masks forbids the fewest."""
    filled = _filled(moves, missing)
    branches = [
        branch for name in {"Base", *classes} for branch in _BRANCHES[name] if NEEDS[branch] <= filled
    ]
    fewest = [min((each & moves for each in _forbidden(branch, missing)), key=len) for branch in branches]
    return set().union(*fewest)


def _filled(moves: Set[Move], missing: Missing) -> set[str]:
    """The cells that can hold a row. Only an optimist counts on a row that a gap leaves undecided."""
    places = {place for place, _ in moves}
    return set("".join(places)) if missing == "optimistic" else places


@cache
def _forbidden(name: str, missing: Missing) -> list[set[Move]]:
    return [{m for m in product(PLACES, PLACES) if not _allows(mask, m, missing)} for mask in MASKS[name]]


def _allows(mask: Mask, move: Move, missing: Missing) -> bool:
    place, goal = move
    if missing == "secured":  # Any filling of the conclusion is as good as some filling of the premise.
        return all(any(end in mask[start] for start in place) for end in goal)
    if missing == "optimistic":  # Any filling of the premise leads to some filling of the conclusion.
        return all(any(end in mask[start] for end in goal) for start in place)
    start, end = (cells if len(cells) == 1 else "x" for cells in move)
    return end in mask[start]
