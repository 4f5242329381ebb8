"""`where` and `expression`: Polars SQL over the table's columns, and over nothing else."""

import re
from dataclasses import dataclass, field

import polars as pl

from fourfold.errors import StudyError, suggest

MAX_LENGTH = 10_000

# Polars opens the files that a subquery names as soon as it parses it, so the check is on the text.
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_QUERY = re.compile(r"(?i)(?<![a-z_])select\b|\(\s*(?:from|with|values|table)\b|\b(?:read|scan)_\w+\s*\(")
# Comments and other kinds of quotes could hide a query from that check.
_HIDING = re.compile(r"""--|/\*|[`$#;]|\w['"]|&['"]""")


@dataclass(frozen=True)
class Sql:
    setting: str
    text: str
    expression: pl.Expr = field(compare=False)
    columns: list[str] = field(compare=False)

    @classmethod
    def parse(cls, text: str, setting: str, names: list[str]) -> "Sql":
        if len(text) > MAX_LENGTH:
            raise StudyError(f"{setting} is longer than the limit of {MAX_LENGTH:,} characters.")
        bare = _QUOTED.sub("''", text)
        if _QUERY.search(bare):
            raise StudyError(f"{setting} may use only the table's own columns, not a query: {text}")
        if hiding := _HIDING.search(bare):
            raise StudyError(f"{setting} may not hold {hiding[0]!r} outside quotes: {text}")
        try:
            expression = pl.sql_expr(text)
        except pl.exceptions.PolarsError as error:
            raise StudyError(f"{setting} is not a Polars SQL expression: {error}") from None
        columns = list(dict.fromkeys(expression.meta.root_names()))
        for column in columns:
            if column not in names:
                hint = f"{suggest(column, names)} Text goes in 'single quotes', names in \"double\"."
                raise StudyError(f"{setting} names {column!r}, which is not a column. {hint}")
        return cls(setting, text, expression, columns)

    def goes_by_row(self, example: pl.DataFrame) -> bool:
        """Whether it looks at one row at a time, unlike `x - AVG(x)`, and so can go batch by batch."""
        self.evaluate(example)
        return self.expression.meta.is_row_separable(schema=example.schema)

    def evaluate(self, frame: pl.DataFrame) -> pl.Series:
        try:
            result = frame.with_columns(self.expression.alias("\0result"))
        except pl.exceptions.PolarsError as error:
            reason = str(error).splitlines()[0]
            raise StudyError(f"{self.setting} ({self.text}) cannot be computed: {reason}") from None
        return result.get_column("\0result")
