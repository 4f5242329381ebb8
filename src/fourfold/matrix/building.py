"""From a study and its table to the data matrix."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from fourfold.errors import DataError
from fourfold.language.attributes import Vocabulary
from fourfold.matrix.bitstrings import words_for
from fourfold.matrix.kernels import set_bits
from fourfold.matrix.matrix import Matrix
from fourfold.matrix.origin import Origin, Recipe
from fourfold.matrix.profile import scheme_for
from fourfold.matrix.reading import Table, open_table
from fourfold.matrix.schemes import scheme_like
from fourfold.study.model import Definition, Study


def build_matrix(
    study: Study,
    data: object = None,
    also: Iterable[str] = (),
    like: Vocabulary | None = None,
    threads: int | None = None,
) -> Matrix:
    """The matrix of the study's attributes and those in `also`.

    `data` is a path, a frame or a Table, and replaces only the study's path. Attributes that are in
    `like` keep their categories, whatever this table holds.
    """
    table = open_table(data, study.data)
    automatic = Definition()
    definitions = {name: study.attributes.get(name, automatic) for name in (*study.attribute_names, *also)}
    recipes = _recipes(table, definitions, like or {})
    first, strings = {}, 0
    for name, recipe in recipes.items():
        first[name] = strings
        strings += len(recipe.scheme.attribute.categories) + 1
    bits = np.zeros((strings, words_for(table.rows)), np.uint64)
    frequencies = np.zeros(strings, np.int64)
    start = 0
    for batch in table.batches([recipe.field for recipe in recipes.values()]):
        for name, recipe in recipes.items():
            values, cells = table.decode(batch, recipe.field)
            string_of = recipe.scheme.assign(values) + np.uint32(first[name])
            set_bits(cells.index, string_of, start, bits)
            np.add.at(frequencies, string_of, cells.counts)
        start += batch.rows
    attributes = {name: recipe.scheme.attribute for name, recipe in recipes.items()}
    if study.missing == "ignore":
        for name, attribute in attributes.items():
            if frequencies[first[name] + len(attribute.categories)] and name not in (like or {}):
                attributes[name] = replace(attribute, hidden=True)
    return Matrix(attributes, table.rows, bits, first, frequencies, study.missing, Origin(table, recipes))


def _recipes(table: Table, definitions: dict[str, Definition], like: Vocabulary) -> dict[str, Recipe]:
    fields = {name: table.field(name, definition) for name, definition in definitions.items()}
    table.survey(list(fields.values()))
    recipes = {}
    for name, field in fields.items():
        if name not in like:
            scheme = scheme_for(table, name, field, definitions[name])
        elif like[name].edges and (problem := table.problem(field)):
            raise DataError(problem)
        else:
            scheme = scheme_like(like[name], definitions[name], table.reading(field), table.tally(field))
        recipes[name] = Recipe(field, definitions[name], scheme)
    return recipes
