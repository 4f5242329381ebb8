"""How the chance of any false finding is shared among all the tests that a study could make."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np

from fourfold.findings.questions import Evidence
from fourfold.findings.stepwise import DETAIL
from fourfold.findings.surprise import Floats, adjusted_p, critical_square
from fourfold.findings.terms import Family
from fourfold.formats import to_digits

# Gaps and the bend are never findings, so allowing for them needs no share of alpha.
_ALLOWANCE = 12.0


@dataclass(frozen=True, eq=False)
class Budget:
    """Half goes to influences and half to rules, and each length of rule gets an equal part of that."""

    evidence: Evidence
    relevant: Counter[int]
    """The relevant rules of all succedents, by the number of literals in antecedent and condition."""
    pairs: int
    """The number of possible causes times the number of succedents."""

    @cached_property
    def log_tests(self) -> Floats:
        """For each length, the logarithm of the factor by which a rule's p-value is adjusted.

        A length that is not relevant arises when a literal is pruned, and pays as the next longer one does.
        """
        lengths = sorted(length for length, count in self.relevant.items() if count and length) or [1]
        payers = (next(n for n in lengths if n >= length) for length in range(lengths[-1] + 1))
        return np.array([log(2 * len(lengths) * max(self.relevant[payer], 1)) for payer in payers])

    @cached_property
    def rule_prices(self) -> Floats:
        """For each length. A longer rule never comes cheaper than a shorter one."""
        return np.maximum.accumulate(critical_square(self.evidence.settings.alpha, self.log_tests))

    def family_log_tests(self, family: Family) -> float:
        if family.kind == "pocket":
            return float(self.log_tests[: len(family.names) + 1].max())
        return log(2 * max(self.pairs * len(self.evidence.variables[family.names[0]].shapes), 1))

    def p_adjusted(self, family: Family, strength: float) -> float:
        return to_digits(adjusted_p(max(strength, 0) ** 0.5, self.family_log_tests(family)), 2)

    def price(self, family: Family) -> float:
        """The fall in deviance at which a family becomes significant."""
        if family.kind in ("known", "gaps", "bend"):
            return DETAIL if family.kind == "known" else _ALLOWANCE
        return float(critical_square(self.evidence.settings.alpha, self.family_log_tests(family)))
