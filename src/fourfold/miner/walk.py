"""One worker's progress through pieces of a search."""

import numpy as np

from fourfold.jit import Records
from fourfold.logic import criteria
from fourfold.logic.verdicts import OPTIMISTIC
from fourfold.miner import layout
from fourfold.miner.jobs import Search
from fourfold.miner.kernel import advance
from fourfold.miner.layout import Found, Space, Tests
from fourfold.miner.pieces import Chunk, Key, Piece
from fourfold.miner.testing import set_floors
from fourfold.rules.cedents import code_type

# Budgets start small, so that a short search is shared out early, and end at a few milliseconds.
_FIRST_BUDGET, _FULL_BUDGET = 1 << 18, 1 << 23
_ARENA_WORDS = 1 << 25
_FOUND_CELLS = 1 << 17
_PADDED = 10


class Walk:
    def __init__(self, search: Search) -> None:
        self.search = search
        self.verified = 0
        self._space = _allocate(search)
        self._state = self._space.state[0]
        self._tests: Tests | None = None
        width = max(search.plan.longest, 1)
        capacity = _FOUND_CELLS // width + layout.BATCH
        self._found = Found(
            *(np.empty((capacity, *shape), np.int32) for shape in [(width,), (), (search.cells,)])
        )
        self.begin(Piece(range(0)))

    def begin(self, piece: Piece) -> None:
        self._jobs, self._budget = piece.jobs, _FIRST_BUDGET
        self._state["depth"] = -1
        if piece.frames is not None:
            self._space.frames[: len(piece.frames)] = piece.frames
            self._take_up(piece.key, piece.sequence, piece.candidates)

    @property
    def done(self) -> bool:
        return bool(self._state["depth"] < 0) and not self._jobs

    def advance(self, bar: Records) -> Chunk:
        """Search for a moment. Rules that miss the `bar` are not wanted."""
        if self._state["depth"] < 0:
            self._start_job()
            if self.search.plan.shortest == 0:
                return self._without_antecedent()
        if self._tests is None or self._tests.bar is not bar:
            self._tests = self._tighten(bar)
        state, found = self._state, self._found
        state["found"] = state["longest"] = state["verified"] = 0
        advance(self.search.plan, self._job, self._tests, self._space, found, self._budget)
        self._budget = min(2 * self._budget, _FULL_BUDGET)
        self.verified += int(state["verified"])
        rules = int(state["found"])
        # Whole rows copy fastest, so padding is cut off only where there could be much of it.
        width = _PADDED if self.search.plan.longest <= _PADDED else state["longest"]
        return self._chunk(
            Found(found.antecedents[:rules, :width], found.succedents[:rules], found.counts[:rules])
        )

    def rest(self) -> Piece:
        """All that is left to do."""
        if self._state["depth"] < 0:
            return Piece(self._jobs)
        return Piece(self._jobs, self._key, self._sequence, *self._stack(self._state["depth"]))

    def outline(self) -> Piece:
        """Enough of `rest` to tell its size, with nothing copied."""
        depth = int(self._state["depth"])
        return Piece(self._jobs, frames=self._space.frames[: depth + 1] if depth >= 0 else None)

    def split(self) -> Piece | None:
        """Give up the later part of what is left, if it can be divided."""
        top = int(self._state["depth"])
        if len(self._jobs) > (top < 0):
            half = len(self._jobs) // 2
            self._jobs, given = self._jobs[:half], self._jobs[half:]
            return Piece(given)
        for depth, frame in enumerate(self._space.frames[: top + 1]):
            candidates = self._space.candidates[depth, : frame["size"]]
            worthwhile = np.flatnonzero(np.column_stack([candidates["narrow"], candidates["widen"]]))
            children = worthwhile[(frame["next"] <= worthwhile) & (worthwhile < frame["end"])]
            own = 1 if depth == top else 0  # The deepest frame keeps a child, so that this walk has work.
            if frame["tested"] == frame["size"] and len(children) > own:
                cut = int(children[max(len(children) // 3, own)])
                frames, lists = self._stack(depth)
                frames["end"][:depth] = frames["next"][:depth]
                frames["next"][depth] = frame["end"] = cut
                key = self._key[0], *(step - 1 for step in frames["next"][:depth].tolist()), cut
                return Piece(range(0), key, 0, frames, lists)
        return None

    def _stack(self, depth: int) -> tuple[Records, tuple[Records, ...]]:
        frames = self._space.frames[: depth + 1].copy()
        return frames, tuple(self._space.candidates[i, :size].copy() for i, size in enumerate(frames["size"]))

    def _start_job(self) -> None:
        number, self._jobs = self._jobs[0], self._jobs[1:]
        prepared = self.search.prepared(number)
        self._space.frames[:1] = 0
        root = self._space.frames[0]
        root["certain"], root["size"], root["end"] = 1, len(prepared.candidates), 2 * len(prepared.candidates)
        self._take_up((number,), 0, (prepared.candidates,))

    def _take_up(self, key: Key, sequence: int, candidates: tuple[Records, ...]) -> None:
        self._key, self._sequence = key, sequence
        self._prepared = self.search.prepared(key[0])
        job, space = self._prepared.job, self._space
        self._job = job._replace(succedents=job.succedents.copy())
        self._tests = None
        for depth, listed in enumerate(candidates):
            space.candidates[depth, : len(listed)] = listed
        space.places[0, : len(job.places)] = job.places
        root = space.frames[0]
        root["front"], root["words"], root["free"] = job.front, job.words, space.arena.ctypes.data
        root["focus_true"] = root["focus_possible"] = job.places[-1]
        root["kept_true"] = root["kept_possible"] = space.zeros.ctypes.data
        self._state["depth"], self._state["laid_out"] = len(candidates) - 1, 0

    def _tighten(self, bar: Records) -> Tests:
        thresholds, job = self.search.thresholds, self._job
        wanted = np.concatenate([thresholds.criteria, bar]) if len(bar) else thresholds.criteria
        bounds = wanted[criteria.bounding(wanted, self.search.fixed_margins)]
        set_floors(job.succedents, job.rows, bounds, thresholds.treatment == OPTIMISTIC, self._space.memo)
        return Tests(thresholds.criteria, thresholds.treatment, bar, bounds)

    def _without_antecedent(self) -> Chunk:
        true, possible = self._job.succedents["rows_true"], self._job.succedents["rows_possible"]
        counts = np.zeros((len(true), 9), np.int32)
        counts[:, 0], counts[:, 1], counts[:, 4] = true, self._job.rows - possible, possible - true
        self.verified += len(counts)
        holds = np.flatnonzero(self.search.thresholds.holds(counts)).astype(np.int32)
        return self._chunk(Found(counts[holds, :0], holds, counts[holds, : self.search.cells]))

    def _chunk(self, found: Found) -> Chunk:
        self._sequence += 1
        return Chunk(
            (self._key, self._sequence),
            found.antecedents.astype(code_type(len(self.search.plan.literals))),
            self._prepared.succedents.take(found.succedents),
            self._prepared.condition,
            found.counts.copy(),
        )


def _allocate(search: Search) -> Space:
    """The large arrays are touched only as far as the search needs them."""
    plan, words = search.plan, search.bits.shape[1] + 2
    depths, batch = plan.longest + 1, min(len(search.succedents), search.batch)
    strings = len(search.strings) + 2 * batch + 1
    slots = layout.FIRST_STRING + int(plan.literals["siblings"].max(initial=0))
    return Space(
        state=np.zeros(1, layout.STATE),
        frames=np.zeros(depths, layout.FRAME),
        candidates=np.empty((depths, len(plan.literals)), layout.CANDIDATE),
        paths=np.empty((depths, depths), np.int32),
        places=np.empty((depths, strings), np.int64),
        masks=np.empty((depths, 4 * words), np.uint64),
        zeros=np.zeros(words, np.uint64),
        arena=np.empty(min(4 * strings * words, _ARENA_WORDS), np.uint64),
        sources=np.empty((2, strings + 2), np.int64),
        marks=np.zeros(strings, np.int64),
        known=np.zeros((2, 3, slots), layout.KNOWN),
        tallies=np.empty((2, 3, slots, batch), np.int32),
        sums=np.empty((2, 3, batch), np.int64),
        memo=criteria.new_memo(search.thresholds.criteria),
    )
