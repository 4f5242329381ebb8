"""Slow, obvious twins of the matrix code, and short ways to build a matrix."""

from fourfold.matrix.building import build_matrix
from fourfold.matrix.reading import open_table
from fourfold.study.model import Data, Study


def study_of(names, attributes=None, missing="delete", **settings):
    part = {"literals": {name: {"subset": 1} for name in names}}
    return Study(
        data=settings, attributes=attributes or {}, antecedent=[part], succedent=[part], missing=missing
    )


def build(data, names=None, attributes=None, missing="delete", **settings):
    names = names or list(attributes or open_table(data, Data(**settings)).names)
    return build_matrix(study_of(names, attributes, missing, **settings), data)


def cells(matrix):
    """The category of every row, read from the bit strings one bit at a time."""
    table = {}
    for name, attribute in matrix.attributes.items():
        labels, strings = [*attribute.categories, None], [number_of(words) for words in matrix.strings(name)]
        rows = [
            [label for label, bits in zip(labels, strings, strict=True) if bits >> row & 1]
            for row in range(matrix.rows)
        ]
        table[name] = [only for (only,) in rows]
    return table


def number_of(words):
    return sum(int(word) << 64 * place for place, word in enumerate(words))


def bit_string(flags):
    return sum(1 << row for row, flag in enumerate(flags) if flag)


def bin_of(value, cuts, closed):
    return sum(value >= cut if closed == "left" else value > cut for cut in cuts)


def truth(cedent, row, ignore):
    """Kleene's three values as 0, 0.5 and 1. `row` gives each attribute's category, or -1 for a gap."""

    def value(literal):
        code = row[literal.attribute.name]
        if code < 0:
            return literal.mask >> len(literal.attribute.categories) & 1 if ignore else 0.5
        return literal.mask >> code & 1

    return min((max(map(value, clause)) for clause in cedent.clauses), default=1)
