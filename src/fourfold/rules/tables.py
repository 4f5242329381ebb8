"""Rules as a Polars table. Only the columns that are asked for are computed."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

import polars as pl

from fourfold.errors import StudyError, suggest
from fourfold.rules.measures import COUNTS, MEASURES, USUAL, Tables

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules

SIDES = ("antecedent", "succedent", "condition")


def usual_columns(rules: "Rules") -> list[str]:
    counts = COUNTS[: rules.counts.shape[1]]
    return [*SIDES, *counts[:4], "n", *counts[4:], *USUAL, *rules.columns.columns]


def all_columns(rules: "Rules") -> list[str]:
    return list(dict.fromkeys([*usual_columns(rules), "rule", "length", *MEASURES]))


def tabulate(rules: "Rules", names: Iterable[str]) -> pl.DataFrame:
    tables = cache(lambda: Tables(rules.counts, rules.rows))

    def column(name: str) -> pl.Series:
        if name not in all_columns(rules):
            raise StudyError(f"These rules have no column {name!r}. {suggest(name, all_columns(rules))}")
        if name in rules.columns:
            return rules.columns[name]
        if name in MEASURES:
            return pl.Series(MEASURES[name](tables()), nan_to_null=True)
        if name in COUNTS:
            return pl.Series(rules.counts[:, COUNTS.index(name)], dtype=pl.Int64)
        if name in SIDES:
            return rules.sides[name].text()
        if name == "n":
            return pl.Series(tables().n).cast(pl.Int64)
        if name == "length":
            return pl.Series(sum(side.lengths for side in rules.sides.values()))
        return _whole_text(rules)

    return pl.DataFrame({name: column(name) for name in dict.fromkeys(names)})


def _whole_text(rules: "Rules") -> pl.Series:
    antecedent, succedent, condition = map(pl.col, SIDES)
    parts = (
        pl.when(antecedent != "").then(antecedent),
        pl.lit("=>"),
        pl.when(succedent != "").then(succedent),
        pl.when(condition != "").then("/ " + condition),
    )
    return tabulate(rules, SIDES).select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()


def columns_behind(rules: "Rules", expressions: Iterable[pl.Expr]) -> pl.DataFrame:
    """Just the columns that these expressions read, and one that gives the table its height."""
    names = ["a"]
    for expression in expressions:
        names += usual_columns(rules) if expression.meta.has_multiple_outputs() else []
        names += expression.meta.root_names()
    return tabulate(rules, names)
