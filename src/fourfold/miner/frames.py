"""Stepping down to a child: its candidates, its rows, and shorter bit strings when that pays."""

import numpy as np

from fourfold.jit import Record, inline
from fourfold.matrix.bitstrings import words_for
from fourfold.miner.layout import Job, Plan, Space
from fourfold.miner.testing import extend_path
from fourfold.miner.words import WORD, address, count, lowest_bit, project, subtract, unite
from fourfold.rules.evaluation import popcount

# Projecting a word costs about as much as counting it this many times.
_PROJECTION_COST = 3
_SHORT = 4

_words_for = inline(words_for)


@inline
def push(plan: Plan, space: Space, depth: int, index: int, widens: bool, live: int) -> int:
    """Make the frame below `depth` from one of its candidates. Returns how many candidates it has."""
    frame, child = space.frames[depth], space.frames[depth + 1]
    candidates, passed_on = space.candidates[depth], space.candidates[depth + 1]
    literal = plan.literals[candidates[index].literal]
    part = plan.parts[literal.part]
    used = frame.used + 1 if literal.part == frame.part else 1
    closed = used == part.longest or (part.disjunctive and not widens)

    frame.beyond = max(frame.beyond, index)
    while frame.beyond < frame.size:
        if plan.literals[candidates[frame.beyond].literal].attribute != literal.attribute:
            break
        frame.beyond += 1
    size = 0
    for i in range(frame.beyond, frame.size):
        candidate = candidates[i]
        if not candidate.live & live:
            continue
        other = plan.literals[candidate.literal]
        if other.part == literal.part and (closed or 0 < other.group == literal.group):
            continue
        copy = passed_on[size]
        copy.literal, copy.live, copy.narrow, copy.widen = candidate.literal, candidate.live & live, 0, 0
        size += 1

    child.literal, child.widens = candidates[index].literal, widens
    child.part, child.used = literal.part, used
    child.certain = frame.certain and literal.true == literal.possible
    child.size, child.tested, child.next, child.end, child.beyond = size, 0, 0, 2 * size, 0
    return size


@inline
def _add_literal(
    plan: Plan, space: Space, parent: Record, start: int, stop: int, kept: int, focus: int, target: int
) -> int:
    for position in range(start, stop):
        unite(target, kept, focus, space.places[parent.level, plan.strings[position]], parent.words)
        kept = target
    return kept


@inline
def lay_out(plan: Plan, job: Job, space: Space, depth: int) -> int:
    """Work out a frame's rows from its parent's. Returns the number of words touched."""
    parent, frame = space.frames[depth - 1], space.frames[depth]
    literal = plan.literals[frame.literal]
    extend_path(space.paths[depth], space.paths[depth - 1], depth - 1, literal.code)
    frame.level, frame.front, frame.words, frame.free = parent.level, parent.front, parent.words, parent.free

    own, step = address(space.masks[depth]), WORD * frame.words
    true = possible = _add_literal(
        plan, space, parent, literal.start, literal.true, parent.kept_true, parent.focus_true, own
    )
    if not frame.certain:
        possible = _add_literal(
            plan,
            space,
            parent,
            literal.start,
            literal.possible,
            parent.kept_possible,
            parent.focus_possible,
            own + step,
        )

    if frame.widens:
        frame.kept_true, frame.kept_possible = true, possible
        frame.focus_true = frame.focus_possible = own + 2 * step
        subtract(frame.focus_true, parent.focus_true, true, frame.words)
        if not frame.certain:
            frame.focus_possible = own + 3 * step
            subtract(frame.focus_possible, parent.focus_possible, possible, frame.words)
        return int(parent.words)

    frame.kept_true = frame.kept_possible = address(space.zeros)
    frame.focus_true, frame.focus_possible = true, possible
    return int(parent.words * (1 + _shrink(plan, job, space, depth) if frame.words > _SHORT else 1))


@inline
def _note(space: Space, string: int, listed: int) -> int:
    if space.marks[string] == space.state[0].stamp:
        return listed
    space.marks[string] = space.state[0].stamp
    space.sources[0, listed] = string
    return listed + 1


@inline
def _shrink(plan: Plan, job: Job, space: Space, depth: int) -> int:
    """Project the strings that the branch needs onto its rows, if that pays. Returns how many it did."""
    frame, names, sources = space.frames[depth], space.sources[0], space.sources[1]
    space.state[0].stamp += 1
    masks = listed = 1 if frame.certain else 2
    live = counts = attributes = 0
    attribute = -1
    for i in range(frame.size):
        candidate = space.candidates[depth, i]
        if not candidate.live:
            continue
        literal, before = plan.literals[candidate.literal], listed
        for position in range(literal.start, literal.possible):
            listed = _note(space, plan.strings[position], listed)
        live |= candidate.live
        counts += (listed - before) * popcount(np.uint64(candidate.live))
        attributes += literal.attribute != attribute
        attribute = literal.attribute
    whole = listed
    while live:
        succedent = job.succedents[lowest_bit(live)]
        live &= live - 1
        listed = _note(space, succedent.possible, _note(space, succedent.true, listed))

    if depth + 1 < plan.longest:
        counts += counts * (attributes - 1) // 2 * (2 if depth + 2 < plan.longest else 1)
    cost = _PROJECTION_COST * listed
    if counts <= cost:
        return 0
    mask, back = frame.focus_possible, frame.focus_possible + WORD * frame.front
    front = _words_for(count(mask, mask, mask, frame.front))
    words = front + _words_for(count(back, back, back, frame.words - frame.front))
    stride = words + 1
    end = address(space.arena) + WORD * len(space.arena)
    if counts * (frame.words - words) <= cost * frame.words or frame.free + WORD * stride * listed > end:
        return 0

    sources[0], sources[masks - 1] = frame.focus_true, frame.focus_possible
    for i in range(masks, listed):
        sources[i] = space.places[frame.level, names[i]]
        space.places[depth, names[i]] = frame.free + WORD * stride * i
    project(sources[:listed], mask, 0, frame.front, frame.free, stride)
    if words > front:
        project(sources[:whole], mask, frame.front, frame.words, frame.free + WORD * front, stride)
    frame.focus_true, frame.focus_possible = frame.free, frame.free + WORD * stride * (masks - 1)
    frame.level, frame.front, frame.words = depth, front, words
    frame.free += WORD * stride * listed
    return cost
