"""Many cedents as one integer array."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourfold.language.syntax import Literal


@dataclass(frozen=True, eq=False)
class Cedents:
    """Row i of `codes` lists the literals of cedent i, as positions in `literals`, padded with -1.

    Neighbouring literals with the same clause number above 0 are joined by "or", all others by "and".
    """

    literals: tuple[Literal, ...]
    clauses: NDArray[np.int32]
    """A clause number for each of `literals`."""
    codes: NDArray[np.signedinteger]
