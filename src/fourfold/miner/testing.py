"""Testing the rules that one more literal makes, and deciding which branches can still bear any."""

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import Record, Records, inline, kernel
from fourfold.logic.verdicts import OPTIMISTIC, Counts, first_unmet, is_true
from fourfold.miner.layout import BACK, FRONT, Found, Job, Plan, Space, Tests
from fourfold.miner.tally import nine_counts, tally
from fourfold.rules.evaluation import POSSIBLE, TRUE, popcount


@inline
def lowest_bit(bits: int) -> int:
    return int(popcount(np.uint64((bits & -bits) - 1)))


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
def try_candidate(
    plan: Plan, job: Job, tests: Tests, space: Space, found: Found, depth: int, candidate: Record, since: int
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
    certain = frame.certain and literal.true == literal.possible
    generous = tests.treatment == OPTIMISTIC
    plane = POSSIBLE if generous and not certain else TRUE

    supported, hopeful, all_true, all_possible = 0, 0, -1, -1
    live = candidate.live
    while live:
        index, bit = lowest_bit(live), live & -live
        live ^= bit
        succedent = job.succedents[index]
        column = succedent.possible if generous else succedent.true
        a = tally(plan, job, space, frame, literal, plane, column, since)
        if a >= succedent.floor:
            supported |= bit
        verify = complete and a >= succedent.floor
        if not (verify or may_widen):
            continue

        if all_true < 0:
            all_true = all_possible = _all_rows(plan, job, space, frame, literal, TRUE, since)
            if not certain:
                all_possible = _all_rows(plan, job, space, frame, literal, POSSIBLE, since)
        true, possible = (a, a, all_true), (a, a, all_possible)
        if not certain or succedent.true != succedent.possible:
            true = possible = _by_succedent(
                plan, job, space, frame, literal, TRUE, succedent, all_true, since
            )
            if not certain:
                possible = _by_succedent(
                    plan, job, space, frame, literal, POSSIBLE, succedent, all_possible, since
                )
        counts = nine_counts(job, succedent, true, possible)
        f11, f10, f01, f00 = counts[:4]

        if (
            verify
            and first_unmet(tests.bar, f11, f10, f01, f00, space.memo) < 0
            and is_true(tests.criteria, tests.treatment, counts, space.memo)
        ):
            _record(space, found, depth, literal.code, index, counts)
        if may_widen:
            # Widening can at best take in all of the succedent, and b only grows unless a part follows.
            most = succedent.rows_possible if generous else succedent.rows_true
            d = job.rows - succedent.rows_possible - f10
            if part.room_after > 0 or first_unmet(tests.bounds, most, f10, 0, d, space.memo) < 0:
                hopeful |= bit

    if complete:
        space.state[0].verified += popcount(np.uint64(candidate.live))
    if not part.disjunctive:
        candidate.live = supported
    candidate.narrow = supported if may_move_on or (part_has_room and not part.disjunctive) else 0
    candidate.widen = hopeful


@inline
def _all_rows(
    plan: Plan, job: Job, space: Space, frame: Record, literal: Record, plane: int, since: int
) -> int:
    rows = 0
    for column in range(FRONT, BACK + (frame.front < frame.words)):
        rows += tally(plan, job, space, frame, literal, plane, column, since)
    return rows


@inline
def _by_succedent(
    plan: Plan,
    job: Job,
    space: Space,
    frame: Record,
    literal: Record,
    plane: int,
    succedent: Record,
    in_all: int,
    since: int,
) -> tuple[int, int, int]:
    true = possible = tally(plan, job, space, frame, literal, plane, succedent.true, since)
    if succedent.possible != succedent.true:
        possible = tally(plan, job, space, frame, literal, plane, succedent.possible, since)
    return true, possible, in_all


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
