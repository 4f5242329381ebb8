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


def _record(small: str, large: str = "") -> np.dtype[np.void]:
    """Small fields are unsigned, which spares each index the check for counting from the end."""
    fields = [(name, "i8") for name in large.split()] + [(name, "u4") for name in small.split()]
    return np.dtype(fields, align=True)


BATCH = 64
"""Succedents are searched together in batches, so that a set of them is one word."""

LITERAL = _record(
    "code attribute part group basic"  # code: its place in the study; group: its class, or 0
    " start true possible"  # its span of `Plan.strings`
    " first siblings"  # its attribute's first string, and how many that has in all
)
PART = _record("shortest longest disjunctive needed_after room_after")
"""Part 0 is an empty one that the root belongs to."""

SUCCEDENT = _record(
    "true possible"  # its strings
    " rows_true rows_possible"
    " floor"  # the least a with which a rule can be true
)

CANDIDATE = _record("literal", "live narrow widen")
"""The succedents that the literal may still serve, and those for which each child is worth a visit."""

FRAME = _record(
    "literal widens part used certain"  # used: literals in this part; certain: unknown on no row
    " size tested"  # its candidates, and how many have been tested
    " next end beyond"  # the children left, two per candidate; where the next attribute starts
    " level front words",  # at which depth its strings were projected, and their lengths
    "focus_true focus_possible kept_true kept_possible free",  # addresses; the arena is free from the last
)

STATE = _record("laid_out found longest", "depth stamp frame_stamp verified")
KNOWN = _record("", "stamp succedents")
"""The succedents for which a string has been counted. It lapses when the state's stamp moves on."""

REST = 2
"""A child is counted in three columns: where a succedent is TRUE, where it is POSSIBLE, and this one."""
FOCUS, KEPT, FIRST_STRING = range(3)
"""Counts are remembered for a frame's two masks, and for the strings of one attribute."""


class Plan(NamedTuple):
    """The relevant antecedents."""

    literals: Records
    parts: Records
    strings: NDArray[np.uint32]
    shortest: int
    longest: int


class Job(NamedTuple):
    """One condition with one batch of succedents.

    The rows where some succedent may hold form the *front* of each string, and a is counted on them alone.
    """

    succedents: Records
    uncertain: int
    """The succedents that are unknown on some row."""
    alone: bool
    """With a single succedent, REST is the rows behind the front. Otherwise it is all rows."""
    rows: int
    places: NDArray[np.int64]
    """The address of each of the plan's strings, then of the succedents', and last that of all rows."""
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
    known: Records
    tallies: NDArray[np.int32]
    sums: NDArray[np.int64]
    memo: Records


class Found(NamedTuple):
    """True rules."""

    antecedents: NDArray[np.int32]
    succedents: NDArray[np.int32]
    counts: NDArray[np.int32]
