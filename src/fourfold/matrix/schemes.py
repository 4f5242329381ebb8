"""From a definition and the values of a column to an attribute's categories."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from difflib import get_close_matches

import numpy as np
from numpy.typing import NDArray

from fourfold.errors import DataError, StudyError
from fourfold.language.attributes import Attribute
from fourfold.language.categories import bin_names
from fourfold.matrix.binning import DEFAULT_BINS, choose_cuts
from fourfold.matrix.dates import day_number, day_of
from fourfold.matrix.numerals import number_text, plain_number
from fourfold.matrix.readings import Kind, Reading
from fourfold.matrix.tallies import FEW_VALUES, Tally, Values
from fourfold.matrix.texts import fold, natural, show, tidy
from fourfold.study.model import Definition
from fourfold.study.values import Value

MAX_CATEGORIES = 2_000

Cut = int | float | date
Assign = Callable[[Values], NDArray[np.int64]]
"""The category of each value. Gaps come after the last category."""


@dataclass(frozen=True)
class Scheme:
    attribute: Attribute
    assign: Assign
    choices: dict[str, object] = field(default_factory=dict)
    """The cuts or the order, if they were chosen automatically."""
    unlisted: dict[str, int] = field(default_factory=dict)
    """The rows of each value that has no category."""

    def write_out(self, definition: Definition) -> Definition:
        if not self.choices:
            return definition
        return definition.model_copy(update={"bins": None, "method": "frequency", **self.choices})


def make_scheme(name: str, definition: Definition, reading: Reading, tally: Tally) -> Scheme:
    if not len(tally.values):
        raise DataError(f"{name} has no values, only gaps. Leave it out, or check `na` and `where`.")
    if groups := _groups(definition):
        _check_size(name, len(groups))
        assign, unlisted = _listed(groups, reading.kind, tally)
        if unlisted:
            raise _unlisted(name, list(unlisted), definition)
        return Scheme(Attribute(name, tuple(groups), ordinal=True), assign)
    if definition.cuts:
        return Scheme(*_binned(name, definition.cuts, definition, reading))
    many_numbers = reading.kind == "number" and len(tally.values) > FEW_VALUES
    if many_numbers or reading.kind == "date" or definition.bins or definition.method == "width":
        _check_quantity(name, reading)
        if cuts := _automatic_cuts(name, definition, tally, reading.kind):
            return Scheme(*_binned(name, cuts, definition, reading), {"cuts": cuts})
    return _as_it_stands(name, reading, tally)


def scheme_like(attribute: Attribute, definition: Definition, reading: Reading, tally: Tally) -> Scheme:
    """The scheme that gives other data the same categories. Values that have none become gaps."""
    if attribute.edges and len(tally.values):
        cuts = [
            date.fromisoformat(edge) if edge.count("-") == 2 and "e" not in edge else float(edge)
            for edge in attribute.edges
        ]
        _, assign = _binned(attribute.name, cuts, Definition(closed=attribute.closed), reading)
        return Scheme(attribute, assign)
    groups = definition.groups or {category: [category] for category in attribute.categories}
    assign, unlisted = _listed(groups, reading.kind, tally)
    return Scheme(attribute, assign, unlisted=unlisted)


def value_text(value: float | str, kind: Kind) -> str:
    if isinstance(value, str):
        return value
    return day_of(value).isoformat() if kind == "date" else number_text(value)


def _automatic_cuts(name: str, definition: Definition, tally: Tally, kind: Kind) -> list[Cut]:
    bins, method, right = definition.bins or DEFAULT_BINS, definition.method, definition.closed == "right"
    _check_size(name, bins)
    if kind == "date":
        return [
            day_of(day - right) for day in choose_cuts(tally.values, tally.counts, bins, method, dates=True)
        ]
    if right:
        mirrored = choose_cuts(-tally.values[::-1], tally.counts[::-1], bins, method)
        return [plain_number(-cut) for cut in reversed(mirrored)]
    return [plain_number(cut) for cut in choose_cuts(tally.values, tally.counts, bins, method)]


def _binned(
    name: str, cuts: Sequence[Cut], definition: Definition, reading: Reading
) -> tuple[Attribute, Assign]:
    _check_quantity(name, reading)
    _check_size(name, len(cuts) + 1)
    if isinstance(cuts[0], date) != (reading.kind == "date"):
        wanted = "dates, such as 2020-01-31" if reading.kind == "date" else "numbers"
        raise StudyError(f"{name} holds {reading.kind}s, so its `cuts` must be {wanted}.")
    points = [day_number(cut) if isinstance(cut, date) else float(cut) for cut in cuts]
    edges = tuple(value_text(point, reading.kind) for point in points)
    categories = tuple(definition.labels or bin_names(edges, definition.closed))

    def assign(values: Values) -> NDArray[np.int64]:
        values = _comparable(values, reading.kind)
        bins = np.array(points).searchsorted(values, "right" if definition.closed == "left" else "left")
        bins[np.isnan(values)] = len(categories)
        return bins

    return Attribute(name, categories, True, edges, definition.closed), assign


def _as_it_stands(name: str, reading: Reading, tally: Tally) -> Scheme:
    _check_size(name, len(reading.order or tally.values), tally.exact)
    if reading.is_quantity:
        values = list(dict.fromkeys(_comparable(tally.values, reading.kind).tolist()))
        categories = tuple(value_text(value, reading.kind) for value in values)
        order: Sequence[Value] = categories if reading.kind == "date" else list(map(plain_number, values))
    else:
        order = reading.order
        values = list(order or sorted(tally.values, key=natural))
        categories = tuple(values)
    assign = _looking_up({value: place for place, value in enumerate(values)}, len(values), reading.kind)
    return Scheme(Attribute(name, categories, bool(order)), assign, {"order": list(order)} if order else {})


def _groups(definition: Definition) -> dict[str, list[Value]]:
    return definition.groups or {_written(value): [value] for value in definition.order or ()}


def _listed(groups: dict[str, list[Value]], kind: Kind, tally: Tally) -> tuple[Assign, dict[str, int]]:
    """Values match those listed exactly, or else whatever their case. Also returns those that do not."""
    places = {
        _as_cell(value, kind): place for place, values in enumerate(groups.values()) for value in values
    }
    folded = {fold(text): place for text, place in places.items() if isinstance(text, str)}
    unlisted: dict[str, int] = {}
    for value, rows in zip(_comparable(tally.values, kind).tolist(), tally.counts.tolist(), strict=True):
        if value in places:
            continue
        if (text := value_text(value, kind)) and fold(text) in folded:
            places[value] = folded[fold(text)]
        else:
            unlisted[text] = unlisted.get(text, 0) + rows
    return _looking_up(places, len(groups), kind), unlisted


def _looking_up(places: dict[float | str, int], gap: int, kind: Kind) -> Assign:
    return lambda values: np.array([places.get(value, gap) for value in _comparable(values, kind).tolist()])


def _comparable(values: Values, kind: Kind) -> Values:
    """Dates are sorted into categories by their day, whatever the time."""
    return np.floor(values) if kind == "date" else values


def _as_cell(value: Value, kind: Kind) -> float | str:
    """A value written in a study, as it would stand in a column of this kind."""
    text = _written(value)
    try:
        if kind == "date":
            return day_number(date.fromisoformat(text))
        return float(text) if kind == "number" else text
    except ValueError:
        return text


def _written(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return number_text(value) if isinstance(value, float) else tidy(str(value))


def _unlisted(name: str, values: list[str], definition: Definition) -> DataError:
    listed = list(map(_written, definition.listed))
    near = get_close_matches(values[0], listed, n=1, cutoff=0.75)
    return DataError(
        f"{name} holds {show(values)}, not listed in its `{'order' if definition.order else 'groups'}`. "
        + (f"Is {near[0]!r} meant for {values[0]!r}? " if near else "")
        + "List every value, and add those that are gaps to `na`."
    )


def _check_quantity(name: str, reading: Reading) -> None:
    if not reading.is_quantity:
        why = f" ({'; '.join(reading.notes)})" if reading.notes else ""
        raise StudyError(
            f"{name} holds text{why}, so it cannot be cut into bins. Give its `order` or `groups`, "
            f'or, if it holds numbers, set `kinds = {{ "{name}" = "number" }}` under [data].'
        )


def _check_size(name: str, categories: int, exact: bool = True) -> None:
    if categories > MAX_CATEGORIES:
        raise StudyError(
            f"{name} has {'' if exact else 'over '}{categories:,} categories, and the limit is "
            f"{MAX_CATEGORIES:,}. Leave it out if it is an identifier or free text, or else merge its values."
        )
