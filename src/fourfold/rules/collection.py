"""A collection of rules with their counts."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.language.attributes import Vocabulary
from fourfold.matrix.matrix import Matrix
from fourfold.rules.cedents import Cedents
from fourfold.rules.work import Work
from fourfold.study.model import Study


@dataclass(frozen=True, eq=False)
class Rules:
    antecedents: Cedents
    succedents: Cedents
    conditions: Cedents
    counts: NDArray[np.int32]
    """Per rule a, b, c, d and, under secured and optimistic, f1x, fx1, f0x, fx0, fxx."""
    study: Study
    attributes: Vocabulary
    rows: int
    """The rows of the whole data matrix."""
    work: Work = field(default_factory=Work)
    matrix: Matrix | None = None
    """The matrix they were counted on. A saved run holds none."""
    columns: pl.DataFrame = field(default_factory=pl.DataFrame)
    """What later steps say about each rule, such as its status."""

    def __len__(self) -> int:
        return len(self.counts)
