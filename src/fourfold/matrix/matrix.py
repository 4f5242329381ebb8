"""The data matrix: one bit string for each category of each attribute."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fourfold.language.attributes import Attribute, members
from fourfold.language.syntax import Cedent, Literal
from fourfold.matrix.bitstrings import Words, count, ones, pack, unpack
from fourfold.matrix.profile import Column, profile
from fourfold.matrix.reading import Table
from fourfold.matrix.recipes import Recipe
from fourfold.study.model import Data, Definition, Missing


@dataclass(frozen=True, eq=False)
class Matrix:
    attributes: dict[str, Attribute]
    rows: int
    bits: Words
    """Shape (strings, words). Row i of the table is bit i % 64 of word i // 64; spare bits are 0."""
    first: dict[str, int]
    """Where each attribute's strings start: one per category, then always one for its gaps."""
    frequencies: NDArray[np.int64]
    """The number of rows in each string."""
    missing: Missing = "delete"
    recipes: dict[str, Recipe] = field(default_factory=dict, repr=False)
    sampled: NDArray[np.int64] | None = field(default=None, repr=False)
    """For a sample, its rows among the table's."""

    def span(self, name: str) -> slice:
        """Where an attribute's strings are, that of its gaps included."""
        return slice(self.first[name], self.first[name] + len(self.attributes[name].categories) + 1)

    def strings(self, name: str) -> Words:
        """The bit string of each category, then that of the gaps."""
        return self.bits[self.span(name)]

    def counts(self, name: str) -> NDArray[np.int64]:
        """The rows in each category, then in the gaps."""
        return self.frequencies[self.span(name)]

    @property
    def everywhere(self) -> Words:
        return ones(self.rows)

    def codes(self, name: str) -> NDArray[np.int16]:
        """The category of each row, or -1 for a gap."""
        strings = self.strings(name)
        codes = -unpack(strings[-1], self.rows).astype(np.int16)
        # One pass over the rows for each binary digit, rather than for each category.
        for digit in range((len(strings) - 2).bit_length()):
            having = np.flatnonzero(np.arange(len(strings) - 1) >> digit & 1)
            codes |= unpack(np.bitwise_or.reduce(strings[having]), self.rows) << np.int16(digit)
        return codes

    def numbers(self, name: str) -> NDArray[np.float64] | None:
        """The values before binning, with NaN for a gap and dates as days since 1970. None for text."""
        return self.recipes[name].numbers(self.sampled)

    def literal(self, literal: Literal) -> tuple[Words, Words]:
        """The rows where a literal is true, and those where it is true or unknown."""
        strings = self.strings(literal.attribute.name)
        true = np.bitwise_or.reduce(strings[members(literal.mask)])
        return true, true if self.missing == "ignore" else true | strings[-1]

    def truth(self, cedent: Cedent) -> tuple[Words, Words]:
        """The rows where a cedent is true, and those where it is true or unknown."""
        true, possible = self.everywhere, self.everywhere
        for clause in cedent.clauses:
            either = np.bitwise_or.reduce([self.literal(literal) for literal in clause])
            true &= either[0]
            possible &= either[1]
        return true, possible

    def in_table(self, rows: Words) -> NDArray[np.bool_]:
        """A bit string as one Boolean for each row of the table, also those that `where` left out."""
        if not (self.recipes and self.data.where):
            return unpack(rows, self.rows)
        mask = self._table.selection()
        mask[mask] = unpack(rows, self.rows)
        return mask

    def take(self, chosen: NDArray[np.int64]) -> "Matrix":
        """Only these rows, which are in order."""
        byte, bit = chosen >> 3, (1 << (chosen & 7)).astype(np.uint8)
        bits = np.array([pack(string.view(np.uint8)[byte] & bit != 0) for string in self.bits])
        sampled = chosen if self.sampled is None else self.sampled[chosen]
        return replace(self, rows=len(chosen), bits=bits, frequencies=count(bits), sampled=sampled)

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """Each attribute's definition, with every automatic choice written out."""
        return {name: recipe.scheme.write_out(recipe.definition) for name, recipe in self.recipes.items()}

    @cached_property
    def columns(self) -> list[Column]:
        return [profile(recipe, self.counts(name)[:-1]) for name, recipe in self.recipes.items()]

    @property
    def data(self) -> Data:
        """The settings it was read with. Guesses are left out, so that they also fit other files."""
        return self._table.settings

    @property
    def notes(self) -> list[str]:
        """Every guess that was made about the file and the columns read."""
        return self._table.notes + self._table.column_notes([each.field for each in self.recipes.values()])

    @property
    def unseen(self) -> dict[str, dict[str, int]]:
        """The rows of each value that had no category in the vocabulary to follow. They count as gaps."""
        return {
            name: recipe.scheme.unlisted for name, recipe in self.recipes.items() if recipe.scheme.unlisted
        }

    @property
    def _table(self) -> Table:
        return next(iter(self.recipes.values())).table
