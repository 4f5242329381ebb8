"""Bit strings: row i of a table is bit i % 64 of word i // 64, and spare bits are 0."""

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]


def words_for(rows: int) -> int:
    return (rows + 63) >> 6


def pack(bools: NDArray[np.bool_]) -> Words:
    """The last axis as a bit string."""
    packed = np.packbits(bools, axis=-1, bitorder="little")
    padded = np.zeros((*packed.shape[:-1], words_for(bools.shape[-1]) * 8), np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.uint64)


def unpack(words: Words, rows: int) -> NDArray[np.bool_]:
    """The last axis as one Boolean for each row."""
    packed = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(packed, axis=-1, count=rows, bitorder="little").view(np.bool_)


def count(words: Words) -> NDArray[np.int64]:
    """The number of rows in each bit string along the last axis."""
    counts: NDArray[np.int64] = np.add.reduce(np.bitwise_count(words), axis=-1, dtype=np.int64)
    return counts


def ones(rows: int) -> Words:
    """The bit string of all rows."""
    words = np.full(words_for(rows), 2**64 - 1, np.uint64)
    words[-1:] >>= np.uint64(-rows % 64)
    return words
