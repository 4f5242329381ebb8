"""Tables in memory: Polars, pandas and Arrow."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from fourfold.errors import DataError
from fourfold.matrix.numerals import number_text
from fourfold.matrix.sources import Source


def open_frame(data: Any) -> Source:
    if isinstance(data, pl.DataFrame):
        return Source.of(data)
    if isinstance(data, pl.LazyFrame):
        return Source.of(data.collect())
    if "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame):
        return Source(
            list(map(str, data.columns)), len(data), _selector(lambda i: _from_pandas(data.iloc[:, i]))
        )
    if hasattr(data, "column_names") and hasattr(data, "__arrow_c_stream__"):
        return Source(data.column_names, data.num_rows, _selector(lambda i: _from_arrow(data.column(i))))
    if hasattr(data, "__arrow_c_stream__") and not hasattr(data, "dtype"):
        return Source.of(pl.DataFrame(data))
    raise DataError(f"Data is a path or a Polars, pandas or Arrow table, not a {type(data).__name__}.")


def _selector(convert: Callable[[int], pl.Series]) -> Callable[[list[int]], pl.DataFrame]:
    """Convert only the columns that are asked for, and those once."""
    converted = cache(convert)
    return lambda positions: pl.DataFrame({str(position): converted(position) for position in positions})


def _from_arrow(column: Any) -> pl.Series:
    if not getattr(column.type, "ordered", False):
        return pl.Series(column)
    column = column.combine_chunks() if hasattr(column, "chunks") else column
    return _categories(column.dictionary.to_pylist(), ordered=True).gather(pl.Series(column.indices))


def _from_pandas(column: Any) -> pl.Series:
    """This goes through distinct values, which needs no pyarrow and copes with mixed objects."""
    if getattr(getattr(column.dtype, "pyarrow_dtype", None), "ordered", False):
        return _from_arrow(column.array.__arrow_array__())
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
    if len(set(map(type, values))) == 1 and not isinstance(values[0], tuple):
        series = pl.Series(values, strict=False)
        if series.dtype != pl.Object and not series.has_nulls():
            return series
    return pl.Series([_text(value) for value in values], dtype=pl.String)


def _text(value: Any) -> str:
    return number_text(value) if isinstance(value, float) else str(value)
