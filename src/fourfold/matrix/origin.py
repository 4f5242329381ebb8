"""The way from a data matrix back to its table, for what only some runs need."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourfold.matrix.reading import Field, Table
from fourfold.matrix.schemes import Scheme
from fourfold.study.model import Definition


@dataclass(frozen=True)
class Recipe:
    """How one attribute was made."""

    field: Field
    definition: Definition
    scheme: Scheme


@dataclass(frozen=True)
class Origin:
    table: Table
    recipes: dict[str, Recipe]
    chosen: NDArray[np.int64] | None = None
    """For a sample, its rows among the table's, in order."""

    def numbers(self, name: str) -> NDArray[np.float64] | None:
        field = self.recipes[name].field
        if self.table.reading(field).kind not in ("number", "date"):
            return None
        numbers = np.empty(self.table.rows if self.chosen is None else len(self.chosen))
        start = 0
        for batch in self.table.batches([field]):
            values, cells = self.table.decode(batch, field)
            if self.chosen is None:
                numbers[start : start + batch.rows] = values[cells.index]
            else:
                here = slice(*self.chosen.searchsorted([start, start + batch.rows]))
                numbers[here] = values[cells.index[self.chosen[here] - start]]
            start += batch.rows
        return numbers

    def notes(self) -> list[str]:
        """Every guess that was made about the file and the columns in use."""
        return self.table.notes + self.table.column_notes()
