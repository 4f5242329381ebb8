"""The two loops that touch every cell of a table.

Neighbouring rows often update the same word of memory, and each update would wait for the one before.
So both loops spread their work over lanes.
"""

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import inline, kernel

LANES = 4

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@kernel
def number_keys(
    keys: NDArray[np.uint64],
    slots: NDArray[np.uint32],
    seen: NDArray[np.uint64],
    first: NDArray[np.uint32],
    counts: NDArray[np.uint32],
    index: NDArray[np.uint32],
) -> int:
    """Number the distinct keys from 0, in `index`, and note the `first` row and the `counts` of each.

    `slots` is a hash table of zeros whose size is a power of two, and `seen` is scratch. Returns how
    many distinct keys there are, or -1 if `first` has no room for them.
    """
    wrap = np.uint64(len(slots) - 1)
    shift = np.uint64(64 - int(np.log2(len(slots))))
    found = 0
    for row in range(len(keys)):
        key = keys[row]
        slot = (key * _GOLDEN) >> shift
        held = slots[slot]
        while held and seen[held] != key:
            slot = (slot + np.uint64(1)) & wrap
            held = slots[slot]
        if not held:
            if found == len(first):
                return -1
            first[found] = row
            found += 1
            slots[slot] = held = np.uint32(found)
            seen[held] = key
        number = np.uint64(held) - np.uint64(1)
        index[row] = number
        counts[number * np.uint64(LANES) + np.uint64(row & (LANES - 1))] += 1
    return found


@kernel
def set_bits(
    index: NDArray[np.uint32], string_of: NDArray[np.int64], start: int, strings: NDArray[np.uint64]
) -> None:
    """Set each row's bit, counting from row `start`, in the string that its value belongs to."""
    stride = len(index) // LANES
    for step in range(stride):
        for lane in range(LANES):
            _set_bit(index, string_of, start, strings, lane * stride + step)
    for row in range(LANES * stride, len(index)):
        _set_bit(index, string_of, start, strings, row)


@inline
def _set_bit(
    index: NDArray[np.uint32], string_of: NDArray[np.int64], start: int, strings: NDArray[np.uint64], row: int
) -> None:
    place, string = np.uint64(start + row), np.uint64(string_of[index[np.uint64(row)]])
    strings[string, place >> np.uint64(6)] |= np.uint64(1) << (place & np.uint64(63))
