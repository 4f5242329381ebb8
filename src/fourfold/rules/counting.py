"""Counting given cedents and rules in a data matrix."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from fourfold.language.attributes import members
from fourfold.language.syntax import Literal
from fourfold.matrix.bitstrings import Words, count, ones
from fourfold.matrix.matrix import Matrix
from fourfold.rules.cedents import Cedents
from fourfold.rules.evaluation import POSSIBLE, TRUE, Coded, evaluate, weigh
from fourfold.threads import map_slices

_WORDS_PER_SLICE = 1 << 24
_last_spelt: WeakKeyDictionary[Matrix, tuple[Any, ...]] = WeakKeyDictionary()


def gap_string(matrix: Matrix, name: str) -> int | None:
    """The bit string of the rows where literals of this attribute are unknown, if there are any."""
    attribute = matrix.attributes[name]
    string = matrix.first[name] + len(attribute.categories)
    return string if matrix.frequencies[string] and not attribute.hidden else None


def spell(matrix: Matrix, literals: tuple[Literal, ...]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The `spans` and `strings` of `Coded`, without the categories that have no rows."""
    occurs = matrix.frequencies.tolist()
    gaps = {name: gap_string(matrix, name) for name in {literal.attribute.name for literal in literals}}
    spans: list[int] = []
    strings: list[int] = []
    for literal in literals:
        name, start = literal.attribute.name, len(strings)
        first = matrix.first[name]
        strings += [first + i for i in members(literal.mask) if occurs[first + i]]
        true = len(strings)
        if (gap := gaps[name]) is not None:
            strings.append(gap)
        spans += start, true, len(strings)
    return np.array(spans, np.int64).reshape(-1, 3), np.array(strings, np.int64)


def code(matrix: Matrix, cedents: Cedents) -> Coded:
    # Subsets of one collection share their literals, which may be many and are counted again and again.
    literals, *spelt = _last_spelt.get(matrix, (None,))
    if literals is not cedents.literals:
        spelt = [*spell(matrix, cedents.literals)]
        _last_spelt[matrix] = (cedents.literals, *spelt)
    return Coded(np.array(cedents.codes, np.int32, order="C"), np.array(cedents.clauses, np.int32), *spelt)


def rows_of(bits: Words, cedents: Coded, plane: int, within: Words) -> Words:
    rows = np.empty((len(cedents.codes), len(within)), np.uint64)
    evaluate(bits, cedents, plane, within, np.empty_like(within), rows)
    return rows


def _weigh(matrix: Matrix, cedents: Coded, plane: int, within: Words, columns: Words) -> NDArray[np.int64]:
    counts = np.empty((len(cedents.codes), len(columns)), np.int64)

    def weigh_slice(part: slice) -> None:
        scratch = np.empty((2, len(within)), np.uint64)
        weigh(matrix.bits, cedents.take(part), plane, within, columns, scratch, counts[part])

    map_slices(weigh_slice, len(counts), max(1, _WORDS_PER_SLICE // (len(within) * (len(columns) + 4))))
    return counts


def weigh_cedents(matrix: Matrix, cedents: Cedents, columns: Words) -> NDArray[np.int64]:
    """For each cedent, the rows where it is true within each of the given bit strings."""
    return _weigh(matrix, code(matrix, cedents), TRUE, ones(matrix.rows), np.ascontiguousarray(columns))


def count_rules(
    matrix: Matrix, antecedents: Cedents, succedents: Cedents, conditions: Cedents
) -> NDArray[np.int32]:
    """The nine counts of each rule: a, b, c, d, f1x, fx1, f0x, fx0, fxx."""
    coded, everything = code(matrix, antecedents), ones(matrix.rows)
    (succedents, succedent_of), (conditions, condition_of) = succedents.distinct(), conditions.distinct()
    coded_succedents, coded_conditions = code(matrix, succedents), code(matrix, conditions)
    pairs = condition_of.astype(np.int64) * len(succedents) + succedent_of
    order = np.argsort(pairs, kind="stable")
    counts = np.empty((len(order), 9), np.int32)
    for rules in np.split(order, np.flatnonzero(np.diff(pairs[order])) + 1) if len(order) else []:
        (within,) = rows_of(matrix.bits, coded_conditions.take(condition_of[rules[:1]]), TRUE, everything)
        succedent = coded_succedents.take(succedent_of[rules[:1]])
        (true,), (possible,) = (rows_of(matrix.bits, succedent, plane, within) for plane in (TRUE, POSSIBLE))
        columns = np.stack([true, within & ~possible, possible & ~true])
        some = coded.take(rules)
        yes, maybe = (_weigh(matrix, some, plane, within, columns) for plane in (TRUE, POSSIBLE))
        no, unknown = count(columns) - maybe, maybe - yes
        counts[rules[:, None], [0, 1, 4, 2, 3, 6, 5, 7, 8]] = np.hstack([yes, no, unknown])
    return counts
