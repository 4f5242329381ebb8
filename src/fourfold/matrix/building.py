"""From a study and its table to the data matrix."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import accumulate

import numpy as np

from fourfold.errors import DataError
from fourfold.language.attributes import Vocabulary
from fourfold.matrix.batches import Batch
from fourfold.matrix.bitstrings import words_for
from fourfold.matrix.matrix import Matrix
from fourfold.matrix.reading import open_table
from fourfold.matrix.recipes import Recipe, scheme_for
from fourfold.study.model import Definition, Study

MAX_BYTES = 64 << 30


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
    table, like, automatic = open_table(data, study.data, threads, study.attributes), like or {}, Definition()
    definitions = {name: study.attributes.get(name, automatic) for name in (*study.attribute_names, *also)}
    fields = {name: table.field(name, definition) for name, definition in definitions.items()}
    table.survey(list(fields.values()))
    recipes = {}
    for name, field in fields.items():
        scheme = scheme_for(table, name, field, definitions[name], like.get(name))
        recipes[name] = Recipe(table, field, definitions[name], scheme)
    matrix = _blank(study, recipes, table.rows)
    start = 0
    for batch in table.batches(list(fields.values())):
        batch.for_each(partial(_fill, matrix, batch, start), list(recipes))
        start += batch.rows
    for name, attribute in matrix.attributes.items():
        if study.missing == "ignore" and name not in like and matrix.counts(name)[-1]:
            matrix.attributes[name] = replace(attribute, hidden=True)
    return matrix


def _blank(study: Study, recipes: dict[str, Recipe], rows: int) -> Matrix:
    attributes = {name: recipe.scheme.attribute for name, recipe in recipes.items()}
    *first, strings = accumulate((len(each.categories) + 1 for each in attributes.values()), initial=0)
    if strings * rows // 8 > MAX_BYTES:
        raise DataError(
            f"{strings:,} categories in {rows:,} rows take {strings * rows >> 33} GB, and the limit is "
            f"{MAX_BYTES >> 30} GB. Use fewer attributes or categories, or select rows with `where`."
        )
    bits, frequencies = np.zeros((strings, words_for(rows)), np.uint64), np.zeros(strings, np.int64)
    return Matrix(
        attributes, rows, bits, dict(zip(attributes, first, strict=True)), frequencies, study.missing, recipes
    )


def _fill(matrix: Matrix, batch: Batch, start: int, name: str) -> None:
    recipe = matrix.recipes[name]
    values, cells = recipe.table.decode(batch, recipe.field)
    string_of = recipe.scheme.assign(values) + matrix.first[name]
    if start + batch.rows > matrix.rows:
        raise DataError("The table changed while it was being read. Run again once it is written.")
    cells.set_bits(string_of, start, matrix.bits)
    np.add.at(matrix.frequencies, string_of, cells.counts)
