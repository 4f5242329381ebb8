"""How each attribute is made from a table."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourfold.errors import DataError
from fourfold.language.attributes import Attribute
from fourfold.matrix.reading import Field, Table
from fourfold.matrix.schemes import Scheme, make_scheme, scheme_like
from fourfold.study.model import Definition


def scheme_for(
    table: Table, name: str, field: Field, definition: Definition, like: Attribute | None = None
) -> Scheme:
    reading, tally = table.reading(field), table.tally(field)
    listed = not like.edges if like else bool(definition.order or definition.groups)
    if problem := table.problem(field, listed):
        raise DataError(problem)
    if like:
        return scheme_like(like, definition, reading, tally)
    return make_scheme(name, definition, reading, tally)


@dataclass(frozen=True)
class Recipe:
    table: Table
    field: Field
    definition: Definition
    scheme: Scheme

    def numbers(self, rows: NDArray[np.int64] | None) -> NDArray[np.float64] | None:
        """The values in these rows, which are in order, or in all. They are read from the table again."""
        if not self.table.reading(self.field).is_quantity:
            return None
        numbers = np.empty(self.table.rows if rows is None else len(rows))
        start = 0
        for batch in self.table.batches([self.field]):
            values, cells = self.table.decode(batch, self.field)
            if rows is None:
                numbers[start : start + batch.rows] = values[cells.index]
            else:
                here = slice(*rows.searchsorted([start, start + batch.rows]))
                numbers[here] = values[cells.index[rows[here] - start]]
            start += batch.rows
        return numbers
