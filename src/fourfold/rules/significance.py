"""Fisher's test for each rule, corrected for all the rules that were searched."""

from typing import TYPE_CHECKING

import numpy as np

from fourfold.errors import StudyError, suggest
from fourfold.logic.quantifiers import classes_of
from fourfold.logic.tails import fisher
from fourfold.rules.direction import upward
from fourfold.rules.measures import Floats
from fourfold.rules.relevant import relevant_rules

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules

METHODS = ("holm", "bonferroni")


def corrected_p_values(rules: "Rules", method: str, tests: int | None) -> Floats:
    """The rules that were searched but are not here count as tests with a p-value of 1."""
    if method not in METHODS:
        raise StudyError(f"There is no correction {method!r}. {suggest(method, METHODS)}")
    if tests is None:
        tests = max(relevant_rules(rules.study, rules.attributes).total(), len(rules))
    elif tests < len(rules):
        raise StudyError(f"`tests` is {tests:,}, but at least these {len(rules):,} rules were searched.")
    p_values, family = _p_values(rules), float(min(tests, 10**308))
    if method == "bonferroni":
        return np.minimum(p_values * family, 1)
    order = np.argsort(p_values)
    p_values[order] = np.maximum.accumulate(p_values[order] * (family - np.arange(len(order))))
    return np.minimum(p_values, 1)


def _p_values(rules: "Rules") -> Floats:
    """One-sided in the direction that the quantifier looks, and two-sided if it looks both ways."""
    tails = 2 if "OA" in classes_of(rules.study.quantifier) else 1
    return np.minimum(tails * fisher(upward(rules)[0]), 1)
