"""The arrays that the search kernel works on.

The search is a depth-first walk over antecedents. A *frame* is an antecedent so far, with the
*candidates* that may come next. A frame either narrows its rows by "and", or widens its last
disjunction by "or". In both cases a child is true on `kept | focus & literal`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import Records
from fourfold.matrix.bitstrings import Words


def _record(names: str, kind: str = "i8") -> np.dtype[np.void]:
    return np.dtype([(name, kind) for name in names.split()])


BATCH = 64
"""Succedents are searched together in batches, so that a set of them is one word."""

LITERAL = _record(
    "code attribute part group basic"  # code: its place in the study; group: its class, or -1
    " start true possible"  # its span of `Plan.strings`
    " first siblings",  # its attribute's first string, and how many that has in all
    "i4",
)
PART = _record("shortest longest disjunctive needed_after room_after")
"""Part 0 is an empty one that the root belongs to."""

SUCCEDENT = _record(
    "true possible"  # its columns
    " rows_true rows_possible"
    " floor"  # the least a with which a rule can be true
)

FRONT, BACK = range(2)
"""The rows where some succedent of the batch may hold come first, so that a is counted on them alone.

A *column* is a set of rows to count within: the front, the back, or a succedent's bit string.
"""

CANDIDATE = np.dtype([("literal", "i8"), ("live", "i8"), ("narrow", "i8"), ("widen", "i8")])
"""The succedents that the literal may still serve, and those for which each child is worth a visit."""

FRAME = _record(
    "literal widens part used certain"  # used: literals in this part; certain: unknown on no row
    " size tested"  # its candidates, and how many have been tested
    " next end beyond"  # the children left to visit, two per candidate; the next attribute's first candidate
    " level front words free"  # whose strings it uses, their lengths, and the next free address
    " focus_true focus_possible kept_true kept_possible"
)

STATE = _record("depth laid_out stamp found longest verified")
TALLY = _record("stamp count")
SUM = _record("stamp strings count")


class Plan(NamedTuple):
    """The relevant antecedents."""

    literals: Records
    parts: Records
    strings: NDArray[np.int64]
    shortest: int
    longest: int


class Job(NamedTuple):
    """One condition with one batch of succedents."""

    succedents: Records
    rows: int
    places: NDArray[np.int64]
    """The address of each of the plan's strings, then of each column. Column FRONT holds all rows."""
    first_column: int
    front: int
    words: int


class Tests(NamedTuple):
    criteria: Records
    treatment: int
    bar: Records
    """What a rule must reach to be among the best k so far."""
    bounds: Records
    """Criteria that fail for a whole branch if they fail for the best table that it could give."""


class Space(NamedTuple):
    """One worker's memory. Most arrays have a row for each depth."""

    state: Records
    frames: Records
    candidates: Records
    paths: NDArray[np.int32]
    places: NDArray[np.int64]
    masks: Words
    zeros: Words
    arena: Words
    sources: NDArray[np.int64]
    marks: NDArray[np.int64]
    tallies: Records
    sums: Records
    totals: Records
    memo: Records


class Found(NamedTuple):
    """True rules."""

    antecedents: NDArray[np.int32]
    succedents: NDArray[np.int32]
    counts: NDArray[np.int32]
