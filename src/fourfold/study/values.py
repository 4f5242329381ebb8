"""The kinds of value that a study's keys take, each with the words to say when it is wrong."""

import reprlib
from collections.abc import Callable
from datetime import date
from numbers import Integral, Real
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ValidationError, WrapValidator

from fourfold.errors import TextError

_LARGEST: Any = 2**62


def _wrong(expected: str, value: Any, hint: str = "") -> ValueError:
    return ValueError(f"Expected {expected}, but got {reprlib.repr(value)}.{hint}")


def _is_number(value: Any) -> bool:
    """False for NaN and infinity too."""
    return isinstance(value, Real) and not isinstance(value, bool) and -_LARGEST < value < _LARGEST


def number(expected: str, accepts: Callable[[float], bool], hint: str = "") -> BeforeValidator:
    def check(value: Any) -> Any:
        if not _is_number(value):
            raise _wrong(expected, value)
        if accepts(value):
            return value
        if 1 < value <= 100 and accepts(value / 100):
            raise _wrong(expected, value, f" For {value:g}%, write {value / 100:g}.")
        raise _wrong(expected, value, hint)

    return BeforeValidator(check)


def whole(least: int, hint: str = "") -> BeforeValidator:
    return number(f"a whole number from {least} up", lambda n: n >= least and n == int(n), hint)


def one_of(expected: str) -> WrapValidator:
    """One complaint for a union of types, where pydantic would make one for each."""

    def check(value: Any, validate: Callable[[Any], Any]) -> Any:
        try:
            return validate(
                int(value) if isinstance(value, Integral) and not isinstance(value, int) else value
            )
        except ValidationError:
            raise _wrong(expected, value) from None

    return WrapValidator(check)


def _length(least: int) -> BeforeValidator:
    def check(value: Any) -> Any:
        bounds = tuple(value) if isinstance(value, list | tuple) else (1, value)
        are_whole = all(_is_number(bound) and bound == int(bound) for bound in bounds)
        if len(bounds) != 2 or not are_whole or not least <= bounds[0] <= bounds[1]:
            raise _wrong(f"[min, max] with {least} <= min <= max, or a number n for [1, n]", value)
        return bounds

    return BeforeValidator(check)


def _written_as(kind: Any) -> AfterValidator:
    def check(text: str) -> str:
        from fourfold.language.parsing import mentions  # A study without knowledge needs no grammar.

        try:
            if not mentions(text, kind):
                raise _wrong(f"a {kind}", text)
        except TextError as error:
            raise ValueError(str(error)) from None
        return text

    return AfterValidator(check)


one_or_many = BeforeValidator(lambda value: [value] if isinstance(value, str | Real | dict) else value)

Count = Annotated[int, whole(1)]
Share = Annotated[float, number("a share above 0 and at most 1", lambda p: 0 < p <= 1)]
Level = Annotated[float, number("a significance level between 0 and 0.5", lambda alpha: 0 < alpha < 0.5)]
Positive = Annotated[float, number("a number above 0", lambda x: x > 0)]
Length = Annotated[tuple[int, int], _length(0)]
Size = Annotated[tuple[int, int], _length(1)]
Value = Annotated[
    bool | int | float | str | date, one_of("a category: text, a number, a date, true or false")
]
Cut = Annotated[int | float | date, one_of("a number or a date")]
Texts = Annotated[list[str], one_or_many]
CedentTexts = Annotated[list[Annotated[str, _written_as("cedent")]], one_or_many]
RuleTexts = Annotated[list[Annotated[str, _written_as("rule")]], one_or_many]
FormulaText = Annotated[str, _written_as("formula")]
