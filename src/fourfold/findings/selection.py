"""From all the rules of a run to their expectations and a short list of findings."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.findings.agenda import Agenda
from fourfold.findings.expectation import under_independence, under_knowledge
from fourfold.findings.inquiry import Inquiry
from fourfold.findings.questions import Evidence, Question
from fourfold.findings.summary import Finding, FindingsSummary
from fourfold.findings.surprise import adjusted_p
from fourfold.knowledge.items import Item
from fourfold.knowledge.models import Hypothesis
from fourfold.rules.collection import Rules
from fourfold.rules.grouping import Index

_FEWEST_EVENTS = 5
_SLICE = 250_000
_VERDICTS = ("new", "reversed", "restates", "accounted for", "too small", "known", "not significant", None)


def find(
    rules: Rules, items: Sequence[Item] = (), hypotheses: Sequence[Hypothesis] = ()
) -> tuple[Rules, FindingsSummary]:
    """The findings, and the rules with the columns expected, observed_over_expected, p_adjusted and finding."""
    agenda = Agenda(rules, items, hypotheses)
    expected, p_adjusted = np.empty((2, len(rules)))
    harvest = _Harvest(agenda, np.zeros(len(rules), np.uint16))
    for succedent in dict.fromkeys([*agenda.asked, *agenda.rules_of]):
        question = Question(agenda.evidence, succedent)
        index = agenda.rules_of.get(succedent, np.zeros(0, np.intp))
        for start in range(0, len(index), _SLICE):
            part = index[start : start + _SLICE]
            expected[part], p_adjusted[part] = _assess(agenda, question, part)
        if succedent in agenda.asked:
            harvest.ask(question, index)

    findings, labels = harvest.findings()
    columns = pl.DataFrame({"expected": expected, "p_adjusted": p_adjusted}, nan_to_null=True).select(
        "expected",
        (pl.lit(pl.Series(rules.counts[:, 0])) / pl.col("expected").replace(0, None)).alias(
            "observed_over_expected"
        ),
        "p_adjusted",
        finding=labels,
    )
    summary = FindingsSummary(findings=findings, hypotheses=harvest.hypotheses(), notes=harvest.notes())
    return rules.with_columns(*columns), summary


def _assess(agenda: Agenda, question: Question, index: Index) -> tuple[np.ndarray, np.ndarray]:
    """The expected count and adjusted p-value of some of one succedent's rules."""
    counts, pockets = agenda.rules.counts[index], agenda.pockets(index)
    if question.causes or (len(question.succedent) > 1 and not question.answered.all()):
        rates, deviates = under_knowledge(question, pockets, agenda.rules.conditions.take(index))
        expected = rates * (counts[:, 0] + counts[:, 1])
    else:
        expected, deviates = under_independence(counts)
    return expected, adjusted_p(deviates, agenda.budget.log_tests.take(pockets.lengths, mode="clip"))


@dataclass(eq=False)
class _Harvest:
    """What the inquiries leave behind. Their models are too large to keep."""

    agenda: Agenda
    label_of: NDArray[np.uint16]
    """For each rule, a position in `_labels`."""
    _labels: list[str | None] = field(default_factory=lambda: [None])
    _strengths: list[tuple[float, Finding]] = field(default_factory=list)
    _judged: dict[str, Hypothesis] = field(default_factory=dict)
    _notes: dict[str, list[str]] = field(default_factory=dict)

    def ask(self, question: Question, index: Index) -> None:
        succedent = question.succedent
        if gaps := int(np.count_nonzero(question.answered)) - question.totals[0]:
            self._note(f"{gaps:,} rows lack a known cause and were left out of the tests", question)
        if question.events < _FEWEST_EVENTS:
            return self._note("too few rows have it, or too few lack it, to test anything", question)
        pockets = self.agenda.pockets(index)
        inquiry = self.agenda.inquiry(question, pockets)
        self._strengths += [(inquiry.search.strengths[f], finding) for f, finding in inquiry.findings.items()]
        proposed = {each.cause for each in self.agenda.hypotheses if each.effect in succedent.attributes}
        proposed |= {each.cause for each in self._judged.values() if each.effect in succedent.attributes}
        for hypothesis in inquiry.judged(self.agenda.hypotheses_of.get(succedent, []), proposed):
            self._judged[hypothesis.formula] = hypothesis
        self._group(inquiry, index)
        if gappy := [family.names[0] for family in inquiry.model.families if family.kind == "gaps"]:
            self._note(f"gaps in {', '.join(gappy)} go with the outcome, which was allowed for", question)
        if inquiry.was_cut_short:
            self._note("there was more to try than the search for findings allows itself", question)
        return None

    def _note(self, words: str, question: Question) -> None:
        self._notes.setdefault(words, []).append(str(question.succedent))

    def _group(self, inquiry: Inquiry, index: Index) -> None:
        a, b, c, d = self.agenda.rules.counts[index, :4].T
        labels, positions = inquiry.accounts(
            self.agenda.pockets(index), a * d.astype(float) > b * c.astype(float)
        )
        self.label_of[index] = np.where(positions < 0, 0, positions + len(self._labels))
        self._labels += labels

    def findings(self) -> tuple[list[Finding], pl.Series]:
        """The findings without repeats, strongest first, and the label of each rule."""
        evidence, kept, merged = self.agenda.evidence, [], {}
        simplest = sorted(
            self._strengths, key=lambda pair: (len(evidence.cedent(pair[1].succedent)), -pair[0])
        )
        for strength, finding in simplest:
            if first := next((other for _, other in kept if _repeats(evidence, finding, other)), None):
                merged[finding.label] = first.label
            else:
                kept.append((strength, finding))
        labels = [label and merged.get(label, label) for label in self._labels]
        column = pl.Series(labels, dtype=pl.Enum([*dict.fromkeys(filter(None, labels))])).gather(
            self.label_of
        )
        sizes = dict(column.value_counts().iter_rows())
        kept.sort(key=lambda pair: -pair[0])
        return [
            finding.model_copy(update={"rules": sizes.get(finding.label, 0)}) for _, finding in kept
        ], column

    def hypotheses(self) -> list[Hypothesis]:
        every = {each.formula: each for each in self.agenda.hypotheses} | self._judged
        return sorted(every.values(), key=lambda each: _VERDICTS.index(each.verdict))

    def notes(self) -> list[str]:
        notes = self.agenda.notes()
        for words, succedents in self._notes.items():
            more = f" and {len(succedents) - 2} more" if len(succedents) > 2 else ""
            notes.append(f"{', '.join(succedents[:2])}{more}: {words}.")
        return notes


def _repeats(evidence: Evidence, finding: Finding, other: Finding) -> bool:
    """Whether two findings say the same of related succedents, such as two ranges of one attribute."""
    if set(finding.attributes) != set(other.attributes):
        return False
    mine, theirs = (set(evidence.cedent(each.succedent).attributes) for each in (finding, other))
    groups = evidence.cedent(finding.group) & evidence.cedent(other.group)
    return bool(mine & theirs) and (finding.kind == "influence" or bool(evidence.true(groups).any()))
