"""Testing the rules that one more literal makes, and deciding which branches can still bear any."""

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import Record, Records, inline, kernel
from fourfold.logic.verdicts import OPTIMISTIC, Counts, first_unmet, is_true
from fourfold.miner.layout import REST, Found, Job, Plan, Space, Tests
from fourfold.miner.tally import tally
from fourfold.miner.words import lowest_bit
from fourfold.rules.evaluation import POSSIBLE, TRUE, popcount


@inline
def extend_path(target: NDArray[np.int32], path: NDArray[np.int32], length: int, code: int) -> None:
    """Paths list their literals in the study's order, whatever order the search takes them in."""
    for i in range(length):
        target[i] = min(path[i], code)
        code = max(path[i], code)
    target[length] = code


@inline
def _record(space: Space, found: Found, depth: int, code: int, succedent: int, counts: Counts) -> None:
    state = space.state[0]
    row = found.antecedents[state.found]
    extend_path(row, space.paths[depth], depth, code)
    for i in range(depth + 1, len(row)):
        row[i] = -1
    found.succedents[state.found] = succedent
    cells = found.counts[state.found]
    cells[0], cells[1], cells[2], cells[3] = counts[:4]
    if len(cells) > 4:
        cells[4], cells[5], cells[6], cells[7], cells[8] = counts[4:]
    state.found += 1
    state.longest = max(state.longest, depth + 1)


@inline
def _may_follow(plan: Plan, frame: Record, literal: Record) -> bool:
    if literal.part == frame.part:
        return True
    last, new = plan.parts[frame.part], plan.parts[literal.part]
    skips_nothing = frame.used >= last.shortest and last.needed_after == new.shortest + new.needed_after
    return bool(skips_nothing and literal.basic and not frame.widens)


@inline
def _rows_of(job: Job, space: Space, plane: int, index: int) -> tuple[int, int, int]:
    """The antecedent's rows where a succedent is true, where it is possible, and in all."""
    true = space.sums[plane, TRUE, index]
    possible = space.sums[plane, POSSIBLE, index] if job.uncertain >> index & 1 else true
    return true, possible, space.sums[plane, REST, 0] + (possible if job.alone else 0)


@inline
def _nine_counts(job: Job, space: Space, certain: bool, index: int) -> Counts:
    true, possible = (
        _rows_of(job, space, TRUE, index),
        _rows_of(job, space, TRUE if certain else POSSIBLE, index),
    )
    f11, f1x, f10 = true[0], true[1] - true[0], true[2] - true[1]
    f01 = job.succedents[index].rows_true - possible[0]
    f0x = job.succedents[index].rows_possible - possible[1] - f01
    f00 = job.rows - possible[2] - f01 - f0x
    fx1 = possible[0] - f11
    return f11, f10, f01, f00, f1x, fx1, f0x, possible[2] - possible[1] - f10, possible[1] - true[1] - fx1


@inline
def try_candidate(
    plan: Plan, job: Job, tests: Tests, space: Space, found: Found, depth: int, candidate: Record
) -> None:
    frame, literal = space.frames[depth], plan.literals[candidate.literal]
    part = plan.parts[literal.part]
    used = frame.used + 1 if literal.part == frame.part else 1
    needed = max(part.shortest - used, 0) + part.needed_after
    if depth + 1 + needed > plan.longest or not _may_follow(plan, frame, literal):
        return
    complete = needed == 0 and depth + 1 >= plan.shortest
    part_has_room = depth + 1 < plan.longest and used < part.longest
    may_move_on = depth + 1 < plan.longest and used >= part.shortest and part.room_after > 0
    may_widen = part_has_room and part.disjunctive != 0
    certain = frame.certain != 0 and literal.true == literal.possible

    # Base comes first, and everything else is counted only for the succedents that pass it.
    generous, live = tests.treatment == OPTIMISTIC, candidate.live
    plane = POSSIBLE if generous and not certain else TRUE
    supported = tally(plan, job, space, frame, literal, plane, POSSIBLE if generous else TRUE, live)
    space.state[0].verified += popcount(np.uint64(live)) * complete
    if not part.disjunctive:
        candidate.live = supported
    if may_move_on or (part_has_room and not part.disjunctive):
        candidate.narrow = supported
    verified = supported if complete else 0
    wanted = live if may_widen else verified
    if not wanted:
        return
    for plane in range(1 if certain else 2):
        for column in range(TRUE if generous or plane == POSSIBLE else POSSIBLE, REST + 1):
            if needs := 1 if column == REST else wanted if column == TRUE else wanted & job.uncertain:
                tally(plan, job, space, frame, literal, plane, column, needs)

    while wanted:
        index = lowest_bit(wanted)
        wanted &= wanted - 1
        counts = _nine_counts(job, space, certain, index)
        a, b, c, d = counts[:4]
        if (
            verified >> index & 1
            and is_true(tests.criteria, tests.treatment, counts, space.memo)
            and first_unmet(tests.bar, a, b, c, d, space.memo) < 0
        ):
            _record(space, found, depth, literal.code, index, counts)
        if may_widen and (part.room_after > 0 or _could_hold(job, tests, space, index, b)):
            candidate.widen |= 1 << index


@inline
def _could_hold(job: Job, tests: Tests, space: Space, index: int, b: int) -> bool:
    """Widening can at best take in all rows of the succedent, while b only grows."""
    succedent = job.succedents[index]
    a = succedent.rows_possible if tests.treatment == OPTIMISTIC else succedent.rows_true
    return first_unmet(tests.bounds, a, b, 0, job.rows - succedent.rows_possible - b, space.memo) < 0


@kernel
def set_floors(succedents: Records, rows: int, bounds: Records, generous: bool, memo: Records) -> None:
    """Find for each succedent the least a at which a rule without counterexamples would be true."""
    for index in range(len(succedents)):
        succedent = succedents[index]
        k = succedent.rows_possible if generous else succedent.rows_true
        least, most = 1, k + 1
        while least < most:
            a = (least + most) // 2
            if first_unmet(bounds, a, 0, k - a, rows - succedent.rows_possible, memo) < 0:
                most = a
            else:
                least = a + 1
        succedent.floor = least
