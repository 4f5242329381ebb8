"""Kernels that turn cedents into bit strings and count their rows."""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from fourfold.jit import kernel, subroutine
from fourfold.matrix.bitstrings import Words

TRUE, POSSIBLE = range(2)


class Coded(NamedTuple):
    """Cedents, with each literal spelt out as bit strings of the matrix."""

    codes: NDArray[np.int32]
    clauses: NDArray[np.int32]
    spans: NDArray[np.int64]
    """For each literal where its strings start, where the true ones stop, and where the possible ones do."""
    strings: NDArray[np.int64]

    def take(self, index: Any) -> "Coded":
        return self._replace(codes=self.codes[index])


@intrinsic  # type: ignore[untyped-decorator]
def popcount(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _context, builder, _signature, words: builder.ctpop(words[0])


@subroutine
def _intersect(target: Words, other: Words) -> None:
    for w in range(len(target)):
        target[w] &= other[w]


@subroutine
def _common(first: Words, second: Words) -> int:
    total = 0
    for w in range(len(first)):
        total += popcount(first[w] & second[w])
    return total


@subroutine
def _evaluate(
    bits: Words, cedents: Coded, index: int, plane: int, within: Words, rows: Words, clause: Words
) -> None:
    for w in range(len(rows)):
        rows[w] = within[w]
    codes, joined = cedents.codes[index], False
    for i in range(len(codes)):
        code = codes[i]
        if code < 0:
            break
        start, stop = cedents.spans[code, 0], cedents.spans[code, 1 + plane]
        number = cedents.clauses[code]
        goes_on = number > 0 and i + 1 < len(codes) and codes[i + 1] >= 0
        goes_on = goes_on and cedents.clauses[codes[i + 1]] == number
        if stop - start == 1 and not (joined or goes_on):
            _intersect(rows, bits[cedents.strings[start]])
            continue
        if not joined:
            for w in range(len(clause)):
                clause[w] = 0
        for position in range(start, stop):
            string = bits[cedents.strings[position]]
            for w in range(len(clause)):
                clause[w] |= string[w]
        joined = goes_on
        if not joined:
            _intersect(rows, clause)


@kernel
def evaluate(bits: Words, cedents: Coded, plane: int, within: Words, scratch: Words, rows: Words) -> None:
    """For each cedent, the rows of `within` where it is true, or possibly true."""
    for index in range(len(rows)):
        _evaluate(bits, cedents, index, plane, within, rows[index], scratch)


@kernel
def weigh(
    bits: Words,
    cedents: Coded,
    plane: int,
    within: Words,
    columns: Words,
    scratch: Words,
    counts: NDArray[np.int64],
) -> None:
    """For each cedent and column, count the rows of `within` that lie in both."""
    for index in range(len(counts)):
        _evaluate(bits, cedents, index, plane, within, scratch[0], scratch[1])
        for column in range(len(columns)):
            counts[index, column] = _common(scratch[0], columns[column])
