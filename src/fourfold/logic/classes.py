"""For each class of quantifiers, the moves of rows between cells that keep a true rule true."""

from collections.abc import Collection, Set
from functools import lru_cache

from fourfold.logic.moves import Move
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

# The cells that cannot be empty in a true rule.
NEEDS = {"Base": "a", "Ceil": "", "I": "a", "D": "a", "E": "a", "F": "ad", "BA": "abc"}


def branches(name: str) -> tuple[str, ...]:
    """Outside average holds by being above average or by being below it."""
    return ("F", "BA") if name == "OA" else (name,)


@lru_cache(maxsize=4096)
def is_sound(moves: frozenset[Move], classes: frozenset[str], missing: Missing = "ignore") -> bool:
    """Whether these moves keep a rule true under every quantifier of these classes."""
    if lacking(moves, classes):
        return True
    return all(bool(place) == bool(goal) for place, goal in moves) and not obstacles(moves, classes, missing)


def lacking(moves: Collection[Move], classes: Set[str]) -> str:
    """The cells whose lack of any row keeps the premise from ever being true, if that is so."""
    for name in sorted({"Base", *classes}):
        empty = [_empty_cells(moves, branch) for branch in branches(name)]
        if all(empty):
            return "".join(sorted(set().union(*empty)))
    return ""


def obstacles(moves: Collection[Move], classes: Set[str], missing: Missing) -> list[Move]:
    """The moves that some class forbids, under whichever of its masks forbids the fewest."""
    forbidden: set[Move] = set()
    for name in {"Base", *classes}:
        for branch in branches(name):
            if not _empty_cells(moves, branch):
                failures = ([m for m in moves if not _allows(mask, m, missing)] for mask in MASKS[branch])
                forbidden.update(min(failures, key=len))
    return sorted(forbidden, key=lambda move: (len(move[0] + move[1]), move))


def _empty_cells(moves: Collection[Move], name: str) -> set[str]:
    return set(NEEDS[name]).difference(*(place for place, _ in moves))


def _allows(mask: Mask, move: Move, missing: Missing) -> bool:
    place, goal = move
    if not place or not goal:
        return True
    if missing == "secured":  # Any filling of the conclusion is as good as some filling of the premise.
        return all(any(end in mask[start] for start in place) for end in goal)
    if missing == "optimistic":  # Any filling of the premise leads to some filling of the conclusion.
        return all(any(end in mask[start] for end in goal) for start in place)
    start, end = (cells if len(cells) == 1 else "x" for cells in move)
    return end in mask[start]
