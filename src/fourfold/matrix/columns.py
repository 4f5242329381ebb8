"""The columns of a source: their names, their cells in batches, and how each is read."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
import polars as pl

from fourfold.errors import StudyError, suggest
from fourfold.matrix.batches import Batch
from fourfold.matrix.distinct import Cells
from fourfold.matrix.guessing import read_text
from fourfold.matrix.headers import column_names
from fourfold.matrix.numerals import Decimal, telling_decimal
from fourfold.matrix.readings import Reading, as_texts, read_typed
from fourfold.matrix.sources import BATCH_ROWS, Source
from fourfold.matrix.tallies import MOST_VALUES
from fourfold.matrix.texts import show, tidy
from fourfold.study.model import Data

BATCH_CELLS = 1 << 23


class Columns:
    def __init__(self, source: Source, settings: Data, threads: int) -> None:
        self.source = source
        self.settings = settings
        self.positions = {name: position for position, name in enumerate(column_names(source.header))}
        self.readings: dict[str, Reading] = {}
        few_cells = source.rows * max(len(source.header), 16) <= BATCH_CELLS
        self.are_small = few_cells or (source.in_memory and source.rows <= BATCH_ROWS)
        # One pool serves all batches, since every new thread would hold on to memory of its own.
        self._pool = ThreadPoolExecutor(threads) if threads > 1 else None
        self._whole = Batch(source.rows, self._pool)
        for name in settings.kinds:
            self.check(name, "`kinds`")
        for name in filter(None, dict(settings.na_by_column)):
            self.check(name, "`na`")

    def check(self, name: str, who: str) -> None:
        if name not in self.positions:
            hint = suggest(name, self.positions)
            if whole := [each for each in self.positions if each.startswith((f"{name} (", f"{name}("))]:
                hint = f'Did you mean "{whole[0]}"? In a rule or formula, write it in double quotes.'
            raise StudyError(f"{who} names {name!r}, which is not a column of the table. {hint}")

    def batches(self, names: list[str], whole: bool = False) -> Iterator[Batch]:
        names = names or [next(iter(self.positions))]
        if self.are_small or whole:
            if new := [name for name in names if name not in self._whole.cells]:
                self._whole.add(new, self.source.read(self._at(new)).get_columns())
            yield self._whole
        else:
            for frame in self.source.batches(self._at(names), min(BATCH_ROWS, BATCH_CELLS // len(names))):
                yield self._batch(names, frame)

    def head(self, names: list[str], rows: int) -> Batch:
        names = names or [next(iter(self.positions))]
        return self._batch(names, self.source.read(self._at(names), rows))

    def learn(self, names: list[str]) -> None:
        """Decide how to read these columns. Those of text take a pass over all rows."""
        if not (names := [name for name in names if name not in self.readings]):
            return
        example = next(self.batches(names)) if self.are_small else self.head(names, 1000)
        texts: dict[str, Counter[str]] = {}
        for name in names:
            if reading := self._read_typed(name, example.cells[name].values):
                self.readings[name] = reading
            else:
                texts[name] = Counter()
        for batch in self.batches(list(texts)) if texts else ():
            for name, counts in texts.items():
                if len(counts) < MOST_VALUES:
                    counts.update(_texts_of(batch.cells[name]))
            if min(map(len, texts.values())) >= MOST_VALUES:
                break
        for name, counts in texts.items():
            dtype = example.cells[name].values.dtype
            settings = self.settings.for_column(name)
            self.readings[name] = read_text(name, counts, dtype, settings, self._usual_decimal)

    def problem(self, name: str, listed: bool = False) -> str | None:
        """Why and where a column is ambiguous, and which setting decides. Listed values need no guess."""
        if self.settings.duplicates == "error" and name in self._namesakes:
            written, names = self.source.header[self.positions[name]], self._namesakes[name]
            places = " and ".join(str(position + 1) for position in self._at(names))
            return (
                f"The header is ambiguous: columns {places} are both named {written!r}. "
                f'Rename the duplicate, or set `duplicates = "number"` to call them {show(names)}.'
            )
        if (doubt := self.readings[name].doubt) and not listed:
            place = self.source.place(self._first_row(name, doubt.cell))
            return f"In column {name!r}, {show([doubt.cell])} in {place} {doubt.what}. {doubt.mend}"
        return None

    def _read_typed(self, name: str, values: pl.Series) -> Reading | None:
        reading = read_typed(values.dtype, self.settings.for_column(name).na)
        if kind := self.settings.kinds.get(name):
            return reading if reading and reading.kind == kind else None
        # Long identifiers would run together as floats.
        top = values.max() if values.dtype.is_integer() else None
        return None if isinstance(top, int) and top >= 10**15 else reading

    def _at(self, names: list[str]) -> list[int]:
        return [self.positions[name] for name in names]

    def _batch(self, names: list[str], frame: pl.DataFrame) -> Batch:
        return Batch(frame.height, self._pool).add(names, frame.get_columns())

    @cached_property
    def _namesakes(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for written, name in zip(self.source.header, self.positions, strict=True):
            groups.setdefault(written or name, []).append(name)
        return {name: names for names in groups.values() if len(names) > 1 for name in names}

    def _first_row(self, name: str, text: str) -> int:
        start = 0
        for batch in self.batches([name]):
            cells = batch.cells[name]
            matches = np.array([tidy(cell or "") == text for cell in as_texts(cells.values)])
            if matches.any():
                break
            start += batch.rows
        return start + int(matches[cells.index].argmax())

    def _usual_decimal(self, example: str) -> Decimal | None:
        """The mark for 1.234 or 1,234: that of the other columns, or else the only likely one."""
        separator, point = self.source.separator, "," not in example
        likely = separator == "," or (point and separator != ";")
        return self._telling_decimal or ("." if likely else None)

    @cached_property
    def _telling_decimal(self) -> Decimal | None:
        head = self.source.read(list(self.positions.values()), 1000)
        texts = [column for column in head if column.dtype == pl.String]
        return telling_decimal(pl.concat(texts).unique().str.strip_chars()) if texts else None


def _texts_of(cells: Cells) -> dict[str, int]:
    counts = zip(as_texts(cells.values[:MOST_VALUES]), cells.counts[:MOST_VALUES].tolist(), strict=True)
    return {text: rows for text, rows in counts if text is not None}
