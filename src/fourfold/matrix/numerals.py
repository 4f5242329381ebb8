"""Numbers as people write them."""

import re
from collections.abc import Iterable
from typing import Literal

import polars as pl

Decimal = Literal[".", ","]

_GROUPING = " '’\u00a0\u202f"
_CURRENCIES = "$€£¥"
_IS_CODE = re.compile(r"0[0-9]+(\.[0-9]+)?|[0-9]{16,}").fullmatch


def _pattern(decimal: Decimal) -> str:
    group, point = f"[{_other(decimal)}{_GROUPING}]", re.escape(decimal)
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+)"
    return rf"^[+-]?(?:(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][+-]?[0-9]+)?|(?i:inf|infinity))$"


def _other(decimal: Decimal) -> Decimal:
    return "," if decimal == "." else "."


def parse_numbers(texts: pl.Series, decimal: Decimal) -> pl.Series:
    """Floats, or null where a text is no number with this decimal mark. A unit is passed over."""
    if decimal == "." and (plain := texts.cast(pl.Float64, strict=False)).null_count() == texts.null_count():
        return plain
    text = pl.first().str.replace("−", "-", literal=True).str.replace(r"^\((.*)\)$", "-$1")
    text = text.str.replace_all(rf"^(-?)[{_CURRENCIES}]\s?|\s?[%{_CURRENCIES}]$", "$1")
    digits = text.str.replace_all(f"[{_other(decimal)}{_GROUPING}]", "").str.replace(",", ".", literal=True)
    number = pl.when(text.str.contains(_pattern(decimal))).then(digits.cast(pl.Float64, strict=False))
    return texts.to_frame().select(number).to_series()


def units(texts: Iterable[str]) -> list[str]:
    """The currency and per cent signs that stand beside numbers."""
    joined = "".join(texts)
    return [sign for sign in f"%{_CURRENCIES}" if sign in joined]


def codes_among(texts: Iterable[str]) -> list[str]:
    """Digits that would change as a number: those with a leading zero, or too many for a float."""
    return [text for text in texts if (text[0] == "0" or len(text) > 15) and _IS_CODE(text)]


def telling_decimal(texts: pl.Series) -> Decimal | None:
    """The decimal mark, if some texts are numbers only with it and none only with the other."""
    point, comma = texts.str.contains(_pattern(".")), texts.str.contains(_pattern(","))
    only_point, only_comma = (point & ~comma).any(), (comma & ~point).any()
    return None if only_point == only_comma else "." if only_point else ","


def number_text(number: float) -> str:
    return str(plain_number(number))


def plain_number(number: float) -> int | float:
    number = float(number)
    return int(number) if number.is_integer() and abs(number) < 1e16 else number
