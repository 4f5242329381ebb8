"""The two loops that touch every cell of a table."""

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import kernel

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@kernel
def number_keys(
    keys: NDArray[np.uint64],
    slots: NDArray[np.uint32],
    seen: NDArray[np.uint64],
    first: NDArray[np.uint32],
    counts: NDArray[np.int64],
    index: NDArray[np.uint32],
) -> int:
    """Give each distinct key a number, in `index`, and note its `first` row and its count.

    `slots` is an empty hash table whose size is a power of two. Returns how many distinct keys there
    are, or -1 if `seen` has no room for them.
    """
    wrap = np.uint64(len(slots) - 1)
    shift = np.uint64(64 - int(np.log2(len(slots))))
    found = 0
    for row in range(len(keys)):
        key = keys[row]
        slot = (key * _GOLDEN) >> shift
        while slots[slot] and seen[slots[slot]] != key:
            slot = (slot + np.uint64(1)) & wrap
        if not slots[slot]:
            found += 1
            if found == len(seen):
                return -1
            slots[slot] = found
            seen[found] = key
            first[found - 1] = row
        number = slots[slot] - np.uint32(1)
        index[row] = number
        counts[np.uint64(number)] += 1
    return found


@kernel
def set_bits(
    index: NDArray[np.uint32], string_of: NDArray[np.uint32], start: int, strings: NDArray[np.uint64]
) -> None:
    """Set each row's bit, counting from row `start`, in the string that its value belongs to."""
    for row in range(len(index)):
        place = np.uint64(start + row)
        strings[string_of[index[row]], place >> np.uint64(6)] |= np.uint64(1) << (place & np.uint64(63))
