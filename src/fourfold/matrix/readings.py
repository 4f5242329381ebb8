"""How a column is read: what its distinct cells mean."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from fourfold.matrix.numerals import number_text
from fourfold.matrix.tallies import Values

Kind = Literal["number", "date", "boolean", "text"]

_DAY = 86_400_000_000  # in microseconds
_TRUTH = {True: "true", False: "false", None: None}


@dataclass(frozen=True)
class Doubt:
    """A cell that makes a column ambiguous. The column is then text, usable only with its values listed."""

    cell: str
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

    @property
    def is_quantity(self) -> bool:
        return self.kind in ("number", "date")

    def typed(self, raw: pl.Series) -> pl.Series:
        """The values as `where` and `expression` see them."""
        if raw.dtype in (pl.Time, pl.Duration):
            return raw
        values = self.convert(raw)
        if not self.is_quantity:
            texts = pl.Series(values.tolist(), dtype=pl.String)
            return texts == "true" if self.kind == "boolean" else texts
        numbers = pl.Series(values, nan_to_null=True)
        if self.kind == "date":
            return (numbers * (_DAY // 1000)).round().cast(pl.Int64).cast(pl.Datetime("ms"))
        return numbers


def read_typed(dtype: pl.DataType, na: list[str]) -> Reading | None:
    """The reading of a column whose type says what it holds."""
    if dtype.is_numeric():
        return Reading("number", lambda raw: without(_floats(raw), na))
    if dtype == pl.Boolean:
        return Reading("boolean", lambda raw: np.array([_TRUTH[value] for value in raw.to_list()], object))
    if not dtype.is_temporal():
        return None
    if dtype == pl.Time:
        return Reading("number", lambda raw: _microseconds(raw) / (_DAY / 24), notes=("counted in hours",))
    if dtype == pl.Duration:
        return Reading("number", lambda raw: _microseconds(raw) / _DAY, notes=("counted in days",))
    return Reading("date", _days)


def as_texts(raw: pl.Series) -> list[str | None]:
    """Cells of any type as text."""
    values = raw.to_list()
    if isinstance(raw.dtype, pl.String):
        return values
    if raw.dtype.is_float():
        return [None if np.isnan(value) else number_text(value) for value in _floats(raw).tolist()]
    return [None if value is None else str(value) for value in values]


AS_TEXT = Reading("text", lambda raw: np.array(as_texts(raw), object))


def without(numbers: Values, na: list[str]) -> Values:
    """With gaps for the numbers that `na` names."""
    if not na:
        return numbers
    codes = pl.Series(na).cast(pl.Float64, strict=False).to_numpy()
    return np.where(np.isin(numbers, codes), np.nan, numbers)


def _floats(raw: pl.Series) -> Values:
    if not raw.dtype.is_integer() and raw.dtype != pl.Float64:
        raw = raw.cast(pl.String).cast(pl.Float64)  # so that a 32-bit 0.7 is not below the cut 0.7
    elif raw.dtype in (pl.Int128, pl.UInt128):
        raw = raw.cast(pl.Float64)
    return raw.to_numpy().astype(float)


def _days(raw: pl.Series) -> Values:
    if raw.dtype == pl.Date:
        return _floats(raw.to_physical())
    return _floats(raw.dt.replace_time_zone(None).dt.epoch("us")) / _DAY


def _microseconds(raw: pl.Series) -> Values:
    return _floats(raw.cast(pl.Duration("us")).to_physical())
