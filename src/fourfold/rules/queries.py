"""Questions to a collection of rules. Each computes only the columns that it reads."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.errors import StudyError, suggest
from fourfold.rules.grouping import Index
from fourfold.rules.measures import MEASURES
from fourfold.rules.tables import all_columns, tabulate, usual_columns
from fourfold.study.model import SIDES

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules

Selection = Sequence[int] | NDArray[Any] | pl.Series | pl.Expr


def positions(rules: "Rules", selection: Selection) -> Index:
    """Positions from positions, from a mask, or from a Boolean expression. A null counts as false."""
    if isinstance(selection, pl.Expr):
        selection = _evaluate(rules, [selection.alias("selection")]).to_series()
        if selection.dtype != pl.Boolean:
            raise StudyError('An expression that selects rules is true or false, as pl.col("lift") > 2 is.')
    if isinstance(selection, pl.Series) and selection.dtype == pl.Boolean:
        selection = selection.fill_null(False)
    index = np.asarray(selection)
    if index.dtype == bool and index.shape == (len(rules),):
        return np.flatnonzero(index)
    if index.ndim == 1 and (index.dtype.kind in "iu" or not len(index)):
        return index.astype(np.intp, copy=False)
    raise StudyError(
        f"Select rules by their positions, by a mask of all {len(rules):,} of them, or by an expression "
        f'such as pl.col("lift") > 2. This has {index.size:,} values of type {index.dtype}.'
    )


def passing(rules: "Rules", tests: Iterable[Selection], values: dict[str, Any]) -> Index:
    tests = [*tests, *(_has(rules, name, value) for name, value in values.items())]
    passed = np.zeros(len(rules), np.intp)
    for test in tests:
        passed[positions(rules, test)] += 1
    return np.flatnonzero(passed == len(tests))


def _has(rules: "Rules", name: str, value: Any) -> pl.Expr:
    values = list(value) if isinstance(value, list | tuple | set) else [value]
    if isinstance(dtype := rules.head(0)[name].dtype, pl.Enum):
        for wrong in set(values) - {None, *dtype.categories}:
            raise StudyError(f"There is no {name} {wrong!r}. {suggest(str(wrong), dtype.categories)}")
    return pl.any_horizontal(False, *map(pl.col(name).eq_missing, values))


def mentions(rules: "Rules", name: str, side: str | None) -> NDArray[np.bool_]:
    if name not in rules.attributes:
        raise StudyError(f"There is no attribute {name!r}. {suggest(name, rules.attributes)}")
    if side is not None and side not in SIDES:
        raise StudyError(f"A rule has no side {side!r}. {suggest(side, SIDES)}")
    sides = [rules.sides[side]] if side else rules.sides.values()
    return np.asarray(np.any([cedents.mentions(name) for cedents in sides], axis=0))


def ordering(
    rules: "Rules", by: Sequence[str | pl.Expr], descending: bool | Sequence[bool] | None
) -> pl.Series:
    if descending is None:
        descending = [isinstance(k, str) and k in MEASURES and MEASURES[k].larger_is_better for k in by]
    keys = [pl.col(key) if isinstance(key, str) else key for key in by]
    order = pl.arg_sort_by(keys, descending=descending, nulls_last=True, maintain_order=True)
    return _evaluate(rules, [order]).to_series()


def with_columns(
    rules: "Rules", columns: Iterable[pl.Series | pl.Expr], named: dict[str, Any]
) -> pl.DataFrame:
    renamed = (_as_expression(new).alias(name) for name, new in named.items())
    added = _evaluate(rules, [*map(_as_expression, columns), *renamed])
    for name in set(added.columns) & set(all_columns(rules)) - set(rules.columns.columns):
        raise StudyError(f"The column {name!r} is computed from the rules. Choose another name.")
    return pl.DataFrame(rules.columns.to_dict() | added.to_dict())


def _as_expression(values: Any) -> pl.Expr:
    if isinstance(values, pl.Expr):
        return values
    return pl.lit(pl.Series(values) if np.iterable(values) and not isinstance(values, str) else values)


def _evaluate(rules: "Rules", expressions: list[pl.Expr]) -> pl.DataFrame:
    """The expressions' values, one for each rule."""
    names = ["a"]  # Some column has to give the table its height.
    for expression in expressions:
        names += usual_columns(rules) if expression.meta.has_multiple_outputs() else []
        names += expression.meta.root_names()
    table = tabulate(rules, names)
    try:
        return table.with_columns(expressions).select(
            table.lazy().select(expressions).collect_schema().names()
        )
    except pl.exceptions.PolarsError as error:
        raise StudyError(f"Polars cannot compute this for the rules: {error}") from error
