"""How each column was read, for `fourfold describe` and the report."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from fourfold.errors import FourfoldError
from fourfold.matrix.reading import Field, Table
from fourfold.matrix.readings import Kind
from fourfold.matrix.recipes import Recipe, scheme_for
from fourfold.matrix.schemes import value_text
from fourfold.study.model import Definition


class Column(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str
    kind: Kind
    rows: int
    gaps: int
    distinct: int
    """Exact up to `tallies.MOST_VALUES`. Past that, this and the figures below are approximate."""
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
        return Column(name=name, problem=str(error), **_facts(table, field))
    tally = table.tally(field)
    frequencies = np.bincount(scheme.assign(tally.values), tally.counts, len(scheme.attribute.categories))
    return profile(Recipe(table, field, definition, scheme), frequencies.astype(np.int64))


def profile(recipe: Recipe, frequencies: NDArray[np.int64]) -> Column:
    attribute = recipe.scheme.attribute
    return Column(
        name=attribute.name,
        ordinal=attribute.ordinal,
        categories=list(attribute.categories),
        frequencies=frequencies.tolist(),
        definition=recipe.scheme.write_out(recipe.definition),
        **_facts(recipe.table, recipe.field),
    )


def _facts(table: Table, field: Field) -> dict[str, Any]:
    reading, tally = table.reading(field), table.tally(field)
    kind, values = reading.kind, tally.values
    facts: dict[str, Any] = {
        "kind": kind,
        "rows": tally.rows,
        "gaps": tally.gaps,
        "distinct": len(values),
        "notes": reading.notes,
    }
    if reading.is_quantity and len(values):
        facts["minimum"], facts["maximum"] = value_text(values[0], kind), value_text(values[-1], kind)
        facts["whole"] = kind == "number" and bool((values == np.floor(values)).all())
    return facts
