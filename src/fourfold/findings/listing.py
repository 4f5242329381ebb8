"""Findings as a list that reads well and turns into a table."""

from typing import TYPE_CHECKING

import polars as pl

from fourfold.findings.summary import Finding
from fourfold.notices import inert
from fourfold.rules.tables import as_pandas

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(["kind", "label", "succedent", "group", "reference"], pl.String()),
        **dict.fromkeys(["rows", "observed"], pl.Int64()),
        **dict.fromkeys(["expected", "odds_ratio", "lower", "upper", "p_adjusted"], pl.Float64()),
        "rules": pl.Int64(),
        "text": pl.String(),
    }
)


class Findings(list[Finding]):
    def to_polars(self) -> pl.DataFrame:
        """A row for each finding. `lower` and `upper` are the ends of its interval."""
        rows = [{**dict(each), "lower": each.interval[0], "upper": each.interval[1]} for each in self]
        return pl.DataFrame([[row[name] for name in _COLUMNS] for row in rows], _COLUMNS, orient="row")

    def to_pandas(self) -> "pd.DataFrame":
        return as_pandas(self.to_polars())

    def __repr__(self) -> str:
        return "\n".join(f"{n}. {inert(each.text)}" for n, each in enumerate(self, start=1)) or "No findings"
