"""Dates as people write them. They are held as days since 1970, with the time of day as a fraction."""

import math
from datetime import date, timedelta

import polars as pl

EPOCH = date(1970, 1, 1)

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAME = rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DAY, _YEAR, _GAP = r"[0-9]{1,2}", r"[0-9]{4}|[0-9]{2}", r"(?:[-/.,] ?| |\., )"
_ORDINAL = r"(?:st|nd|rd|th)?"
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
_TIME = (
    r"(?:t|,? +)(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2}(?:\.[0-9]+)?))?"
    r" ?(?<half>[ap]m)? ?(?:z|utc|gmt|[+-][0-9]{2}:?(?:[0-9]{2})?)?$"
)
_PLAIN_FORMS = [
    rf"(?<year>[0-9]{{4}})[-/.](?<month>{_DAY}|{_NAME})[-/.](?<day>{_DAY})",
    rf"(?<day>{_DAY}){_ORDINAL}{_GAP}?(?<month>{_NAME}){_GAP}?(?<year>{_YEAR})",
    rf"(?<month>{_NAME}){_GAP}(?<day>{_DAY}){_ORDINAL}{_GAP}(?<year>{_YEAR})",
]
_DAY_FIRST = rf"(?<day>{_DAY})[-/.] ?(?<month>{_DAY})[-/.] ?(?<year>{_YEAR})"
_MONTH_FIRST = rf"(?<month>{_DAY})[-/.] ?(?<day>{_DAY})[-/.] ?(?<year>{_YEAR})"


def parse_dates(texts: pl.Series, day_first: bool) -> pl.Series:
    """Days since 1970, or null where a text is no date. Times are local, whatever their zone."""
    text = pl.first().str.to_lowercase().str.replace(_WEEKDAY, "")
    day = text.str.replace(_TIME, "")
    forms = [*_PLAIN_FORMS, _DAY_FIRST if day_first else _MONTH_FIRST]
    days = pl.coalesce(_days(day.str.extract_groups(f"^{form}$")) for form in forms)
    return texts.to_frame().select(days + _fraction(text.str.extract_groups(_TIME))).to_series()


def _days(parts: pl.Expr) -> pl.Expr:
    year, month, day = (parts.struct.field(name) for name in ("year", "month", "day"))
    # Two-digit years turn where they do in spreadsheets.
    century = pl.when(year.str.len_bytes() == 4).then(pl.lit("")).when(year < "30").then(pl.lit("20"))
    month = month.str.head(3).replace(_MONTHS, [str(number) for number in range(1, 13)])
    written = century.otherwise(pl.lit("19")) + year + "-" + month + "-" + day
    return written.str.to_date("%Y-%m-%d", strict=False).to_physical().cast(pl.Float64)


def _fraction(parts: pl.Expr) -> pl.Expr:
    hour, minute, second = (
        parts.struct.field(name).cast(pl.Float64).fill_null(0) for name in ("hour", "minute", "second")
    )
    half = parts.struct.field("half")
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    return ((hour * 60 + minute) * 60 + second) / 86400


def day_number(day: date) -> float:
    return float(day.toordinal() - EPOCH.toordinal())


def day_of(number: float) -> date:
    return EPOCH + timedelta(math.floor(number))
