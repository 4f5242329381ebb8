"""The data matrix: one bit string for each category of each attribute."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourfold.language.attributes import Attribute

Words = NDArray[np.uint64]


@dataclass(frozen=True, eq=False)
class Matrix:
    attributes: dict[str, Attribute]
    rows: int
    bits: Words
    """Shape (strings, words). Row i of the table is bit i % 64 of word i // 64; spare bits are 0."""
    first: dict[str, int]
    """Where each attribute's strings start: one per category, then always one for its gaps."""
    frequencies: NDArray[np.int64]
    """The number of rows in each string."""
