"""From the target of `discover` to the succedent of a study."""

from dataclasses import dataclass, replace
from math import prod

import numpy as np

from fourfold.errors import DataError, StudyError, suggest
from fourfold.language.attributes import members
from fourfold.language.categories import positive_category
from fourfold.language.parsing import mentioned_ranges, parse_cedent
from fourfold.language.quoting import quote_name
from fourfold.language.ranges import Range
from fourfold.language.syntax import Cedent, Literal
from fourfold.matrix.reading import Table
from fourfold.matrix.recipes import scheme_for
from fourfold.runs.proposal_columns import Binner
from fourfold.study.model import Definition, Literals, Part
from fourfold.study.values import Value

_MOST_CLASSES = 20
_BINS, _MOST_UNBINNED = 3, 5


@dataclass(frozen=True)
class Target:
    parts: list[Part]
    definitions: dict[str, Definition]
    share: float
    """About how many of the rows have it."""
    succedents: int = 1
    notes: tuple[str, ...] = ()


def target_ranges(table: Table, target: str) -> dict[str, list[Range]]:
    """The columns that a target names. A bare name needs no quotes, however it is spelt."""
    ranges = {target: []} if target in table.names else mentioned_ranges(target, "cedent")
    if not ranges:
        raise StudyError(f"Give a target: a column, or a category of one. {suggest('', table.names)}")
    return ranges


def read_target(target: str, aims: dict[str, list[Range]], binner: Binner) -> Target:
    names = list(aims)
    for name in names:
        if len(values := binner.table.tally(name).values) < 2:
            has = "only one value" if len(values) else "no values"
            raise DataError(
                f"The target {name} has {has}, so there is nothing to explain. "
                "Choose another target, or check `where` and `na`."
            )
    if target.strip() in (names[0], quote_name(names[0])):
        return _whole_column(names[0], binner)
    definitions = {
        name: binner.definition(name, 1, unbinned=2) if ranges else binner.definition(name, _BINS)
        for name, ranges in aims.items()
    }
    vocabulary = {name: binner.attribute(name, each) for name, each in definitions.items()}
    return _cedent(parse_cedent(target, vocabulary), definitions, binner)


def _cedent(cedent: Cedent, definitions: dict[str, Definition], binner: Binner) -> Target:
    if len(cedent.attributes) < len(cedent):
        raise StudyError(
            f"The target {cedent} names a column twice. List its categories once, as in A(x, y)."
        )
    shares = {}
    for literal in cedent:
        name = literal.attribute.name
        shares[literal] = float(_shares(binner, name, definitions[name])[members(literal.mask)].sum())
        if not 0 < shares[literal] < 1 - 1e-12:
            raise DataError(
                f"{'Every' if shares[literal] else 'No'} row has {literal}, so there is nothing to explain. "
                "Choose another category or range."
            )
    parts = [
        Part(
            length=(len(clause), len(clause)),
            literals={
                literal.attribute.name: Literals(categories=_categories(literal)) for literal in clause
            },
        ).replace(**({"join": "or"} if len(clause) > 1 else {}))
        for clause in cedent.clauses
    ]
    share = prod(1 - prod(1 - shares[literal] for literal in clause) for clause in cedent.clauses)
    return Target(parts, definitions, share)


def _whole_column(name: str, binner: Binner) -> Target:
    """Two values make one succedent, a scale one for each cut, and other categories one each."""
    definition = binner.definition(name, _BINS, _MOST_UNBINNED)
    attribute, shares = binner.attribute(name, definition), _shares(binner, name, definition)
    if len(shares) == 2:
        mask = positive_category(attribute) or (2 if attribute.ordinal else 1 << int(shares.argmin()))
        literal = Literal(attribute, mask)
        other = Literal(attribute, mask ^ 0b11)
        notes = () if positive_category(attribute) else (f"The target is {literal}. For {other}, name that.",)
        return replace(_cedent(Cedent.of(literal), {name: definition}, binner), notes=notes)
    if len(shares) > _MOST_CLASSES:
        example = Literal(attribute, 1 << int(shares.argmax()))
        raise StudyError(
            f"The target {name} has {len(shares):,} categories, and at most {_MOST_CLASSES} are searched "
            f"at once. Name the ones you want, as in {example}."
        )
    literals = Literals(right_cut=(1, len(shares) - 1)) if attribute.ordinal else Literals(subset=(1, 1))
    succedents = len(shares) - attribute.ordinal
    return Target([Part(literals={name: literals})], {name: definition}, 1 / len(shares), succedents)


def _shares(binner: Binner, name: str, definition: Definition) -> np.ndarray:
    scheme, tally = scheme_for(binner.table, name, name, definition), binner.table.tally(name)
    rows = np.bincount(scheme.assign(tally.values), tally.counts, len(scheme.attribute.categories))
    return np.asarray(rows / rows.sum())


def _categories(literal: Literal) -> list[Value]:
    return [literal.attribute.categories[position] for position in members(literal.mask)]
