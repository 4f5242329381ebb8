"""A table: columns and expressions, cleaned and typed, in the rows that `where` selects."""

import os
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.errors import DataError, StudyError
from fourfold.matrix.batches import Batch
from fourfold.matrix.columns import Columns
from fourfold.matrix.distinct import Cells
from fourfold.matrix.expressions import Sql
from fourfold.matrix.guessing import guesses_would_lose
from fourfold.matrix.opening import open_source
from fourfold.matrix.readings import AS_TEXT, Reading, read_typed
from fourfold.matrix.tallies import Tally, Values
from fourfold.study.model import Data, Definition
from fourfold.threads import cores

MAX_ROWS = 2**31 - 1
"""The miner counts in 32 bits."""

Field = str | Sql
"""What an attribute is made from: a column or an expression."""


def open_table(
    data: object = None,
    settings: Data | None = None,
    threads: int | None = None,
    definitions: Mapping[str, Definition] | None = None,
) -> "Table":
    """Open a path or a frame, or without one the path in the settings."""
    if isinstance(data, Table):
        return data
    settings = settings or Data()
    if data is None and (data := settings.path) is None:
        raise StudyError('The study names no data. Add `data = "FILE"` to it, or give the data (--data).')
    source = open_source(data, settings)
    if not source.rows or not source.header:
        raise DataError(
            "The table is empty: it has no rows of data. Check the file, `sheet` and `header_row`."
        )
    if source.rows > MAX_ROWS:
        raise DataError(
            f"The table has {source.rows:,} rows, and the limit is {MAX_ROWS:,}. Use a part of it."
        )
    path = Path(os.path.expanduser(data)).absolute() if isinstance(data, str | os.PathLike) else None
    kinds = {
        definition.column or name: "verbatim"
        for name, definition in (definitions or {}).items()
        if not definition.expression and guesses_would_lose(definition.listed)
    }
    settings = settings.model_copy(update={"path": path, "kinds": kinds | settings.kinds})
    return Table(Columns(source, settings, threads or cores()))


class Table:
    def __init__(self, columns: Columns) -> None:
        self.settings = columns.settings
        self.names = list(columns.positions)
        self.notes = columns.source.notes
        """The guesses made about the file as a whole."""
        self.check = columns.check
        self._columns = columns
        self._where = Sql.parse(self.settings.where, "`where`", self.names) if self.settings.where else None
        self._rows = None if self._where else columns.source.rows
        self._expressions: dict[Sql, Reading] = {}
        self._tallies: dict[Field, Tally] = {}
        self._selected: Batch | None = None

    @property
    def rows(self) -> int:
        """How many rows `where` selects."""
        if self._rows is None:
            self._rows = sum(batch.rows for batch in self.batches([]))
        return self._rows

    def column_notes(self, fields: list[Field]) -> list[str]:
        """The guesses made about the columns behind these fields."""
        notes = {name: self.reading(name).notes for name in self._columns_behind(fields)}
        return [f"{name}: {'; '.join(guesses)}." for name, guesses in notes.items() if guesses]

    def field(self, name: str, definition: Definition) -> Field:
        if definition.expression is not None:
            return Sql.parse(definition.expression, f"The expression of {name}", self.names)
        column = name if definition.column is None else definition.column
        self.check(column, "The study" if column == name else f"The attribute {name}")
        return column

    def problem(self, field: Field, listed: bool = False) -> str | None:
        """Why a column cannot be used as it is."""
        return None if isinstance(field, Sql) else self._columns.problem(field, listed)

    def reading(self, field: Field) -> Reading:
        if isinstance(field, str):
            self._columns.learn([field])
            return self._columns.readings[field]
        if field not in self._expressions:
            dtype = field.evaluate(self._example(field)).dtype
            self._expressions[field] = read_typed(dtype, []) or AS_TEXT
        return self._expressions[field]

    def tally(self, field: Field) -> Tally:
        if field not in self._tallies:
            self.survey([field])
        return self._tallies[field]

    def survey(self, fields: list[Field]) -> None:
        """Tally these fields in one pass over the table."""
        fields = [field for field in dict.fromkeys(fields) if field not in self._tallies]
        tallies: dict[Field, Tally] = {}
        for batch in self.batches(fields) if fields else ():
            batch.for_each(partial(self._add_to_tally, tallies, batch), fields)
        self._tallies |= tallies

    def batches(self, fields: list[Field]) -> Iterator[Batch]:
        """The selected rows, with the columns that these fields need."""
        queries = [field for field in (*fields, self._where) if isinstance(field, Sql)]
        names = self._columns_behind(fields)
        self._columns.learn(names)
        whole = self._columns.are_small or not all(sql.goes_by_row(self._example(sql)) for sql in queries)
        rows = 0
        for batch in self._columns.batches(names, whole):
            if (selected := self._select(batch, keep=whole)).rows:
                rows += selected.rows
                yield selected
        if not rows:
            raise DataError(f"The table is empty: no row satisfies `where` ({self.settings.where}).")
        if self._rows is None and rows == self._columns.source.rows:
            self.notes.append(f"`where` ({self.settings.where}) leaves out no row.")
        self._rows = rows

    def selection(self) -> NDArray[np.bool_]:
        """For each row of the source, whether `where` selects it."""
        if not (where := self._where):
            return np.ones(self.rows, bool)
        batches = self._columns.batches(where.columns, whole=not where.goes_by_row(self._example(where)))
        return np.concatenate([self._meets(where, batch) for batch in batches])

    def decode(self, batch: Batch, field: Field) -> tuple[Values, Cells]:
        """What each distinct cell of a field means, and the cells."""
        if isinstance(field, Sql) and field not in batch.cells:
            batch.add([field], [field.evaluate(self._typed(field, batch))])
        if field not in batch.values:
            batch.values[field] = self.reading(field).convert(batch.cells[field].values)
        return batch.values[field], batch.cells[field]

    def _columns_behind(self, fields: list[Field]) -> list[str]:
        """Those of `where` included."""
        every = [*fields, self._where] if self._where else fields
        names = (name for field in every for name in (field.columns if isinstance(field, Sql) else [field]))
        return list(dict.fromkeys(names))

    def _add_to_tally(self, tallies: dict[Field, Tally], batch: Batch, field: Field) -> None:
        if field in tallies and tallies[field].is_closed:
            tallies[field] = tallies[field].with_unsorted(batch.rows)
            return
        values, cells = self.decode(batch, field)
        tally = Tally.of(values, cells.counts)
        tallies[field] = tallies[field] + tally if field in tallies else tally

    def _select(self, batch: Batch, keep: bool) -> Batch:
        if not self._where:
            return batch
        if keep and self._selected and self._selected.cells.keys() >= batch.cells.keys():
            return self._selected
        selected = batch.take(np.flatnonzero(self._meets(self._where, batch)))
        self._selected = selected if keep else None
        return selected

    def _meets(self, where: Sql, batch: Batch) -> NDArray[np.bool_]:
        chosen = where.evaluate(self._typed(where, batch))
        if chosen.dtype != pl.Boolean:
            raise StudyError(f"`where` ({where.text}) must be true or false in a row, as Age > 40 is.")
        return chosen.fill_null(False).to_numpy()

    def _example(self, sql: Sql) -> pl.DataFrame:
        self._columns.learn(sql.columns)
        return self._typed(sql, self._columns.head(sql.columns, 1)).clear()

    def _typed(self, sql: Sql, batch: Batch) -> pl.DataFrame:
        """The cleaned columns that an expression uses."""
        for name in sql.columns:
            if problem := self.problem(name):
                raise DataError(problem)
        cells = {name: batch.cells[name] for name in sql.columns}
        typed = {name: self.reading(name).typed(own.values)[own.index] for name, own in cells.items()}
        return pl.DataFrame(typed or None, height=batch.rows)
