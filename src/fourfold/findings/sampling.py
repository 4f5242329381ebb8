"""The rows that models are fitted to, when the table is too tall to use them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fourfold.findings.questions import Evidence, Question
from fourfold.knowledge.items import Item
from fourfold.language.syntax import Cedent
from fourfold.matrix.bitstrings import Words, count, unpack
from fourfold.matrix.matrix import Matrix
from fourfold.study.model import FindingsSettings

MOST_ROWS = 300_000
_FEWEST_ROWS = 10_000
_RARE_SHARE = 0.1
"""A rare outcome may fill this much of a sample. More than nine controls for each case would add little."""
_MOST_OWN_SAMPLES = 20
"""Each sample reads the table's numbers again."""


@dataclass(frozen=True, eq=False)
class Sampler:
    table: Matrix
    items: Sequence[Item]
    settings: FindingsSettings
    succedents: Sequence[Cedent]
    divisor: int = 1
    """A search for many succedents' findings can afford only a part of `MOST_ROWS` for each."""

    @property
    def rows(self) -> int:
        return min(max(MOST_ROWS // self.divisor, _FEWEST_ROWS), self.table.rows)

    def question(self, succedent: Cedent) -> Question:
        """A rare outcome gets a case-control sample, which keeps its rows and leaves odds ratios alone."""
        if succedent not in self._rare:
            return Question(self._shared, succedent)
        rare, is_true = self._rare[succedent]
        cases = np.flatnonzero(unpack(rare, self.table.rows))
        kept = cases[_drawn(len(cases), int(_RARE_SHARE * self.rows))]
        others = _drawn(self.table.rows, self.rows)
        others = others[~np.isin(others, cases, kind="sort")][: self.rows - len(kept)]
        ratio = len(kept) / len(cases) / (len(others) / (self.table.rows - len(cases)))
        return Question(self._evidence(np.r_[kept, others]), succedent, ratio if is_true else 1 / ratio)

    def notes(self) -> list[str]:
        if not self.succedents or self.rows == self.table.rows:
            return []
        kind = "case-control" if len(self._rare) == len(self.succedents) else "random"
        mixed = ", or a case-control one for a rare outcome" * (kind == "random" and bool(self._rare))
        sample = f"{kind} sample of {self.rows:,} of the {self.table.rows:,} rows{mixed}"
        return [f"Tests and expected counts rest on a {sample}. Observed counts are from all rows."]

    @cached_property
    def _rare(self) -> dict[Cedent, tuple[Words, bool]]:
        """The rows of the rarer outcome, and which it is, where a random sample would have too few."""
        rare: dict[Cedent, tuple[Words, bool]] = {}
        if self.rows < self.table.rows and len(self.succedents) <= _MOST_OWN_SAMPLES:
            for succedent in self.succedents:
                true, possible = self.table.truth(succedent)
                outcomes = (true, True), (self.table.everywhere & ~possible, False)
                rarer = min(outcomes, key=lambda outcome: int(count(outcome[0])))
                if 0 < count(rarer[0]) < _RARE_SHARE / 2 * self.table.rows:
                    rare[succedent] = rarer
        return rare

    @cached_property
    def _shared(self) -> Evidence:
        if self.rows == self.table.rows:
            return Evidence(self.table, self.table, self.items, self.settings)
        return self._evidence(_drawn(self.table.rows, self.rows))

    def _evidence(self, rows: NDArray[np.int64]) -> Evidence:
        return Evidence(self.table, self.table.take(np.sort(rows)), self.items, self.settings)


def _drawn(among: int, most: int) -> NDArray[np.int64]:
    """In random order, and the same in every run."""
    return np.random.default_rng(0).choice(among, min(most, among), replace=False)
