"""Operations on bit strings, which the kernels refer to by address.

An address is one register where an array is seven, and these run millions of times a second.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from fourfold.jit import inline, never_inline, subroutine
from fourfold.matrix.bitstrings import Words
from fourfold.rules.evaluation import popcount

WORD = 8
"""Bytes in a word."""

# So many strings can be read and written side by side without leaving the fastest cache.
_TOGETHER = 48


@inline
def address(string: Words) -> int:
    return np.int64(string.ctypes.data)  # type: ignore[return-value]


@intrinsic  # type: ignore[untyped-decorator]
def _words(_: Any, _address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return types.CPointer(types.uint64)(types.int64), generate


def compress_portably(word: np.uint64, mask: np.uint64) -> np.uint64:
    """The bits of `word` under `mask`, moved down to lie next to each other.

    In round i, a bit moves 2**i places if that digit is set in the number of gaps below it.
    """
    word &= mask
    gaps = ~mask << np.uint64(1)
    for i in range(6):
        odd = gaps
        for j in range(6):
            odd ^= odd << np.uint64(1 << j)
        moving, distance = odd & mask, np.uint64(1 << i)
        mask = mask & ~moving | moving >> distance
        word = word & ~moving | (word & moving) >> distance
        gaps &= ~odd
    return word


@intrinsic  # type: ignore[untyped-decorator]
def _compress(_: Any, word: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, processor, features = context.codegen().magic_tuple()
        # Early Zen processors have the instruction, but take hundreds of cycles over it.
        if "+bmi2" not in features or processor in ("znver1", "znver2"):
            return context.compile_internal(builder, compress_portably, signature, arguments)
        shape = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * 2)
        return builder.call(builder.module.declare_intrinsic("llvm.x86.bmi.pext.64", fnty=shape), arguments)

    return types.uint64(types.uint64, types.uint64), generate


@subroutine
def count(first: int, second: int, third: int, length: int) -> int:
    """The number of rows in all three strings."""
    never_inline()
    x, y, z = _words(first), _words(second), _words(third)
    total = 0
    for w in range(length):
        total += popcount(x[w] & y[w] & z[w])
    return total


@subroutine
def unite(target: int, kept: int, first: int, second: int, length: int) -> None:
    """target = kept | first & second"""
    never_inline()
    out, k = _words(target), _words(kept)
    x, y = _words(first), _words(second)
    for w in range(length):
        out[w] = k[w] | x[w] & y[w]


@subroutine
def subtract(target: int, first: int, second: int, length: int) -> None:
    """target = first & ~second"""
    never_inline()
    out, x, y = _words(target), _words(first), _words(second)
    for w in range(length):
        out[w] = x[w] & ~y[w]


@inline
def lowest_bit(bits: int) -> int:
    return int(popcount(np.uint64((bits & -bits) - 1)))


@subroutine
def project(sources: NDArray[np.int64], mask: int, start: int, stop: int, target: int, stride: int) -> None:
    """Copy words `start` to `stop` of each source, keeping only the rows of `mask`.

    The copies lie `stride` words apart from `target` on, and may spill into one word past their end.
    """
    for first in range(0, len(sources), _TOGETHER):
        some = sources[first : first + _TOGETHER]
        _project(some, mask, start, stop, target + WORD * stride * first, stride)


@inline
def _project(sources: NDArray[np.int64], mask: int, start: int, stop: int, target: int, stride: int) -> None:
    masks, out = _words(mask), _words(target)
    for i in range(len(sources)):
        out[i * stride] = 0
    filled = 0
    for w in range(start, stop):
        kept = masks[w]
        if not kept:
            continue
        at, shift = filled >> 6, np.uint64(filled & 63)
        spills = (filled & 63) + popcount(kept) >= 64
        for i in range(len(sources)):
            bits = _compress(_words(sources[i])[w], kept)
            out[at] |= bits << shift
            if spills:
                out[at + 1] = bits >> np.uint64(1) >> (np.uint64(63) - shift)
            at += stride
        filled += popcount(kept)
