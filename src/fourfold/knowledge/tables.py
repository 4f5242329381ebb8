"""The contingency table of a cause and an effect."""

import numpy as np
from numpy.typing import NDArray

from fourfold.knowledge.rectangles import Side, Term
from fourfold.language.attributes import Attribute
from fourfold.language.syntax import Literal
from fourfold.matrix.bitstrings import Words, count, ones
from fourfold.matrix.matrix import Matrix

Table = NDArray[np.int64]


def crosstab(matrix: Matrix, cause: Term, effect: Term) -> Table:
    """A row for each category of the cause. A Boolean term has two: false, then true. Gaps are left out."""
    columns = _strings(matrix, effect)
    table = [count(columns & row) for row in _strings(matrix, cause)]
    return np.array(table, np.int64).reshape(len(table), len(columns))


def side_of(term: Term, mask: int) -> Side:
    """Some of a term's categories, as they are numbered in a table."""
    if isinstance(term, Attribute):
        return Literal(term, mask)
    return term if mask == 0b10 else ~term


def _strings(matrix: Matrix, term: Term) -> Words:
    if isinstance(term, Attribute):
        return matrix.strings(term.name)[:-1]
    true, possible = matrix.truth(term)
    return np.stack([ones(matrix.rows) & ~possible, true])


def deviations(table: Table) -> NDArray[np.float64]:
    """For each row of a table, how far to the right its cases lie in sum, in standard deviations."""
    totals = table.sum(axis=0)
    if np.count_nonzero(totals) < 2:
        return np.zeros(len(table))
    places = np.arange(len(totals))
    centred = places - totals @ places / totals.sum()
    return np.asarray(table @ centred / np.sqrt(totals @ centred**2 / totals.sum()))


def trend(table: Table) -> float:
    """The z-score of the linear-by-linear test: above 0 if the effect rises with the cause."""
    sizes = table.sum(axis=1)
    if np.count_nonzero(sizes) < 2:
        return 0.0
    places = np.arange(len(sizes))
    centred = places - sizes @ places / sizes.sum()
    return float(centred @ deviations(table) / np.sqrt(sizes @ centred**2))
