"""Tables in memory: Polars, pandas and Arrow."""

import sys
from typing import Any

import numpy as np
import polars as pl

from fourfold.errors import DataError
from fourfold.matrix.headers import column_names
from fourfold.matrix.numerals import number_text
from fourfold.matrix.sources import Source
from fourfold.study.model import Data


def open_frame(data: Any, settings: Data) -> Source:
    if isinstance(data, pl.DataFrame):
        return Source.of(data)
    if isinstance(data, pl.LazyFrame):
        return Source.of(data.collect())
    if "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame):
        names = column_names([str(name) for name in data.columns], settings, [])
        return Source(names, len(data), lambda wanted: _from_pandas(data, names, wanted))
    if hasattr(data, "__arrow_c_stream__") and not hasattr(data, "dtype"):
        return Source.of(_from_arrow(data, settings))
    raise DataError(f"Data is a path or a Polars, pandas or Arrow table, not a {type(data).__name__}.")


def _from_arrow(table: Any, settings: Data) -> pl.DataFrame:
    if not hasattr(table, "rename_columns"):
        return pl.DataFrame(table)
    table = table.rename_columns(column_names(table.column_names, settings, []))
    frame = pl.DataFrame(table)
    ordered = [field.name for field in table.schema if getattr(field.type, "ordered", False)]
    return frame.with_columns(_from_ordered_arrow(table[name]).alias(name) for name in ordered)


def _from_ordered_arrow(column: Any) -> pl.Series:
    column = column.combine_chunks() if hasattr(column, "chunks") else column
    return _categories(column.dictionary.to_pylist(), ordered=True).gather(pl.Series(column.indices))


def _from_pandas(frame: Any, names: list[str], wanted: list[str]) -> pl.DataFrame:
    return pl.DataFrame(
        [_from_pandas_column(frame.iloc[:, names.index(name)]).alias(name) for name in wanted]
    )


def _from_pandas_column(column: Any) -> pl.Series:
    """This goes through distinct values, which needs no pyarrow and copes with mixed objects."""
    if getattr(column.dtype, "tz", None):
        column = column.dt.tz_localize(None)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return pl.Series(column.to_numpy())
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "mM":
        return pl.Series(column.dt.as_unit("us").to_numpy())
    if column.dtype.name == "category":
        codes, values = (
            column.cat.codes.to_numpy(),
            _categories(list(column.cat.categories), column.cat.ordered),
        )
    else:
        try:
            codes, distinct = column.factorize()
        except TypeError:  # lists and the like
            codes, distinct = column.astype(str).factorize()
        values = _series(distinct.tolist())
    # pandas codes a gap as -1, which picks the last value.
    return values.extend_constant(None, 1).gather(codes.astype(np.int64))


def _categories(values: list[Any], ordered: bool) -> pl.Series:
    if not ordered:
        return _series(values)
    texts = [_text(value) for value in values]
    return pl.Series(texts, dtype=pl.Enum(list(dict.fromkeys(texts))))


def _series(values: list[Any]) -> pl.Series:
    if len(set(map(type, values))) == 1 and not isinstance(values[0], int | tuple):
        series = pl.Series(values, strict=False)
        if series.dtype != pl.Object:
            return series
    return pl.Series([_text(value) for value in values], dtype=pl.String)


def _text(value: Any) -> str:
    return number_text(value) if isinstance(value, float) else str(value)
