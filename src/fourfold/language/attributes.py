"""An attribute: a column of the data matrix, seen as a list of categories."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Attribute:
    """Sets of categories are integer masks, in which bit i stands for `categories[i]`."""

    name: str
    categories: tuple[str, ...]
    ordinal: bool = False
    edges: tuple[str, ...] = ()
    """The cuts between bins as they are printed, numbers or ISO dates. Empty unless binned."""
    closed: Literal["left", "right"] = "left"
    hidden: bool = False
    """Whether gaps form one more category after the last, as they do under `missing = "ignore"`."""

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def full(self) -> int:
        """The mask of all categories, the hidden one included."""
        return (1 << (len(self.categories) + self.hidden)) - 1


Vocabulary = Mapping[str, Attribute]


def members(mask: int) -> list[int]:
    """The positions of the categories in a mask, in order."""
    positions = []
    while mask:
        lowest = mask & -mask
        positions.append(lowest.bit_length() - 1)
        mask ^= lowest
    return positions
