"""The search loop. It can stop after any literal and go on later, on this worker or another."""

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import kernel
from fourfold.matrix.bitstrings import Words
from fourfold.miner.frames import lay_out, push
from fourfold.miner.layout import BATCH, Found, Job, Plan, Space, Tests
from fourfold.miner.testing import try_candidate
from fourfold.miner.words import address, project
from fourfold.rules.evaluation import popcount

# What a step costs before it has touched a word, in words.
_OVERHEAD = 32


@kernel
def advance(plan: Plan, job: Job, tests: Tests, space: Space, found: Found, budget: int) -> None:
    """Search until about `budget` words are touched, `found` is full, or the depth falls to -1."""
    state = space.state[0]
    while state.depth >= 0 and budget > 0:
        depth = state.depth
        frame = space.frames[depth]
        if state.laid_out < depth:
            state.laid_out += 1
            # Moving a piece loses its layout, so some budget must remain for work that lasts.
            budget = max(budget - lay_out(plan, job, space, state.laid_out), 1)

        elif frame.tested < frame.size:
            state.frame_stamp, attribute = state.stamp + 1, -1
            while frame.tested < frame.size and budget > 0:
                if state.found + BATCH > len(found.counts):
                    return
                candidate = space.candidates[depth, frame.tested]
                if plan.literals[candidate.literal].attribute != attribute:
                    attribute = plan.literals[candidate.literal].attribute
                    state.stamp += 1
                budget -= popcount(np.uint64(candidate.live)) * (frame.words + _OVERHEAD)
                try_candidate(plan, job, tests, space, found, depth, candidate)
                frame.tested += 1

        else:
            state.depth -= 1
            while frame.next < frame.end:
                index, widens = frame.next >> 1, frame.next & 1 == 1
                frame.next += 1
                candidate = space.candidates[depth, index]
                live = candidate.widen if widens else candidate.narrow
                if live and push(plan, space, depth, index, widens, live):
                    state.depth, state.laid_out = depth + 1, depth
                    break


@kernel
def gather(sources: NDArray[np.int64], rows: Words, target: int, stride: int) -> None:
    """Copy the strings at `sources` to the address `target`, keeping only these rows."""
    project(sources, address(rows), 0, len(rows), target, stride)
