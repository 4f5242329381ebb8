"""The rules among which findings are sought, as pockets: the antecedent and the condition in one cedent."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from fourfold.knowledge.splicing import conjoin
from fourfold.language.syntax import Cedent
from fourfold.matrix.matrix import Matrix
from fourfold.miner.mining import frequent_cedents
from fourfold.rules.cedents import Cedents
from fourfold.rules.relevant import relevant_rules
from fourfold.study.model import SIDES, Side, Study

MOST_RELEVANT = 5_000_000
"""Past this many relevant pockets or succedents, only true rules are candidates."""


def count_relevant(study: Study, matrix: Matrix, sides: Collection[Side]) -> Counter[int]:
    """The relevant rules of the study with all but these sides taken away."""
    emptied: dict[str, object] = {}
    for side in set(SIDES) - set(sides):
        emptied |= {side: [], f"{side}_length": (0, 0)}
    return relevant_rules(study.model_copy(update=emptied), matrix.attributes)


def can_list(study: Study, matrix: Matrix) -> bool:
    antecedents, succedents, conditions = (count_relevant(study, matrix, [side]).total() for side in SIDES)
    return max(antecedents * conditions, succedents) <= MOST_RELEVANT


def relevant_succedents(study: Study, matrix: Matrix) -> list[Cedent]:
    return [succedent for succedent in frequent_cedents(study, matrix, "succedent", 1) if succedent]


def relevant_pockets(study: Study, matrix: Matrix) -> Cedents:
    """Every relevant antecedent with every relevant condition on other attributes, if both are common."""
    antecedents = frequent_cedents(study, matrix, "antecedent", study.findings.min_rows)
    if not study.condition:
        return antecedents
    conditions = frequent_cedents(study, matrix, "condition", study.findings.min_rows)
    first, second = np.divmod(np.arange(len(antecedents) * len(conditions)), max(len(conditions), 1))
    apart = np.ones(len(first), bool)
    for name in {literal.attribute.name for literal in conditions.literals}:
        apart &= ~(antecedents.mentions(name)[first] & conditions.mentions(name)[second])
    return conjoin(antecedents.take(first[apart]), conditions.take(second[apart]))


def mentioning(pockets: Cedents, names: Sequence[str]) -> np.ndarray:
    found = np.zeros(len(pockets), bool)
    for name in names:
        found |= pockets.mentions(name)
    return found
