"""Rules that hold by being below average, turned so that more is always stronger."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fourfold.logic.quantifiers import classes_of
from fourfold.rules.measures import measure

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules


def upward(rules: "Rules") -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
    """The four-fold tables, with the succedent negated in such rules, and which rules those are."""
    classes, counts = classes_of(rules.study.quantifier), rules.counts[:, :4]
    below = np.full(len(rules), "BA" in classes)
    if "OA" in classes:
        below = measure("leverage", counts, rules.rows) < 0
    return np.where(below[:, None], counts[:, [1, 0, 3, 2]], counts), below
