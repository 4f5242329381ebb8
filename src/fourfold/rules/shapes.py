"""Deduction for many pairs of plain rules, done once for each shape of pair."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fourfold.language.syntax import Literal
from fourfold.logic.deduction import entails
from fourfold.rules.forms import Forms, keys_of
from fourfold.rules.grouping import Index, group_rows

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules


class Shapes:
    """Deduction sees only how two rules are built, where they share attributes, and how those overlap."""

    def __init__(self, rules: "Rules", forms: Forms, classes: frozenset[str]) -> None:
        self.rules, self.forms, self.classes = rules, forms, classes
        width = rules.antecedents.codes.shape[1] + rules.succedents.codes.shape[1]
        self.codes = forms.codes[:, :width]
        self.builds = keys_of(self.codes >= 0, forms.joined[:, :width])
        self.verdicts: dict[bytes, bool] = {}

    def entail(self, premises: Index, conclusions: Index) -> NDArray[np.bool_]:
        """Whether each premise entails its conclusion, which has the same condition."""
        shapes = self._shapes(premises, conclusions)
        first, inverse = group_rows(shapes)
        verdicts = [self._entails(shapes[i].tobytes(), premises[i], conclusions[i]) for i in first]
        return np.array(verdicts, bool)[inverse]

    def _entails(self, shape: bytes, premise: int, conclusion: int) -> bool:
        if shape not in self.verdicts:
            self.verdicts[shape] = entails(self.rules[premise], self.rules[conclusion], self.classes)
        return self.verdicts[shape]

    def _shapes(self, premises: Index, conclusions: Index) -> NDArray[np.int32]:
        """Both builds and, for each literal of the conclusion, the place and overlap of its counterpart."""
        theirs = self.codes[premises]
        attributes = self.forms.attribute[theirs]
        columns = [self.builds[premises], self.builds[conclusions]]
        for mine in self.codes[conclusions].T:
            pair, place = np.nonzero((attributes == self.forms.attribute[mine, None]) & (mine >= 0)[:, None])
            column = np.zeros(len(mine), np.intp)
            column[pair] = 16 * place + self._overlaps(theirs[pair, place], mine[pair])
            columns.append(column)
        return np.array(columns, np.int32).T

    def _overlaps(self, theirs: NDArray[np.signedinteger], mine: NDArray[np.signedinteger]) -> Index:
        first, inverse = group_rows(np.column_stack([theirs, mine]))
        literals = self.forms.literals
        pairs = zip(theirs[first].tolist(), mine[first].tolist(), strict=True)
        return np.array([_overlap(literals[one], literals[other]) for one, other in pairs], np.intp)[inverse]


def _overlap(one: Literal, other: Literal) -> int:
    """Four bits: whether some category lies in both literals, in each one alone, and in neither."""
    x, y = one.mask, other.mask
    return bool(x & y) + 2 * bool(x & ~y) + 4 * bool(y & ~x) + 8 * (x | y != one.attribute.full)
