"""Where conceivable rows lie in the four-fold tables of two rules."""

from collections.abc import Sequence
from functools import lru_cache

from fourfold.errors import StudyError
from fourfold.language.attributes import Attribute
from fourfold.language.syntax import Cedent, Rule

Place = str
"""The cells that a row may lie in: one, several where a gap leaves it open, none outside the condition."""
Move = tuple[Place, Place]
Row = dict[Attribute, int]
"""A category for each attribute, by position. A position past the named categories is a gap."""

PLACES = ("a", "b", "c", "d", "ab", "ac", "cd", "bd", "abcd")
"""The places within the condition, in the order of a rule's nine counts."""
MAX_STATES = 100_000
_CELLS = {"a": (True, True), "b": (True, False), "c": (False, True), "d": (False, False)}


def find_moves(premise: Rule, conclusion: Rule, gaps: bool) -> dict[Move, Row]:
    """Each pair of places that some row has in the two rules, with such a row."""
    tests = []
    for rule in premise, conclusion:
        tests += [(rule.condition, False), (rule.antecedent, False), (rule.succedent, False)]
        tests += [(rule.antecedent, True), (rule.succedent, True)] if gaps else []
    half = len(tests) // 2
    moves: dict[Move, Row] = {}
    for passed, row in _outcomes(tests, gaps).items():
        moves.setdefault((_place(*passed[:half]), _place(*passed[half:])), row)
    return moves


@lru_cache
def _place(selected: bool, antecedent: bool, succedent: bool, *possible: bool) -> Place:
    may_antecedent, may_succedent = possible or (antecedent, succedent)
    return "".join(
        cell
        for cell, (left, right) in _CELLS.items()
        if selected and left in (antecedent, may_antecedent) and right in (succedent, may_succedent)
    )


def _outcomes(tests: Sequence[tuple[Cedent, bool]], gaps: bool) -> dict[tuple[bool, ...], Row]:
    """Each combination of results that a row can have. A test is a cedent, and whether gaps satisfy it.

    Attributes are folded in one at a time. A state has a bit for each clause that is satisfied so far, and
    one for each test that has failed. Rows with the same state have the same future, so one is kept.
    """
    literals: dict[Attribute, list[tuple[int, int]]] = {}
    clauses_of, bit = [], 1 << len(tests)
    for cedent, lenient in tests:
        first = bit
        for clause in cedent.clauses:
            for literal in clause:
                gap = literal.attribute.full + 1 if lenient else 0
                literals.setdefault(literal.attribute, []).append((bit, literal.mask | gap))
            bit <<= 1
        clauses_of.append(bit - first)

    last = {clause: attribute for attribute, uses in literals.items() for clause, _ in uses}
    states: dict[int, tuple[int, ...]] = {0: ()}
    for attribute, uses in literals.items():
        closing = sum({clause for clause, _ in uses if last[clause] is attribute})
        choices = _choices(attribute.full << gaps | 1, uses)
        earlier, states = states, {}
        for state, row in earlier.items():
            for satisfied, category in choices.items():
                states.setdefault(_settle(state | satisfied, closing, clauses_of), (*row, category))
        if len(states) > MAX_STATES:
            raise StudyError("These rules have too many interlocking disjunctions to compare. Shorten them.")
    return {
        tuple(not state >> test & 1 for test in range(len(tests))): dict(zip(literals, row, strict=True))
        for state, row in states.items()
    }


def _choices(categories: int, uses: list[tuple[int, int]]) -> dict[int, int]:
    """The sets of clauses that one category can satisfy, each with the first category that does."""
    groups = {0: categories}
    for clause, mask in uses:
        earlier, groups = groups, {}
        for satisfied, group in earlier.items():
            for key, part in (satisfied | clause, group & mask), (satisfied, group & ~mask):
                if part:
                    groups[key] = groups.get(key, 0) | part
    firsts = sorted(((group & -group).bit_length() - 1, satisfied) for satisfied, group in groups.items())
    return {satisfied: category for category, satisfied in firsts}


def _settle(state: int, closing: int, clauses_of: list[int]) -> int:
    """Fail each test with a clause that can no longer be satisfied, and forget its other clauses."""
    if lost := closing & ~state:
        for test, clauses in enumerate(clauses_of):
            if lost & clauses:
                state |= clauses | 1 << test
    return state
