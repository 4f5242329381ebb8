"""The arguments that several jobs share, and how they change a study."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from fourfold.errors import StudyError
from fourfold.matrix.matrix import Matrix
from fourfold.study.model import Data, Definition, Study

StudyLike = Study | str | Path
Texts = str | Iterable[str]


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


def listed(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def settings_from(reading: Reading, base: Data | None = None) -> Data:
    """The options replace the study's, except that `na` and `kinds` add to them."""
    base = base or Data()
    given = base.replace(**{key: value for key, value in reading.items() if key != "order"})
    return given.replace(na=list(dict.fromkeys(base.na + given.na)), kinds=base.kinds | given.kinds)


def orders_from(reading: Reading, base: Mapping[str, Definition]) -> dict[str, Definition]:
    orders = dict(reading.get("order") or {})
    return {**base, **{name: base.get(name, Definition()).replace(order=orders[name]) for name in orders}}


def adjusted(study: StudyLike, data: object = None, known: Texts = (), **reading: Unpack[Reading]) -> Study:
    """The study as it is to be run. If a table in memory is given, it has no path."""
    if isinstance(study, str | os.PathLike):
        study = Study.load(study)
    if not isinstance(study, Study):
        raise StudyError(f"Expected a Study or the path of one, but got a {type(study).__name__}.")
    settings = settings_from(reading, study.data)
    if data is not None:
        settings = settings.replace(path=path_of(data))
    stated = {item.formula for item in study.knowledge}
    knowledge = [*study.knowledge, *(formula for formula in listed(known) if formula not in stated)]
    return study.replace(
        data=settings, knowledge=knowledge, attributes=orders_from(reading, study.attributes)
    )


def path_of(data: object) -> Path | None:
    return Path(data) if isinstance(data, str | os.PathLike) else None


def written_out(study: Study, matrix: Matrix) -> Study:
    """The study with the choices that were made in reading its data."""
    named_elsewhere = set(study.replace(attributes={}).attribute_names)
    definitions = {
        name: definition
        for name, definition in matrix.definitions.items()
        if definition != Definition() or name not in named_elsewhere
    }
    return study.replace(data=matrix.data, attributes=definitions)
