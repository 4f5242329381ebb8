"""From a definition and the values of a column to an attribute's categories."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np
from numpy.typing import NDArray

from fourfold.errors import DataError, StudyError, suggest
from fourfold.language.attributes import Attribute
from fourfold.language.categories import bin_names
from fourfold.matrix.binning import DEFAULT_BINS, choose_cuts
from fourfold.matrix.dates import day_number, day_of
from fourfold.matrix.guessing import fold, show, tidy
from fourfold.matrix.numerals import number_text, plain_number
from fourfold.matrix.readings import Kind, Reading
from fourfold.matrix.tallies import Tally, Values
from fourfold.study.model import Definition, Value

MAX_CATEGORIES = 2_000
MOST_UNBINNED = 12


@dataclass(frozen=True)
class Scheme:
    attribute: Attribute
    assign: Callable[[Values], NDArray[np.uint32]]
    """The category of each value. Gaps come after the last category."""
    choices: dict[str, object] = field(default_factory=dict)
    """What was chosen automatically, as the keys of a definition."""
    unlisted: dict[str, int] = field(default_factory=dict)
    """The rows of each value that has no category."""


def make_scheme(name: str, definition: Definition, reading: Reading, tally: Tally) -> Scheme:
    if not len(tally.values):
        raise DataError(
            f"{name} has no values, only gaps. Leave it out of the study, or check `na` and `where`."
        )
    if definition.order is not None or definition.groups is not None:
        scheme = _listed(name, _groups(definition, reading.kind), reading.kind, tally, ordinal=True)
        if scheme.unlisted:
            raise _unlisted(scheme, definition)
        return scheme
    if definition.cuts is not None:
        return _binned(name, definition.cuts, definition, reading)
    if definition.bins or reading.kind == "date" or (reading.kind == "number" and _to_bin(definition, tally)):
        _need_quantities(name, reading)
        if cuts := _automatic_cuts(definition, tally, reading.kind):
            return _binned(
                name, cuts, definition, reading, {"cuts": cuts, "bins": None, "method": "frequency"}
            )
    return _as_it_stands(name, reading, tally)


def scheme_like(attribute: Attribute, definition: Definition, reading: Reading, tally: Tally) -> Scheme:
    """The scheme that gives other data the same categories. Values that have none become gaps."""
    if attribute.edges:
        cuts = [
            date.fromisoformat(edge) if edge[4:5] == edge[7:8] == "-" else float(edge)
            for edge in attribute.edges
        ]
        if len(tally.values):
            binned = _binned(attribute.name, cuts, Definition(closed=attribute.closed), reading)
            return Scheme(attribute, binned.assign)
    groups = _groups(definition, reading.kind) or {category: [category] for category in attribute.categories}
    listed = _listed(attribute.name, groups, reading.kind, tally, attribute.ordinal)
    return Scheme(attribute, listed.assign, unlisted=listed.unlisted)


def _to_bin(definition: Definition, tally: Tally) -> bool:
    return len(tally.values) > MOST_UNBINNED or definition.method == "width"


def _automatic_cuts(definition: Definition, tally: Tally, kind: Kind) -> list[int | float | date]:
    bins = definition.bins or DEFAULT_BINS
    _check_size("`bins`", bins)
    if kind == "date":
        days = choose_cuts(tally.values, tally.counts, bins, definition.method, dates=True)
        return [day_of(day - (definition.closed == "right")) for day in days]
    if definition.closed == "right":
        mirrored = choose_cuts(-tally.values[::-1], tally.counts[::-1], bins, definition.method)
        return [plain_number(-cut) for cut in reversed(mirrored)]
    return [plain_number(cut) for cut in choose_cuts(tally.values, tally.counts, bins, definition.method)]


def _binned(
    name: str,
    cuts: Sequence[int | float | date],
    definition: Definition,
    reading: Reading,
    choices: dict[str, object] | None = None,
) -> Scheme:
    _need_quantities(name, reading)
    _check_size(name, len(cuts) + 1)
    dates = reading.kind == "date"
    if any(isinstance(cut, date) != dates for cut in cuts):
        example = "dates, such as 2020-01-31" if dates else "numbers"
        raise StudyError(f"{name} holds {reading.kind}s, so its `cuts` must be {example}.")
    points = np.array([day_number(cut) if isinstance(cut, date) else cut for cut in cuts], float)
    edges = tuple(value_text(point, reading.kind) for point in points.tolist())
    categories = tuple(definition.labels or bin_names(edges, definition.closed))

    def assign(values: Values) -> NDArray[np.uint32]:
        side = "right" if definition.closed == "left" else "left"
        bins = points.searchsorted(np.floor(values) if dates else values, side)  # type: ignore[call-overload]
        bins[np.isnan(values)] = len(categories)
        return bins.astype(np.uint32)  # type: ignore[no-any-return]

    return Scheme(Attribute(name, categories, True, edges, definition.closed), assign, choices or {})


def _need_quantities(name: str, reading: Reading) -> None:
    if reading.kind not in ("number", "date"):
        raise StudyError(
            f"{name} holds text, so it cannot be cut into bins. Give its `order` or `groups`, "
            f'or, if it holds numbers, set `kinds = {{ "{name}" = "number" }}` under [data].'
        )


def _as_it_stands(name: str, reading: Reading, tally: Tally) -> Scheme:
    _check_size(name, len(reading.order or tally.values), tally.exact)
    if reading.kind in ("text", "boolean"):
        texts = reading.order or sorted(tally.values, key=_natural)
        order: list[Value] = list(reading.order)
    else:
        texts = list(dict.fromkeys(value_text(value, reading.kind) for value in tally.values.tolist()))
        order = (
            list(texts)
            if reading.kind == "date"
            else [plain_number(value) for value in tally.values.tolist()]
        )
    scheme = _listed(name, {text: [text] for text in texts}, reading.kind, tally, ordinal=bool(order))
    return Scheme(
        scheme.attribute,
        scheme.assign,
        {"order": order, "bins": None, "method": "frequency"} if order else {},
    )


def _natural(text: str) -> tuple[list[str], str]:
    """Alphabetical order, but with "b2" before "b10"."""
    return [
        part.zfill(20) if part.isdigit() else part for part in re.split("([0-9]+)", text.casefold())
    ], text


def _groups(definition: Definition, kind: Kind) -> dict[str, list[Value]]:
    return definition.groups or {_written(value): [value] for value in definition.order or ()}


def _listed(name: str, groups: dict[str, list[Value]], kind: Kind, tally: Tally, ordinal: bool) -> Scheme:
    _check_size(name, len(groups))
    places = {_key(value, kind): place for place, values in enumerate(groups.values()) for value in values}
    gap = len(groups)
    unlisted = {}
    for position, value in enumerate((np.floor(tally.values) if kind == "date" else tally.values).tolist()):
        if value not in places:
            alike = (
                [key for key in places if fold(str(key)) == fold(str(value))] if len(unlisted) < 50 else []
            )
            if alike:
                places[value] = places[alike[0]]
            else:
                unlisted[value_text(value, kind)] = int(tally.counts[position])

    def assign(values: Values) -> NDArray[np.uint32]:
        keys = (np.floor(values) if kind == "date" else values).tolist()
        return np.array([places.get(key, gap) for key in keys], np.uint32)

    return Scheme(Attribute(name, tuple(groups), ordinal), assign, unlisted=unlisted)


def _key(value: Value, kind: Kind) -> Hashable:
    """A value written in a study, as it would stand in a column of this kind."""
    text = _written(value)
    try:
        return (
            float(text)
            if kind == "number"
            else day_number(date.fromisoformat(text))
            if kind == "date"
            else text
        )
    except ValueError:
        return text


def _written(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return number_text(value) if isinstance(value, float) else tidy(str(value))


def value_text(value: float | str, kind: Kind) -> str:
    if isinstance(value, str):
        return value
    return day_of(value).isoformat() if kind == "date" else number_text(value)


def _unlisted(scheme: Scheme, definition: Definition) -> DataError:
    setting = "order" if definition.order else "groups"
    listed = [_written(value) for values in _groups(definition, "text").values() for value in values]
    nearest = suggest(next(iter(scheme.unlisted)), listed)
    hint = (
        f" It lists {nearest.removeprefix('Did you mean ')[:-1]}: is that misspelt?"
        if nearest[0] == "D"
        else ""
    )
    return DataError(
        f"{scheme.attribute.name} holds {show(scheme.unlisted)}, not listed in its `{setting}`.{hint} "
        f"List every value, or add it to `na` if it is a gap."
    )


def _check_size(name: str, categories: int, exact: bool = True) -> None:
    if categories > MAX_CATEGORIES:
        raise StudyError(
            f"{name} has {'' if exact else 'over '}{categories:,} categories, and the limit is {MAX_CATEGORIES:,}. "
            f"Leave it out if it is an identifier or free text, or merge its values with an `expression`."
        )
