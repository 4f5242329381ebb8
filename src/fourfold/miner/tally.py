"""Counting a frame's children. Each category is counted once, and literals are sums of categories."""

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import Record, inline
from fourfold.miner.layout import FIRST_STRING, FOCUS, KEPT, REST, Job, Plan, Space
from fourfold.miner.words import WORD, count, lowest_bit
from fourfold.rules.evaluation import POSSIBLE, TRUE

# Below this many words, counting a string is quicker than deriving its count.
_DERIVE_FROM = 24


@inline
def _claim(known: Record, stamp: int, wanted: int) -> int:
    """Which of the wanted counts are missing. The caller must then supply them."""
    if known.stamp != stamp:
        known.stamp, known.succedents = stamp, 0
    missing: int = wanted & ~known.succedents
    known.succedents |= wanted
    return missing


@inline
def _count_into(
    counts: NDArray[np.int32],
    job: Job,
    space: Space,
    frame: Record,
    column: int,
    wanted: int,
    mask: int,
    string: int,
) -> None:
    if column == REST:
        if wanted:
            skip = frame.front if job.alone else 0
            other = string + WORD * skip
            counts[0] = count(mask + WORD * skip, other, other, frame.words - skip)
        return
    places, front = space.places[frame.level], frame.front
    while wanted:
        index = lowest_bit(wanted)
        wanted &= wanted - 1
        succedent = job.succedents[index]
        counts[index] = count(
            mask, string, places[succedent.true if column == TRUE else succedent.possible], front
        )


@inline
def tally(
    plan: Plan, job: Job, space: Space, frame: Record, literal: Record, plane: int, column: int, wanted: int
) -> int:
    """Set `space.sums[plane, column]` for the wanted succedents, and return those that reach their floor.

    The sums are the rows where the frame with this literal added is true, or possibly true.
    """
    state, counts, known = space.state[0], space.tallies[plane, column], space.known[plane, column]
    focus = frame.focus_possible if plane == POSSIBLE else frame.focus_true
    start, stop = literal.start, literal.possible if plane == POSSIBLE else literal.true
    offset = FIRST_STRING - literal.first
    for position in range(start, stop):
        string = plan.strings[position]
        slot = string + offset
        missing = _claim(known[slot], state.stamp, wanted)
        if missing and slot == FIRST_STRING + literal.siblings - 1 and frame.words >= _DERIVE_FROM:
            # An attribute's last string has the rows that the others leave.
            derived = missing
            for other in range(FIRST_STRING, slot):
                derived &= known[other].succedents if known[other].stamp == state.stamp else 0
            missing ^= derived
            totals = _claim(known[FOCUS], state.frame_stamp, derived)
            _count_into(counts[FOCUS], job, space, frame, column, totals, focus, focus)
            while derived:
                index = lowest_bit(derived)
                derived &= derived - 1
                counts[slot, index] = counts[FOCUS, index]
                for other in range(FIRST_STRING, slot):
                    counts[slot, index] -= counts[other, index]
        if missing:
            _count_into(
                counts[slot], job, space, frame, column, missing, focus, space.places[frame.level, string]
            )
    if frame.widens:
        kept = frame.kept_possible if plane == POSSIBLE else frame.kept_true
        missing = _claim(known[KEPT], state.frame_stamp, wanted)
        _count_into(counts[KEPT], job, space, frame, column, missing, kept, kept)

    reached, sums, widens = 0, space.sums[plane, column], frame.widens
    while wanted:
        index = lowest_bit(wanted)
        wanted &= wanted - 1
        rows = counts[KEPT, index] if widens else 0
        position = start
        while position < stop:
            rows += counts[np.uint32(plan.strings[position] + offset), index]
            position += 1
        sums[index] = rows
        reached |= (rows >= job.succedents[index].floor) << index
    return reached
