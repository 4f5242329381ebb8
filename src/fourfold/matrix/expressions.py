"""`where` and `expression`: Polars SQL over the table's columns, and over nothing else."""

import re
from dataclasses import dataclass, field

import polars as pl

from fourfold.errors import StudyError, suggest

MAX_LENGTH = 10_000
MAX_WORDS = 400
"""Names, keywords and operators. Polars takes minutes over a chain of a few thousand."""

_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_QUERY = re.compile(r"(?i)(?<![a-z_])select\b|\(\s*(?:from|with|values|table)\b")
# Comments and other kinds of quotes could hide a query from that pattern, so they are refused,
# and so is a call of a function that reads files, even in quotes.
_HIDING = re.compile(r"""--|/\*|[`$;]|[\w&]'""")
_READER = re.compile(r"""(?i)(?:read|scan)_\w+[\s"'`\]]*(?:\(|/[/*]|--|#)""")
_WORD = re.compile(r"[^\W\d]\w*|[-+*/%&|^<>=!~:@#\[]+")
_BARE_DATE = re.compile(r"(?i)(?<!date )(?<!timestamp )'[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9:.]{8,})?'")


@dataclass(frozen=True)
class Sql:
    setting: str
    text: str
    columns: list[str] = field(compare=False)

    @classmethod
    def parse(cls, text: str, setting: str, names: list[str]) -> "Sql":
        columns = list(dict.fromkeys(_parse(text, setting).meta.root_names()))
        for column in columns:
            if column not in names:
                hint = f"{suggest(column, names)} Text goes in 'single quotes', names in \"double\"."
                raise StudyError(f"{setting} names {column!r}, which is not a column. {hint}")
        return cls(setting, text, columns)

    def evaluate(self, frame: pl.DataFrame) -> pl.Series:
        try:
            return frame.with_columns(self._over(frame).alias("\0result")).get_column("\0result")
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            reason = str(error).partition("\n")[0]
            mend = ". Write AND and OR, not & and |." if re.search(r"`bit(and|or)`", reason) else ""
            raise StudyError(f"{self.setting} ({self.text}) cannot be computed: {reason}{mend}") from None

    def goes_by_row(self, example: pl.DataFrame) -> bool:
        """Whether it looks at one row at a time, unlike `x - AVG(x)`, and so can go batch by batch."""
        self.evaluate(example)
        return self._over(example).meta.is_row_separable(schema=example.schema)

    def _over(self, frame: pl.DataFrame) -> pl.Expr:
        """Beside a column of dates, '2020-01-31' is a date."""
        dated = any(dtype == pl.Datetime for dtype in frame.dtypes)
        return _parse(_BARE_DATE.sub(_as_date, self.text) if dated else self.text, self.setting)


def _as_date(literal: re.Match[str]) -> str:
    return f" {'TIMESTAMP' if literal[1] else 'DATE'} {literal[0]}"


def _parse(text: str, setting: str) -> pl.Expr:
    """Polars opens the files that a subquery names as soon as it parses it, so the text is checked first."""
    bare = _QUOTED.sub("''", text)
    if _QUERY.search(bare) or _READER.search(text):
        raise StudyError(f"{setting} may use only the table's own columns, not a query: {text}")
    if hiding := _HIDING.search(bare):
        raise StudyError(f"{setting} may not hold {hiding[0]!r} outside quotes. Check its spaces: {text}")
    if len(text) > MAX_LENGTH or len(_WORD.findall(bare)) > MAX_WORDS:
        raise StudyError(
            f"{setting} is past the limit of {MAX_LENGTH:,} characters or {MAX_WORDS} words and operators. "
            "Use IN (...) for a list, or add a column to the table."
        )
    try:
        return pl.sql_expr(text)
    except pl.exceptions.PolarsError as error:
        raise StudyError(f"{setting} is not a Polars SQL expression: {error}") from None
