"""Counting a frame's children. Each category is counted once, and literals are sums of categories."""

from fourfold.jit import Record, inline
from fourfold.logic.verdicts import Counts
from fourfold.miner.layout import BACK, FRONT, Job, Plan, Space
from fourfold.miner.words import WORD, count
from fourfold.rules.evaluation import POSSIBLE


@inline
def _in_column(job: Job, space: Space, frame: Record, column: int, mask: int, string: int) -> int:
    if column == BACK:
        skip = WORD * frame.front
        return count(mask + skip, string + skip, string + skip, frame.words - frame.front)
    other = string if column == FRONT else space.places[frame.level, job.first_column + column]
    return count(mask, string, other, frame.front)


@inline
def _total(job: Job, space: Space, frame: Record, column: int, mask: int, slot: int, since: int) -> int:
    """The rows of one of the frame's masks in a column."""
    total = space.totals[slot, column]
    if total.stamp < since:
        total.stamp, total.count = since, _in_column(job, space, frame, column, mask, mask)
    return int(total.count)


@inline
def tally(
    plan: Plan, job: Job, space: Space, frame: Record, literal: Record, plane: int, column: int, since: int
) -> int:
    """The rows of a column where the frame with this literal added is true, or possibly true.

    Remembered counts hold if stamped with the present attribute, or `since` the frame was taken up.
    """
    stamp = space.state[0].stamp
    focus = frame.focus_possible if plane == POSSIBLE else frame.focus_true
    rows = 0
    if frame.widens:
        kept = frame.kept_possible if plane == POSSIBLE else frame.kept_true
        rows = _total(job, space, frame, column, kept, 2 + plane, since)
    for position in range(literal.start, literal.possible if plane == POSSIBLE else literal.true):
        string = plan.strings[position]
        known = space.tallies[plane, string - literal.first, column]
        if known.stamp != stamp:
            others = space.sums[plane, column]
            if others.stamp != stamp:
                others.stamp, others.strings, others.count = stamp, 0, 0
            if others.strings == literal.siblings - 1:
                known.count = _total(job, space, frame, column, focus, plane, since) - others.count
            else:
                known.count = _in_column(job, space, frame, column, focus, space.places[frame.level, string])
            known.stamp = stamp
            others.strings += 1
            others.count += known.count
        rows += known.count
    return rows


@inline
def nine_counts(job: Job, succedent: Record, true: tuple[int, ...], possible: tuple[int, ...]) -> Counts:
    """From the antecedent's rows where the succedent is true, where it is possible, and in all."""
    f11, f1x, f10 = true[0], true[1] - true[0], true[2] - true[1]
    f01 = succedent.rows_true - possible[0]
    f0x = succedent.rows_possible - possible[1] - f01
    f00 = job.rows - possible[2] - f01 - f0x
    fx1 = possible[0] - f11
    return f11, f10, f01, f00, f1x, fx1, f0x, possible[2] - possible[1] - f10, possible[1] - true[1] - fx1
