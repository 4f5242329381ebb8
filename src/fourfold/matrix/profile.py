"""How each column was read, for `fourfold describe` and the report."""

from collections.abc import Mapping

import numpy as np
from pydantic import BaseModel, ConfigDict

from fourfold.errors import DataError, FourfoldError
from fourfold.matrix.reading import Field, Table
from fourfold.matrix.readings import Kind
from fourfold.matrix.schemes import Scheme, make_scheme, value_text
from fourfold.study.model import Definition


class Column(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str
    kind: Kind
    rows: int
    gaps: int
    distinct: int
    """Exact up to `tallies.MOST_VALUES`."""
    ordinal: bool = False
    categories: list[str] = []
    frequencies: list[int] = []
    minimum: str | None = None
    maximum: str | None = None
    whole: bool = False
    """Whether all values are whole numbers."""
    notes: list[str] = []
    """The guesses made in reading it."""
    problem: str | None = None
    """Why it cannot be used as it is, and what to set."""
    definition: Definition = Definition()
    """With every automatic choice written out."""


def describe(table: Table, definitions: Mapping[str, Definition] | None = None) -> list[Column]:
    """Every column of the table, then every attribute that the definitions add."""
    definitions = dict.fromkeys(table.names, Definition()) | dict(definitions or {})
    fields = {name: table.field(name, definition) for name, definition in definitions.items()}
    table.survey(list(fields.values()))
    return [_describe(table, name, fields[name], definition) for name, definition in definitions.items()]


def _describe(table: Table, name: str, field: Field, definition: Definition) -> Column:
    try:
        scheme = scheme_for(table, name, field, definition)
    except FourfoldError as error:
        if definition != Definition():
            raise
        return profile(table, name, field).model_copy(update={"problem": str(error)})
    tally = table.tally(field)
    size = len(scheme.attribute.categories)
    frequencies = np.bincount(scheme.assign(tally.values), tally.counts, size)
    return profile(table, name, field, scheme, definition, frequencies.astype(int).tolist())


def scheme_for(table: Table, name: str, field: Field, definition: Definition) -> Scheme:
    """An ambiguous column is refused, unless its definition says what each value is."""
    if not (definition.order or definition.groups) and (problem := table.problem(field)):
        raise DataError(problem)
    return make_scheme(name, definition, table.reading(field), table.tally(field))


def profile(
    table: Table,
    name: str,
    field: Field,
    scheme: Scheme | None = None,
    definition: Definition | None = None,
    frequencies: list[int] | None = None,
) -> Column:
    reading, tally = table.reading(field), table.tally(field)
    values = tally.values
    facts: dict[str, object] = {}
    if reading.kind in ("number", "date") and len(values):
        facts["minimum"], facts["maximum"] = (value_text(value, reading.kind) for value in values[[0, -1]])
        facts["whole"] = reading.kind == "number" and bool((values == np.floor(values)).all())
    if scheme and definition:
        facts["ordinal"], facts["categories"] = scheme.attribute.ordinal, list(scheme.attribute.categories)
        facts["frequencies"], facts["definition"] = frequencies, definition.model_copy(update=scheme.choices)
    return Column(
        name=name,
        kind=reading.kind,
        rows=tally.rows,
        gaps=tally.gaps,
        distinct=len(values),
        notes=list(reading.notes),
        **facts,
    )
