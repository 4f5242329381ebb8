"""Sums of row weights over many cedents, at the speed of counting bits."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fourfold.findings.surprise import Floats
from fourfold.matrix.bitstrings import pack
from fourfold.matrix.matrix import Matrix
from fourfold.rules.cedents import Cedents
from fourfold.rules.counting import weigh_cedents


def counts(matrix: Matrix, cedents: Cedents, *masks: NDArray[np.bool_]) -> Floats:
    """For each mask and cedent, the rows that lie in both."""
    return weigh_cedents(matrix, cedents, pack(np.stack(masks))).T.astype(float)


def sums(matrix: Matrix, cedents: Cedents, weights: NDArray[np.floating], bits: int) -> Floats:
    """For each row of `weights` and each cedent, the sum of the weights where the cedent is true.

    Weights are rounded to `bits` binary digits and each digit is counted as a bit string. Rounding up or
    down at random keeps the errors from adding up, so that even four digits serve for screening.
    """
    low = np.minimum(weights.min(axis=1, keepdims=True), 0)
    step = np.maximum(weights.max(axis=1, keepdims=True) - low, 1e-20) / (2**bits - 1)
    levels = np.minimum((weights - low) / step + _dither(matrix.rows), 2**bits - 1).astype(np.uint16)
    planes = [pack((levels & (1 << bit)) > 0) for bit in range(bits)]
    if low.any():
        planes.append(matrix.everywhere[None])
    counted = weigh_cedents(matrix, cedents, np.concatenate(planes))
    digits = counted[:, : bits * len(weights)].reshape(len(cedents), bits, len(weights))
    totals = np.einsum("cbw,b->wc", digits, 1 << np.arange(bits))
    return np.asarray(totals * step + low * counted[:, -1], float)


@lru_cache(maxsize=1)
def _dither(rows: int) -> NDArray[np.float32]:
    return np.random.default_rng(0).random(rows, np.float32)
