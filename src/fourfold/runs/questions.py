"""Questions about a table or a study that need no search."""

from dataclasses import dataclass
from typing import Unpack

import polars as pl

from fourfold.errors import StudyError, suggest
from fourfold.language.attributes import Vocabulary
from fourfold.language.parsing import mentions, parse_formula, parse_rule
from fourfold.language.syntax import Rule
from fourfold.logic.deduction import Deduction, deduce
from fourfold.matrix import profile
from fourfold.matrix.building import build_matrix
from fourfold.matrix.reading import open_table
from fourfold.rules.collection import Rules
from fourfold.runs.options import Reading, StudyLike, adjusted, orders_from, settings_from
from fourfold.study.model import Definition, Literals, Part, Study


@dataclass(frozen=True, repr=False)
class Description:
    """How a table is read."""

    columns: list[profile.Column]
    notes: list[str]
    """The guesses made about the file as a whole."""

    def __getitem__(self, name: str) -> profile.Column:
        columns = {column.name: column for column in self.columns}
        if name not in columns:
            raise StudyError(f"The table has no column {name!r}. {suggest(str(name), columns)}")
        return columns[name]

    def __repr__(self) -> str:
        from fourfold.report.terminal import as_text
        from fourfold.report.views import columns_view

        return as_text(columns_view(self.columns, self.notes))


def describe(data: object, **reading: Unpack[Reading]) -> Description:
    """Each column's kind, categories, frequencies and gaps, and every guess made in reading them."""
    orders = orders_from(reading, {})
    table = open_table(data, settings_from(reading), definitions=orders)
    return Description(profile.describe(table, orders), table.notes)


def follows(study: StudyLike, premise: str | Rule, conclusion: str | Rule, data: object = None) -> Deduction:
    """Whether the conclusion is true in all data in which the premise is, under the study's quantifier.

    The answer is truthy if so, and gives its `reason` or a `counterexample`. Data are read only to learn
    the categories of attributes that have no `cuts`, `order` or `groups` in the study.
    """
    from fourfold.runs.steps import with_attributes_of

    texts = [str(premise), str(conclusion)]
    study = with_attributes_of(texts, adjusted(study, data))
    vocabulary = _vocabulary(study, [name for text in texts for name in mentions(text, "rule")], data)
    first, second = (parse_rule(text, vocabulary) for text in texts)
    return deduce(first, second, study.quantifier, study.missing)


def _vocabulary(study: Study, names: list[str], data: object) -> Vocabulary:
    definitions = {name: study.attributes.get(name, Definition()) for name in names}
    undefined = [name for name, definition in definitions.items() if not _some_value(definition)]
    has_data = data is not None or (study.data.path is not None and study.data.path.exists())
    if has_data or (undefined and study.data.path) or not names:
        return build_matrix(study, data).attributes
    if undefined:
        raise StudyError(
            f"Without data, the categories of {', '.join(undefined)} are not known. "
            "Give the data, or an `order`, `groups` or `cuts` under [attributes]."
        )
    # Two rows stand in for the data, a value and a gap, since real data might have gaps too.
    rows = pl.DataFrame({name: [*_some_value(definition), None] for name, definition in definitions.items()})
    part = Part(literals=dict.fromkeys(names, Literals(subset=1)))
    plain = {
        name: definition.replace(column=None, expression=None) for name, definition in definitions.items()
    }
    stand_in = Study(missing=study.missing, attributes=plain, antecedent=[part], succedent=[part])
    return build_matrix(stand_in, rows).attributes


def _some_value(definition: Definition) -> list[object]:
    """One value that the definition lists, if it lists any."""
    return [*(definition.cuts or definition.listed)[:1]]


def consequences(study: StudyLike, formula: str, data: object = None) -> Rules:
    """The atomic consequences of an item of knowledge, counted. The column `holds` says which are true.

    If the study has the item, its zones are used. Otherwise they are proposed from the data.
    """
    from fourfold.knowledge.consequences import atomic_consequences
    from fourfold.knowledge.items import applicable, resolve

    study = adjusted(study, data, known=formula)
    matrix = build_matrix(study, data, also=mentions(formula))
    wanted = parse_formula(formula, matrix.attributes)
    written = [item for item in applicable(study) if parse_formula(item.formula, matrix.attributes) == wanted]
    study = study.replace(knowledge=written[:1] or [formula])
    return atomic_consequences(resolve(study, matrix)[0], study, matrix)
