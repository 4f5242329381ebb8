"""Ranges such as `<22`, `22..<25` and `25<..45`, in which `<` marks an end that is left out."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal

Closed = Literal["left", "right"]

_ONE_END = re.compile(r"(>=|<=|[<>≥≤])(.+)")
_TWO_ENDS = re.compile(r"(.+?)(<?)\.\.(<=|<?)(.+)")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?")


@dataclass(frozen=True)
class Range:
    low: str | None
    high: str | None
    includes_low: bool = True
    includes_high: bool = False

    @classmethod
    def read(cls, text: str) -> "Range | None":
        if match := _ONE_END.fullmatch(text):
            sign, end = match[1], match[2].strip()
            if sign[0] in ">≥":
                return cls(end, None, includes_low=sign != ">")
            return cls(None, end, includes_high=sign != "<")
        if match := _TWO_ENDS.fullmatch(text):
            return cls(match[1].strip(), match[4].strip(), match[2] != "<", match[3] != "<")
        return None

    @classmethod
    def of_bins(cls, edges: Sequence[str], closed: Closed, first: int, last: int) -> "Range":
        """The range that the bins from `first` to `last` cover."""
        low = edges[first - 1] if first else None
        high = edges[last] if last < len(edges) else None
        return cls(low, high, closed == "left", closed == "right")

    @property
    def ends(self) -> list[str]:
        return [end for end in (self.low, self.high) if end is not None]

    def __str__(self) -> str:
        if self.high is None:
            return f"{'>=' if self.includes_low else '>'}{self.low}"
        if self.low is None:
            return f"{'<=' if self.includes_high else '<'}{self.high}"
        return f"{self.low}{'' if self.includes_low else '<'}..{'' if self.includes_high else '<'}{self.high}"


def quantity(text: str) -> Decimal | datetime | None:
    """The number or ISO date that a text spells, so that 28 equals 28.0."""
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    with suppress(ValueError):
        return datetime.fromisoformat(text).replace(tzinfo=None)
    return None
