"""A 64-bit digest of the rows where a cedent is true, so that sets of rows compare as numbers."""

import numpy as np
from numpy.typing import NDArray

from fourfold.matrix.bitstrings import Words, ones
from fourfold.matrix.matrix import Matrix
from fourfold.rules.cedents import Cedents
from fourfold.rules.counting import code, rows_of
from fourfold.rules.evaluation import TRUE, Coded
from fourfold.rules.grouping import group_rows
from fourfold.threads import map_slices

_WORDS_PER_SLICE = 1 << 16


def fingerprints(matrix: Matrix, cedents: Cedents, conditions: Cedents) -> NDArray[np.int64]:
    """For each cedent, the digest of the rows where both it and its condition are true."""
    first, inverse = group_rows(np.hstack([cedents.codes, conditions.codes]))
    coded, coded_conditions = code(matrix, cedents.take(first)), code(matrix, conditions.take(first))
    everywhere, digests = ones(matrix.rows), np.empty(len(first), np.uint64)
    salts = np.random.default_rng(0).integers(2**64, size=len(everywhere), dtype=np.uint64)

    def rows(each: Coded, part: slice) -> Words:
        return rows_of(matrix.bits, each._replace(codes=each.codes[part]), TRUE, everywhere)

    def digest(part: slice) -> None:
        digests[part] = _mixed(rows(coded, part) & rows(coded_conditions, part) ^ salts).sum(axis=1)

    map_slices(digest, len(first), max(1, _WORDS_PER_SLICE // len(everywhere)))
    return digests.view(np.int64)[inverse]


def _mixed(words: Words) -> Words:
    """Two rounds of shifting and multiplying, after which each bit of a word has touched all the others."""
    for factor in 0xBF58476D1CE4E5B9, 0x94D049BB133111EB:
        words ^= words >> np.uint64(31)
        words *= np.uint64(factor)
    return words
