"""From all the rules of a run to their expectations and a short list of findings."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from fourfold.findings.agenda import Agenda
from fourfold.findings.expectation import under_independence, under_knowledge
from fourfold.findings.harvest import Harvest
from fourfold.findings.questions import Question
from fourfold.findings.summary import FindingsSummary
from fourfold.findings.surprise import adjusted_p
from fourfold.knowledge.items import Item
from fourfold.knowledge.models import Hypothesis
from fourfold.rules.collection import Rules
from fourfold.rules.grouping import Index

_SLICE = 250_000


def find(
    rules: Rules, items: Sequence[Item] = (), hypotheses: Sequence[Hypothesis] = ()
) -> tuple[Rules, FindingsSummary]:
    """The rules with `expected`, `observed_over_expected`, `p_adjusted` and `finding`, and the findings."""
    agenda = Agenda(rules, items, hypotheses)
    expected, p_adjusted = np.empty((2, len(rules)))
    harvest = Harvest(agenda, np.zeros(len(rules), np.uint16))
    # The matrices are small: more threads would mostly spin, and would change the last digits.
    with threadpool_limits(1, "blas"):
        for succedent in dict.fromkeys([*agenda.asked, *agenda.rules_of]):
            question = agenda.sampler.question(succedent)
            index = agenda.rules_of.get(succedent, np.zeros(0, np.intp))
            for start in range(0, len(index), _SLICE):
                part = index[start : start + _SLICE]
                expected[part], p_adjusted[part] = _assess(agenda, question, part)
            if succedent in agenda.asked:
                harvest.ask(question, index)

    findings, labels = harvest.findings()
    ratios = rules.counts[:, 0] / np.where(expected > 0, expected, np.nan)
    numbers = {"expected": expected, "observed_over_expected": ratios, "p_adjusted": p_adjusted}
    columns = pl.DataFrame(numbers, nan_to_null=True).with_columns(finding=labels)
    summary = FindingsSummary(findings=findings, hypotheses=harvest.hypotheses(), notes=harvest.notes())
    return rules.with_columns(*columns), summary


def _assess(agenda: Agenda, question: Question, index: Index) -> tuple[np.ndarray, np.ndarray]:
    """The expected count and adjusted p-value of some of one succedent's rules."""
    counts, pockets = agenda.rules.counts[index], agenda.pockets(index)
    if question.causes or (len(question.succedent) > 1 and not question.tested.all()):
        rates, deviates = under_knowledge(question, pockets, agenda.rules.conditions.take(index))
        expected = rates * (counts[:, 0] + counts[:, 1])
    else:
        expected, deviates = under_independence(counts)
    log_tests = agenda.budget(question).log_tests.take(pockets.lengths, mode="clip")
    return expected, adjusted_p(deviates, log_tests)
