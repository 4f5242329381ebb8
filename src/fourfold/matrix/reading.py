"""A table: the source's columns, cleaned and typed, in the rows that `where` selects.

Everything goes batch by batch. A small table is one batch, which is kept with all that is known about it.
"""

import os
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from fourfold.errors import DataError, StudyError, suggest
from fourfold.matrix.distinct import Cells
from fourfold.matrix.expressions import Sql
from fourfold.matrix.guessing import TextColumn, tidy
from fourfold.matrix.numerals import Decimal, telling_decimal
from fourfold.matrix.opening import open_source
from fourfold.matrix.readings import Reading, as_texts, read_typed
from fourfold.matrix.sources import Source
from fourfold.matrix.tallies import MOST_VALUES, Tally, Values
from fourfold.study.model import Data, Definition

BATCH_CELLS = 1 << 23
BATCH_ROWS = 1 << 18


def open_table(data: object = None, settings: Data | None = None) -> "Table":
    """Open a path or a frame, or without one the path in the settings."""
    if isinstance(data, Table):
        return data
    settings = settings or Data()
    if data is None and (data := settings.path) is None:
        raise StudyError('The study names no data. Add `data = "FILE"` to it, or give the data (--data).')
    source = open_source(data, settings)
    path = Path(data).expanduser().absolute() if isinstance(data, str | os.PathLike) else None
    return Table(source, settings.model_copy(update={"path": path}))


class Batch:
    """Some rows of some columns, with what has been worked out about them."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.rows = frame.height
        self.columns = frame.to_dict()
        self.decoded: dict[str | Sql, tuple[Values, Cells]] = {}
        self._cells: dict[str, Cells] = {}

    def cells(self, name: str) -> Cells:
        if name not in self._cells:
            self._cells[name] = Cells.of(self.columns[name])
        return self._cells[name]


Field = str | Sql
"""What an attribute is made from: a column or an expression."""


class Table:
    def __init__(self, source: Source, settings: Data) -> None:
        self.source = source
        self.settings = settings
        self.names = source.names
        if not source.rows or not source.names:
            raise DataError(
                "The table is empty: it has no rows of data. Check the file, `sheet` and `header_row`."
            )
        for name in settings.kinds:
            self._check_column(name, "`kinds`")
        self._where = Sql.parse(settings.where, "`where`", self.names) if settings.where else None
        self._readings: dict[Field, Reading] = {}
        self._tallies: dict[Field, Tally] = {}
        self._kept: dict[bool, Batch] = {}
        self._rows = None if self._where else source.rows

    @property
    def notes(self) -> list[str]:
        """The guesses made about the file as a whole."""
        return self.source.notes

    def column_notes(self) -> list[str]:
        """The guesses made about the columns read so far."""
        return [
            f"{name}: {'; '.join(reading.notes)}."
            for name, reading in self._readings.items()
            if reading.notes and isinstance(name, str)
        ]

    @property
    def rows(self) -> int:
        """How many rows `where` selects."""
        if self._rows is None:
            self._rows = sum(batch.rows for batch in self.batches([]))
        return self._rows

    def field(self, name: str, definition: Definition) -> Field:
        if definition.expression is not None:
            return Sql.parse(definition.expression, f"The expression of {name}", self.names)
        self._check_column(
            definition.column or name, f"The attribute {name}" if definition.column else "The study"
        )
        return definition.column or name

    def reading(self, field: Field) -> Reading:
        if field not in self._readings:
            self._learn([field])
        return self._readings[field]

    def tally(self, field: Field) -> Tally:
        self.survey([field])
        return self._tallies[field]

    def survey(self, fields: list[Field]) -> None:
        """Tally these fields in one pass over the table."""
        fields = [field for field in dict.fromkeys(fields) if field not in self._tallies]
        if not fields:
            return
        tallies: dict[Field, Tally] = {}
        for batch in self.batches(fields):
            for field in fields:
                values, cells = self.decode(batch, field)
                tally = Tally.of(values, cells.counts)
                tallies[field] = tallies[field] + tally if field in tallies else tally
        self._tallies |= tallies

    def batches(self, fields: list[Field]) -> Iterator[Batch]:
        """The selected rows, with the columns that these fields need."""
        fields = [*fields, self._where] if self._where else fields
        self._learn(fields)
        whole = any(self._needs_all_rows(field) for field in fields if isinstance(field, Sql))
        rows = 0
        for batch in self._raw_batches(_columns(fields), whole):
            if (selected := self._select(batch) if self._where else batch).rows:
                rows += selected.rows
                yield selected
        if not rows:
            raise DataError(f"The table is empty: no row satisfies `where` ({self.settings.where}).")
        self._rows = rows

    def decode(self, batch: Batch, field: Field) -> tuple[Values, Cells]:
        """The cells of a field, and what each distinct one means."""
        if field not in batch.decoded:
            cells = Cells.of(self._evaluate(field, batch)) if isinstance(field, Sql) else batch.cells(field)
            batch.decoded[field] = self.reading(field).convert(cells.values), cells
        return batch.decoded[field]

    def problem(self, field: Field) -> str | None:
        """Why the column is ambiguous, where, and which setting decides."""
        if (doubt := self.reading(field).doubt) is None:
            return None
        assert isinstance(field, str)
        start = 0
        for batch in self._raw_batches([field]):
            cells = batch.cells(field)
            matches = np.array([tidy(text or "") == doubt.value for text in as_texts(cells.values)])
            if matches.any():
                start += int(matches[cells.index].argmax())
                break
            start += batch.rows
        return (
            f"In column {field!r}, {doubt.value!r} in {self.source.place(start)} {doubt.what}. {doubt.mend}"
        )

    def _check_column(self, name: str, who: str) -> None:
        if name not in self._positions:
            raise StudyError(
                f"{who} names {name!r}, which is not a column of the table. {suggest(name, self.names)}"
            )

    @cached_property
    def _positions(self) -> frozenset[str]:
        return frozenset(self.names)

    def _raw_batches(self, names: list[str], whole: bool = False) -> Iterator[Batch]:
        names = names or self.names[:1]
        if self.source.rows * len(self.names) <= BATCH_CELLS or whole:
            yield self._loaded(names)
            return
        for frame in self.source.batches(names, min(BATCH_ROWS, BATCH_CELLS // len(names))):
            yield Batch(frame)

    def _loaded(self, names: list[str]) -> Batch:
        if False not in self._kept:
            self._kept[False] = Batch(self.source.read(names))
        batch = self._kept[False]
        if new := [name for name in names if name not in batch.columns]:
            batch.columns |= self.source.read(new).to_dict()
        return batch

    def _select(self, batch: Batch) -> Batch:
        assert self._where
        loaded = batch is self._kept.get(False)
        if loaded and True in self._kept and self._kept[True].columns.keys() == batch.columns.keys():
            return self._kept[True]
        chosen = self._evaluate(self._where, batch)
        if chosen.dtype != pl.Boolean:
            raise StudyError(
                f"`where` ({self._where.text}) should be true or false in each row, as in Age > 40."
            )
        selected = Batch(pl.DataFrame(batch.columns).filter(chosen))
        if loaded:
            self._kept[True] = selected
        return selected

    def _needs_all_rows(self, sql: Sql) -> bool:
        if self.source.rows * len(self.names) <= BATCH_CELLS:
            return True
        typed = self._typed(sql, Batch(self.source.head(sql.columns or self.names[:1], 1)))
        sql.evaluate(typed)
        return not sql.by_row(typed.schema)

    def _evaluate(self, sql: Sql, batch: Batch) -> pl.Series:
        return sql.evaluate(self._typed(sql, batch))

    def _typed(self, sql: Sql, batch: Batch) -> pl.DataFrame:
        typed = {"\0row": pl.repeat(None, batch.rows, eager=True)}
        for name in sql.columns:
            if problem := self.problem(name):
                raise DataError(problem)
            cells = batch.cells(name)
            typed[name] = self.reading(name).typed(cells.values)[cells.index]
        return pl.DataFrame(typed)

    def _learn(self, fields: list[Field]) -> None:
        """Decide how to read these fields. Text takes a pass over the table, whatever `where` selects."""
        names = [name for name in _columns(fields) if name not in self._readings]
        dtypes, texts = self.source.dtypes(names) if names else {}, {}
        for name, dtype in dtypes.items():
            kind, reading = self.settings.kinds.get(name), read_typed(dtype, self.settings.na)
            if reading and kind in (None, reading.kind):
                self._readings[name] = reading
            else:
                texts[name] = Counter[str]()
        for batch in self._raw_batches(list(texts)) if texts else ():
            for name, counts in texts.items():
                if len(counts) < MOST_VALUES:
                    cells = batch.cells(name)
                    counts.update(dict(zip(as_texts(cells.values), cells.counts.tolist(), strict=True)))
                    del counts[None]
        for name, counts in texts.items():
            column = TextColumn(name, counts, dtypes[name], self.settings, self._usual_decimal)
            self._readings[name] = column.reading()
        for sql in fields:
            if isinstance(sql, Sql) and sql not in self._readings and sql is not self._where:
                dtype = self._evaluate(sql, Batch(self.source.head(sql.columns or self.names[:1], 1))).dtype
                self._readings[sql] = read_typed(dtype, []) or Reading(
                    "text", lambda raw: np.array(as_texts(raw), object)
                )

    def _usual_decimal(self, example: str) -> Decimal | None:
        separator = self.source.guesses.get("separator")
        if separator in (",", None) and "," not in example:
            return "."
        return self._telling_decimal or (
            "." if separator == "," or (separator != ";" and "," not in example) else None
        )

    @cached_property
    def _telling_decimal(self) -> Decimal | None:
        texts = self.source.head(self.names, 1000).select(pl.col(pl.String))
        return telling_decimal(pl.concat(texts.get_columns()).unique().str.strip_chars())


def _columns(fields: list[Field]) -> list[str]:
    names = (field.columns if isinstance(field, Sql) else [field] for field in fields)
    return list(dict.fromkeys(name for some in names for name in some))
