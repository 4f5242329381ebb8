"""How a column is read: its kind, its gaps and its spellings, all decided from its distinct values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from fourfold.matrix.numerals import number_text
from fourfold.matrix.tallies import Values

Kind = Literal["number", "date", "boolean", "text"]

_MICROSECONDS_A_DAY = 86_400_000_000


@dataclass(frozen=True)
class Doubt:
    """A value that makes a column ambiguous. Such a column is text, usable only with its values listed."""

    value: str
    what: str
    mend: str


@dataclass(frozen=True)
class Reading:
    kind: Kind
    convert: Callable[[pl.Series], Values]
    order: tuple[str, ...] = ()
    """The categories of an Enum, an ordered Categorical or a labelled variable."""
    notes: tuple[str, ...] = ()
    doubt: Doubt | None = None

    def typed(self, raw: pl.Series) -> pl.Series:
        """The values as `where` and `expression` see them."""
        if raw.dtype.is_temporal():
            return raw
        values = self.convert(raw)
        if values.dtype != float:
            texts = pl.Series(values.tolist(), dtype=pl.String)
            return texts == "true" if self.kind == "boolean" else texts
        numbers = pl.Series(values, nan_to_null=True)
        if self.kind == "date":
            return (numbers * 86_400_000).round().cast(pl.Int64).cast(pl.Datetime("ms"))
        return numbers


def read_typed(dtype: pl.DataType, na: list[str]) -> Reading | None:
    """The reading of a column whose type says what it holds."""
    if dtype.is_numeric():
        gaps = numbers_among(na)
        return Reading("number", lambda raw: without(_floats(raw), gaps))
    if dtype == pl.Boolean:
        return Reading("boolean", lambda raw: np.array([_WORDS[value] for value in raw.to_list()], object))
    if dtype in (pl.Date, pl.Datetime):
        return Reading("date", _days)
    if dtype in (pl.Time, pl.Duration):
        unit, seconds = ("hours", 3600) if dtype == pl.Time else ("days", 86400)
        return Reading("number", lambda raw: _seconds(raw) / seconds, notes=(f"counted in {unit}",))
    return None


_WORDS = {True: "true", False: "false", None: None}


def as_texts(raw: pl.Series) -> list[str | None]:
    """Cells of any type as text."""
    values = raw.to_list()
    if raw.dtype in (pl.String, pl.Categorical, pl.Enum):
        return values
    if raw.dtype.is_float():
        return [None if value is None or value != value else number_text(value) for value in values]
    return [None if value is None else str(value) for value in values]


def _floats(raw: pl.Series) -> Values:
    if raw.dtype != pl.Float64 and not raw.dtype.is_integer():
        raw = raw.cast(pl.String).cast(pl.Float64)  # so that a 32-bit 0.7 is not below the cut 0.7
    return raw.to_numpy().astype(float)


def _days(raw: pl.Series) -> Values:
    if raw.dtype == pl.Date:
        return _floats(raw.to_physical())
    return _floats(raw.dt.replace_time_zone(None).dt.epoch("us")) / _MICROSECONDS_A_DAY


def _seconds(raw: pl.Series) -> Values:
    return _floats(raw.cast(pl.Duration("us")).to_physical()) / 1e6


def numbers_among(texts: list[str]) -> list[float]:
    if not texts:
        return []
    return pl.Series(texts).cast(pl.Float64, strict=False).drop_nulls().to_list()


def without(numbers: Values, gaps: list[float]) -> Values:
    return np.where(np.isin(numbers, gaps), np.nan, numbers) if gaps else numbers
