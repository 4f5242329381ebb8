"""Rules as a Polars table. Only the columns that are asked for are computed."""

from collections.abc import Iterable
from functools import reduce
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from fourfold.errors import StudyError, suggest
from fourfold.formats import listed
from fourfold.rules.measures import COUNTS, MEASURES, USUAL, measure
from fourfold.study.model import SIDES

if TYPE_CHECKING:
    import pandas as pd

    from fourfold.rules.collection import Rules


def usual_columns(rules: "Rules") -> list[str]:
    counts = COUNTS[: rules.counts.shape[1]]
    return [*SIDES, *counts[:4], "n", *counts[4:], *USUAL, *rules.columns.columns]


def all_columns(rules: "Rules") -> list[str]:
    return list(dict.fromkeys([*usual_columns(rules), "rule", "length", *MEASURES]))


def tabulate(rules: "Rules", names: Iterable[str]) -> pl.DataFrame:
    return pl.DataFrame({name: _column(rules, name) for name in dict.fromkeys(names)})


def as_pandas(table: pl.DataFrame) -> "pd.DataFrame":
    if absent := [name for name in ("pandas", "pyarrow") if not find_spec(name)]:
        raise StudyError(f"This needs {listed(absent)}: pip install {' '.join(absent)}")
    return table.to_pandas()


def _column(rules: "Rules", name: str) -> pl.Series:
    if name not in all_columns(rules):
        raise StudyError(f"These rules have no column {name!r}. {suggest(name, all_columns(rules))}")
    if name in rules.columns:
        return rules.columns[name]
    if name in MEASURES:
        return pl.Series(measure(name, rules.counts, rules.rows), nan_to_null=True)
    if name in COUNTS:
        return pl.Series(rules.counts[:, COUNTS.index(name)], dtype=pl.Int64)
    if name in SIDES:
        return rules.sides[name].text()
    if name == "n":
        return pl.Series(reduce(np.add, rules.counts[:, :4].T), dtype=pl.Int64)
    if name == "length":
        return pl.Series(rules.antecedents.lengths + rules.succedents.lengths + rules.conditions.lengths)
    return rule_text(**tabulate(rules, SIDES).to_dict())


def rule_text(**sides: pl.Series) -> pl.Series:
    """What `str` gives for rules whose sides have these texts. A side that is left out is empty."""
    antecedent, succedent, condition = (pl.col(side) if side in sides else pl.lit("") for side in SIDES)
    parts = (
        pl.when(antecedent != "").then(antecedent),
        pl.lit("=>"),
        pl.when(succedent != "").then(succedent),
        pl.when(condition != "").then("/ " + condition),
    )
    return pl.DataFrame(sides).select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()
