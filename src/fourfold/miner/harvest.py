"""Collecting rules from the workers, within the study's limits."""

from threading import Lock
from typing import Literal

import numpy as np

from fourfold.logic.criteria import CRITERION
from fourfold.logic.quantifiers import criterion
from fourfold.miner.pieces import Chunk
from fourfold.rules.measures import MEASURES, measure
from fourfold.study.model import Top

# A bar sits just short of the k-th best, so that rounding cannot shut out a tie.
_SLACK = 1e-7


class Harvest:
    def __init__(self, rows: int, max_rules: int, top: Top | None = None) -> None:
        self.bar = np.empty(0, CRITERION)
        self.stopped_by: Literal["max_rules", "max_seconds"] | None = None
        self.verified = 0
        self._rows, self._max_rules, self._top = rows, max_rules, top
        self._chunks: list[Chunk] = []
        self._held = 0
        self._lock = Lock()

    def add(self, chunk: Chunk) -> None:
        if not len(chunk):
            return
        with self._lock:
            self._chunks.append(chunk)
            self._held += len(chunk)
            if self._top and self._held > min(2 * self._top.k, self._max_rules):
                self._keep_best(self._top)
            if self._held > self._max_rules:
                self._chunks[-1] = self._chunks[-1].take(
                    slice(max(len(chunk) + self._max_rules - self._held, 0))
                )
                self._held = sum(map(len, self._chunks))
                self.stopped_by = "max_rules"

    def chunks(self) -> list[Chunk]:
        """Hand over the rules in the search's own order, which does not depend on who found them."""
        chunks, self._chunks = self._chunks, []
        return sorted(chunks, key=lambda chunk: chunk.order)

    def _keep_best(self, top: Top) -> None:
        chunks = self.chunks()
        counts = np.concatenate([chunk.counts for chunk in chunks])
        values = measure(top.by, counts, self._rows)
        best = np.argsort(-values if MEASURES[top.by].larger_is_better else values, kind="stable")[: top.k]
        ends = np.cumsum([len(chunk) for chunk in chunks])
        kept = np.sort(best)
        for chunk, end, index in zip(
            chunks, ends, np.split(kept, np.searchsorted(kept, ends[:-1])), strict=True
        ):
            if len(index):
                self._chunks.append(chunk.take(index - end + len(chunk)))
        self._held = len(best)
        if len(best) == top.k:
            self.bar = np.array(_bar(top.by, values[best[-1]], int(counts[best[-1], 0])), CRITERION)


def _bar(by: str, value: float, a: int) -> list[tuple[object, ...]]:
    """A criterion that every rule at least as good as this one meets, where the measure has one."""
    if by in ("base", "support"):
        return [criterion("base", a)]
    if by in ("confidence", "lift", "double_implication", "equivalence") and value > 0:
        return [criterion(by, value * (1 - _SLACK))]
    if by == "fisher" and value < 0.4:
        return [criterion(by, max(value, 1e-290) * (1 + 100 * _SLACK))]
    return []
