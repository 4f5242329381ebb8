"""Pieces of a search, which can run anywhere, and the rules that they yield."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import Records

Key = tuple[int, ...]
"""A place in the depth-first order: the job, then the child taken at each depth."""


@dataclass(frozen=True, eq=False)
class Piece:
    """What is left of the frames of one job, if any, and then some whole jobs."""

    jobs: range
    key: Key = ()
    sequence: int = 0
    """How many chunks it has yielded so far."""
    frames: Records | None = None
    candidates: tuple[Records, ...] = ()

    @property
    def empty(self) -> bool:
        return not self.jobs and self.frames is None

    def remaining(self, longest: int) -> float:
        """A rough size, in jobs. Early children have more candidates, and so more descendants."""
        total, share = float(len(self.jobs)), 1.0
        for depth, frame in enumerate(() if self.frames is None else self.frames):
            steps = np.array([int(frame["next"]) - 1, frame["next"], frame["end"]])
            before, ahead, after = (1 - steps / max(2 * frame["size"], 1)) ** min(longest - depth, 4)
            total += share * (ahead - after)
            share *= before - ahead
        return total


@dataclass(frozen=True, eq=False)
class Chunk:
    """True rules that share a condition."""

    order: tuple[Key, int]
    antecedents: NDArray[np.signedinteger]
    succedents: NDArray[np.int32]
    condition: int
    counts: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.counts)

    def take(self, index: NDArray[np.intp] | slice) -> "Chunk":
        antecedents, succedents, counts = self.antecedents[index], self.succedents[index], self.counts[index]
        return replace(self, antecedents=antecedents, succedents=succedents, counts=counts)
