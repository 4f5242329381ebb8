"""The arguments that several jobs share, and how they change a study."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar, Unpack

from fourfold.errors import StudyError
from fourfold.matrix.matrix import Matrix
from fourfold.study.model import Data, Definition, Knowledge, Study

StudyLike = Study | str | Path
Texts = str | Iterable[str] | None
Checked = TypeVar("Checked")


class Reading(TypedDict, total=False):
    """How to read a table: the keys of a study's `data`, and the order of some columns' categories."""

    where: str
    na: str | Sequence[str]
    sheet: str | int
    separator: str
    encoding: str
    decimal: Literal[".", ","]
    header_row: int
    footer_rows: int
    day_first: bool
    ragged: Literal["error", "pad", "skip"]
    duplicates: Literal["error", "number"]
    kinds: Mapping[str, str]
    order: Mapping[str, Sequence[Any]]


def checked(argument: str, value: Checked, kind: Any, expected: str) -> Checked:
    """Names the argument that has the wrong type, before it can fail somewhere deep inside."""
    if not isinstance(value, kind):
        raise StudyError(f"`{argument}` takes {expected}, not a {type(value).__name__}.")
    return value


def listed(argument: str, texts: Texts) -> list[str]:
    given = [] if texts is None else [texts] if isinstance(texts, str) else texts
    expected = "a text or a list of texts"
    return [checked(argument, text, str, expected) for text in checked(argument, given, Iterable, expected)]


def settings_from(reading: Reading, base: Data | None = None) -> Data:
    """The options replace the study's, except that `na` and `kinds` add to them."""
    base = base or Data()
    given = base.replace(**{key: value for key, value in reading.items() if key != "order"})
    return given.replace(na=list(dict.fromkeys(base.na + given.na)), kinds=base.kinds | given.kinds)


def orders_from(reading: Reading, base: Mapping[str, Definition]) -> dict[str, Definition]:
    """The definitions with the option `order` applied."""
    orders = checked(
        "order", reading.get("order") or {}, Mapping, 'a dict, as in {"Size": ["small", "large"]}'
    )
    definitions = dict(base)
    for name, order in orders.items():
        try:
            definitions[name] = base.get(name, Definition()).replace(order=order)
        except StudyError as error:
            raise StudyError(f"In the order of {name}: {error}") from None
    return definitions


def adjusted(study: StudyLike, data: object = None, known: Texts = (), **reading: Unpack[Reading]) -> Study:
    """The study as it is to be run. If a table in memory is given, it has no path."""
    if not isinstance(study, Study):
        study = Study.load(checked("study", study, str | os.PathLike, "a Study or the path of one"))
    settings = settings_from(reading, study.data)
    if data is not None:
        settings = settings.replace(path=Path(data) if isinstance(data, str | os.PathLike) else None)
    stated = {item.formula for item in study.knowledge}
    added = [Knowledge(formula=text) for text in dict.fromkeys(listed("known", known)) if text not in stated]
    attributes = orders_from(reading, study.attributes)
    return study.replace(data=settings, knowledge=study.knowledge + added, attributes=attributes)


def written_out(study: Study, matrix: Matrix) -> Study:
    """The study with the choices that were made in reading its data."""
    named_elsewhere = set(study.replace(attributes={}).attribute_names)
    plain = Definition()
    definitions = {
        name: definition
        for name, definition in matrix.definitions.items()
        if definition != plain or name not in named_elsewhere
    }
    return study.replace(data=matrix.data, attributes=definitions)
