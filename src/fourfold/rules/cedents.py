"""Many cedents as one integer array."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.language.syntax import Cedent, Literal
from fourfold.rules.grouping import Index, group_rows

# What can stand around a literal in a cedent's text. `_punctuation` gives positions in this list.
_FRAMES = ("{}", "({}", " & {}", " & ({}", " | {}", " | {})")


@dataclass(frozen=True, eq=False)
class Cedents:
    """Row i of `codes` lists the literals of cedent i, as positions in `literals`, padded with -1.

    Neighbouring literals with the same clause number above 0 are joined by "or", all others by "and".
    """

    literals: tuple[Literal, ...]
    clauses: NDArray[np.int32]
    """A clause number for each of `literals`."""
    codes: NDArray[np.signedinteger]

    @classmethod
    def of(cls, cedents: Iterable[Cedent]) -> "Cedents":
        known: dict[tuple[Literal, bool, int], int] = {}
        rows = [
            [
                known.setdefault((literal, literal.negated, number if len(clause) > 1 else 0), len(known))
                for number, clause in enumerate(cedent.clauses, start=1)
                for literal in clause
            ]
            for cedent in cedents
        ]
        codes = padded(rows).astype(code_type(len(known)))
        return cls(tuple(key[0] for key in known), np.array([key[2] for key in known], np.int32), codes)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, index: int | np.integer) -> Cedent:
        clauses: list[tuple[Literal, ...]] = []
        previous = 0
        for code in self.codes[index].tolist():
            if code >= 0:
                number = int(self.clauses[code])
                opened = clauses.pop() if number == previous > 0 else ()
                clauses.append((*opened, self.literals[code]))
                previous = number
        return Cedent(tuple(clauses))

    def __iter__(self) -> Iterator[Cedent]:
        return (self[index] for index in range(len(self)))

    def take(self, index: slice | NDArray[Any]) -> "Cedents":
        return replace(self, codes=rows_at(self.codes, index))

    def distinct(self) -> tuple["Cedents", Index]:
        """Each cedent once, and where to find each of the originals among those."""
        first, inverse = group_rows(self.codes)
        return self.take(first), inverse

    def spread(self, values: Iterable[Any], padding: Any, dtype: Any) -> NDArray[Any]:
        """An array like `codes`, holding for each literal its own entry of `values`."""
        return np.array([*values, padding], dtype).take(self.codes)

    @property
    def lengths(self) -> NDArray[np.int32]:
        """The number of literals in each cedent."""
        return sum((column >= 0 for column in self.codes.T), np.zeros(len(self), np.int32))

    @property
    def joined(self) -> NDArray[np.bool_]:
        """Like `codes`: whether each literal is joined to the one before it by "or"."""
        joined = np.zeros(self.codes.shape, bool)
        if self.clauses.any():
            numbers = self.spread(self.clauses, 0, np.int16)
            joined[:, 1:] = (numbers[:, 1:] == numbers[:, :-1]) & (numbers[:, 1:] > 0)
        return joined

    def mentions(self, name: str) -> NDArray[np.bool_]:
        """Whether each cedent has a literal of this attribute."""
        matches = np.array([*(literal.attribute.name == name for literal in self.literals), False])
        found = np.zeros(len(self), bool)
        for column in self.codes.T:
            found |= matches[column]
        return found

    def text(self) -> pl.Series:
        """What `str` gives for each cedent, put together a column of literals at a time."""
        used = np.zeros(len(self.literals) + 1, bool)
        used[self.codes] = True
        names = [str(self.literals[code]) for code in np.flatnonzero(used[:-1])]
        if not names:
            return pl.repeat("", len(self), dtype=pl.String, eager=True).alias("")
        pieces = pl.Series([frame.format(name) for name in names for frame in _FRAMES] + [""] * len(_FRAMES))
        starts = ((np.cumsum(used) - 1) * len(_FRAMES)).astype(np.uint32)
        columns = [
            pl.lit(pieces).gather(pl.Series(starts[codes] + frames))
            for codes, frames in zip(self.codes.T, self._punctuation().T, strict=True)
        ]
        return pl.select(pl.concat_str(columns).alias("")).to_series()

    def _punctuation(self) -> NDArray[np.uint8]:
        """Like `codes`: which of `_FRAMES` each literal is printed in."""
        joined = self.joined
        frames = np.full(joined.shape, 2, np.uint8)
        frames[:, 0] = 0
        if joined.any():
            frames[joined] = 4
            bracketed = joined.sum(axis=1) + 1 < self.lengths
            # A bracket opens or closes wherever a run of "or" starts or ends.
            frames += (joined != np.roll(joined, -1, axis=1)) & bracketed[:, None]
        return frames


def rows_at(table: NDArray[Any], index: slice | NDArray[Any]) -> NDArray[Any]:
    """`table[index]`. NumPy's `take` is several times faster, but first copies a table that is a view."""
    if isinstance(index, np.ndarray) and index.dtype != bool and table.flags.c_contiguous:
        return table.take(index, axis=0)
    return table[index]


def padded(rows: list[list[int]]) -> NDArray[np.int32]:
    """Lists of unequal length as one array, filled up with -1."""
    lengths = np.array([len(row) for row in rows], np.intp)
    filled = np.arange(lengths.max(initial=0)) < lengths[:, None]
    table = np.full(filled.shape, -1, np.int32)
    table[filled] = [entry for row in rows for entry in row]
    return table


def code_type(literals: int) -> type[np.signedinteger]:
    """The narrowest type for codes of this many literals."""
    return np.int16 if literals < 2**15 else np.int32
