"""A whole search as plain arrays, and the jobs that it falls into: one per condition and batch."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import Records
from fourfold.logic.quantifiers import Thresholds
from fourfold.logic.verdicts import AS_COUNTED
from fourfold.matrix.bitstrings import Words, count, ones, words_for
from fourfold.miner.kernel import gather
from fourfold.miner.layout import BATCH, CANDIDATE, SUCCEDENT, Job, Plan
from fourfold.miner.words import WORD
from fourfold.rules.counting import rows_of
from fourfold.rules.evaluation import POSSIBLE, TRUE, Coded

# On very tall data the batches are smaller, so that a batch's bit strings stay within this many words.
_BATCH_WORDS = 1 << 23
# Moving the succedents' rows to the front copies every string, which pays only below this share of rows.
_WORTH_A_FRONT = 0.75


@dataclass(frozen=True, eq=False)
class Listed:
    """The succedents, or the conditions, that have enough rows."""

    cedents: Coded
    attributes: NDArray[np.int32]
    """The attribute of each of `cedents.codes`, or -1."""

    def __len__(self) -> int:
        return len(self.attributes)


@dataclass(frozen=True, eq=False)
class Prepared:
    job: Job
    candidates: Records
    """Those of the root."""
    succedents: NDArray[np.int32]
    """Which of the search's succedents the job's are."""
    condition: int
    store: list[Words]
    """The memory that the job's addresses point into."""


@dataclass(frozen=True, eq=False)
class Search:
    """All that a worker needs."""

    bits: Words
    rows: int
    plan: Plan
    strings: NDArray[np.int64]
    succedents: Listed
    conditions: Listed
    thresholds: Thresholds
    fixed_margins: bool
    """Whether a + c and b + d are the same for every antecedent, which allows more bounds."""

    @property
    def cells(self) -> int:
        return 4 if self.thresholds.treatment == AS_COUNTED else 9

    @property
    def batch(self) -> int:
        return min(max(_BATCH_WORDS // self.bits.shape[1], 1), BATCH)

    @property
    def batches(self) -> int:
        return -(-len(self.succedents) // self.batch)

    @property
    def jobs(self) -> range:
        return range(len(self.conditions) * self.batches)

    @cached_property
    def _in_use(self) -> WeakValueDictionary[int, Prepared]:
        return WeakValueDictionary()

    def prepared(self, number: int) -> Prepared:
        """Workers that share a job share its bit strings."""
        return self._in_use.get(number) or self._in_use.setdefault(number, _prepare(self, number))


def _prepare(search: Search, number: int) -> Prepared:
    condition, batch = divmod(number, search.batches)
    (within,) = rows_of(search.bits, search.conditions.cedents.take([condition]), TRUE, ones(search.rows))
    taken = search.conditions.attributes[condition]
    taken = taken[taken >= 0]

    start = batch * search.batch
    chosen = np.arange(start, min(start + search.batch, len(search.succedents)), dtype=np.int32)
    chosen = chosen[~(search.succedents.attributes[chosen, :, None] == taken).any(axis=(1, 2))]
    cedents = search.succedents.cedents.take(chosen)
    true, possible = (rows_of(search.bits, cedents, plane, within) for plane in (TRUE, POSSIBLE))

    succedents = np.zeros(len(chosen), SUCCEDENT)
    succedents["rows_true"], succedents["rows_possible"] = count(true), count(possible)
    uncertain = np.flatnonzero(succedents["rows_true"] < succedents["rows_possible"])
    succedents["true"] = succedents["possible"] = len(search.strings) + np.arange(len(chosen))
    succedents["possible"][uncertain] = len(search.strings) + len(chosen) + np.arange(len(uncertain))

    front = np.bitwise_or.reduce(possible, axis=0)
    store = [true, possible[uncertain], within[None]]
    places = np.concatenate([_addresses(search.bits)[search.strings], *map(_addresses, store)])
    front_words = words = len(within)
    if len(chosen) == 1 or count(front) < _WORTH_A_FRONT * search.rows:
        moved, front_words = _front_first(places, front, within & ~front)
        store, places, words = [moved], _addresses(moved), moved.shape[1] - 1
    job = Job(
        succedents,
        uncertain=int(np.bitwise_or.reduce(1 << uncertain)),
        alone=len(chosen) == 1,
        rows=int(count(within)),
        places=places,
        front=front_words,
        words=words,
    )
    candidates = _root_candidates(search.plan, search.succedents.attributes[chosen], taken)
    return Prepared(job, candidates, chosen, condition, store)


def _addresses(strings: Words) -> NDArray[np.int64]:
    return np.arange(len(strings), dtype=np.int64) * int(WORD * strings.shape[1]) + int(strings.ctypes.data)


def _front_first(sources: NDArray[np.int64], front: Words, back: Words) -> tuple[Words, int]:
    front_words, back_words = words_for(int(count(front))), words_for(int(count(back)))
    store = np.empty((len(sources), front_words + back_words + 1), np.uint64)
    gather(sources, front, store.ctypes.data, store.shape[1])
    gather(sources, back, store.ctypes.data + WORD * front_words, store.shape[1])
    return store, front_words


def _root_candidates(plan: Plan, succedents: NDArray[np.int32], taken: NDArray[np.int32]) -> Records:
    """Each literal with the succedents that leave its attribute free."""
    attributes = plan.literals["attribute"]
    bits = np.int64(1) << np.arange(len(succedents))
    clashes = np.zeros(
        max(int(part.max(initial=0)) for part in (attributes, succedents, taken)) + 2, np.int64
    )
    np.bitwise_or.at(clashes, succedents, bits[:, None])
    clashes[taken] = -1
    candidates = np.zeros(len(attributes), CANDIDATE)
    candidates["literal"] = np.arange(len(attributes))
    candidates["live"] = np.bitwise_or.reduce(bits) & ~clashes[attributes]
    return candidates.compress(candidates["live"] != 0)
