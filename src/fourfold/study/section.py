"""What all parts of a study share: they are frozen, and report all their mistakes at once, in plain words."""

import reprlib
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from fourfold.errors import StudyError, suggest
from fourfold.study.writing import dotted

Key = tuple[str | int, ...]

_MOST_SHOWN = 20
_EXPECTED = {
    "model_type": "a table of keys, such as { key = value }",
    "dict_type": "a table of keys, such as { key = value }",
    "list_type": "a list, such as [...] or a section headed [[...]]",
    "string_type": "text in quotes",
    "path_type": "a path in quotes",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
}


class Mistake(NamedTuple):
    key: Key
    message: str


class Mistakes(StudyError, ValueError):
    """Being a ValueError too, it is collected by the section around the one that raised it."""

    def __init__(self, found: list[Mistake]) -> None:
        super().__init__(found)
        self.found = found

    def __str__(self) -> str:
        return self.listed(place=lambda key: "")

    def listed(self, place: Callable[[Key], str]) -> str:
        lines = [
            f"{place(key)}{dotted(key)}{': ' * bool(key)}{text}" for key, text in self.found[:_MOST_SHOWN]
        ]
        return "\n".join([f"{len(self.found)} mistakes:", *lines] if len(lines) > 1 else lines)


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, populate_by_name=True, defer_build=True, coerce_numbers_to_str=True
    )

    if not TYPE_CHECKING:  # Type checkers should go on seeing the fields as keywords.

        def __init__(self, /, *unnamed: Any, **keys: Any) -> None:
            if unnamed:
                raise StudyError(f"{type(self).__name__} takes keywords: {', '.join(_keys(type(self)))}.")
            try:
                super().__init__(**keys)
            except ValidationError as error:
                found = [each for detail in error.errors() for each in _reword(detail, type(self), keys)]
                raise Mistakes(found) from None
            if found := list(self._mistakes()):
                raise Mistakes(found)

        def __setattr__(self, key: str, value: Any) -> None:
            raise StudyError(f"A {type(self).__name__} cannot change. Make another with .replace({key}=...).")

        @classmethod
        def model_validate(cls, keys: Any) -> Self:
            return cls(**dict(keys))

    def replace(self, **changes: Any) -> Self:
        """A checked copy with some keys changed."""
        return type(self)(**dict(self) | changes)

    def __repr_args__(self) -> list[tuple[str, Any]]:
        return [(key, value) for key, value in self if value != type(self).model_fields[key].default]

    def _mistakes(self) -> Iterator[Mistake]:
        """The mistakes that take more than one key to see."""
        yield from ()


def _keys(section: type[Section]) -> list[str]:
    return [field.alias or name for name, field in section.model_fields.items()]


def _reword(detail: ErrorDetails, section: type[Section], given: dict[str, Any]) -> Iterator[Mistake]:
    key, cause = detail["loc"], detail.get("ctx", {}).get("error")
    if isinstance(cause, Mistakes):
        yield from (Mistake(key + inner, message) for inner, message in cause.found)
    elif cause is not None:
        yield Mistake(key, str(cause))
    elif detail["type"] == "extra_forbidden":
        yield Mistake(key, f"Unknown key. {_where_it_belongs(str(key[-1]), section)}")
    elif detail["type"] == "missing":
        if not get_close_matches(str(key[-1]), set(given) - set(_keys(section))):  # Else it is only misspelt.
            yield Mistake(key, "This key is required.")
    else:
        expected = _EXPECTED.get(detail["type"]) or detail["msg"].removeprefix("Input should be ")
        if key == ("top",):
            expected = '{ k = 20, by = "lift" } or the like'
        yield Mistake(key, f"Expected {expected}, but got {reprlib.repr(detail['input'])}.")


def _where_it_belongs(key: str, section: type[Section]) -> str:
    homes = {other.__name__ for other in Section.__subclasses__() if key in _keys(other)}
    if "Study" in homes:
        return "It belongs at the top of the study, above the first [section]."
    if "Quantifier" in homes:
        return "It belongs under [quantifier]."
    return suggest(key, _keys(section))
