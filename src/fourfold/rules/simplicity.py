"""The order that decides which of two rules is kept."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fourfold.rules.cedents import Cedents
from fourfold.rules.grouping import Index, group_rows
from fourfold.rules.tables import rule_text

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules


def simplest_first(rules: "Rules") -> Index:
    """The positions of the rules by number of literals, then total size of coefficients, then text."""
    size = sum(
        side.spread((literal.mask.bit_count() for literal in side.literals), 0, np.int16).sum(axis=1)
        for side in rules.sides.values()
    )
    # Text sorts by what precedes the arrow and then by what follows it. Each half repeats a great deal.
    before = _text_ranks(antecedent=rules.antecedents)
    after = _text_ranks(succedent=rules.succedents, condition=rules.conditions)
    keys = np.array([rules["length"], size, before, after], np.int32)
    return np.argsort(group_rows(keys.T)[1], kind="stable")


def _text_ranks(**sides: Cedents) -> NDArray[np.integer]:
    first, inverse = group_rows(np.hstack([cedents.codes for cedents in sides.values()]))
    texts = rule_text(**{side: cedents.take(first).text() for side, cedents in sides.items()})
    return texts.rank("dense").to_numpy()[inverse]
