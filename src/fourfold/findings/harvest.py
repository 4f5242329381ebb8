"""What the inquiries into all succedents leave behind. Their models are too large to keep."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.findings.agenda import Agenda
from fourfold.findings.questions import Question
from fourfold.findings.summary import Finding
from fourfold.findings.wording import with_sibling
from fourfold.knowledge.models import Hypothesis
from fourfold.language.parsing import parse_cedent
from fourfold.language.syntax import Cedent
from fourfold.matrix.bitstrings import count
from fourfold.rules.grouping import Index

_FEWEST_EVENTS = 5
_VERDICTS = ("new", "reversed", "restates", "accounted for", "too small", "known", "not significant", None)


@dataclass(eq=False)
class _Entry:
    finding: Finding
    succedent: Cedent
    strength: float


@dataclass(eq=False)
class Harvest:
    agenda: Agenda
    label_of: NDArray[np.uint16]
    """For each rule, a position in `_labels`."""
    _labels: list[str | None] = field(default_factory=lambda: [None])
    _entries: list[_Entry] = field(default_factory=list)
    _judged: dict[str, Hypothesis] = field(default_factory=dict)
    _gappy: set[str] = field(default_factory=set)
    _untested: set[int] = field(default_factory=set)
    _notes: dict[str, list[str]] = field(default_factory=dict)

    def ask(self, question: Question, index: Index) -> None:
        """Seek one succedent's findings, and put its rules, which are at `index`, under them."""
        agenda, succedent = self.agenda, question.succedent
        if gaps := int(count(question.answered_in(agenda.matrix) & ~question.tested_in(agenda.matrix))):
            self._untested.add(gaps)
        if question.events < _FEWEST_EVENTS:
            self._note(succedent, "too few rows have it, or too few lack it, to test anything")
            return
        pockets = agenda.pockets(index)
        inquiry = agenda.inquiry(question, pockets)
        for family, finding in inquiry.findings.items():
            self._entries.append(_Entry(finding, succedent, inquiry.strength(family)))

        effects = succedent.attributes
        proposed = {
            each.cause for each in (*agenda.hypotheses, *self._judged.values()) if each.effect in effects
        }
        judged = inquiry.judged(agenda.hypotheses_of.get(succedent, []), proposed)
        self._judged |= {hypothesis.formula: hypothesis for hypothesis in judged}

        a, b, c, d = agenda.rules.counts[index, :4].T
        labels, positions = inquiry.accounts(pockets, above=a * d.astype(float) > b * c.astype(float))
        self.label_of[index] = np.where(positions < 0, 0, positions + len(self._labels))
        self._labels += labels

        self._gappy |= {family.names[0] for family in inquiry.model.families if family.kind == "gaps"}
        if any(family.kind == "bend" for family in inquiry.model.families):
            self._note(succedent, "its causes are not exactly multiplicative, and the model allows for that")
        if inquiry.was_cut_short:
            self._note(succedent, "the search for findings reached its limit, so weaker ones may be missing")

    def _note(self, succedent: Cedent, words: str) -> None:
        self._notes.setdefault(words, []).append(str(succedent))

    def findings(self) -> tuple[list[Finding], pl.Series]:
        """The findings, strongest first, and the label of each rule."""
        kept, merged = self._merge()
        labels = [label and merged.get(label, label) for label in self._labels]
        column = pl.Series(labels, dtype=pl.Enum([*dict.fromkeys(filter(None, labels))])).gather(
            self.label_of
        )
        sizes = dict(column.value_counts().iter_rows())
        findings = (entry.finding for entry in sorted(kept, key=lambda entry: -entry.strength))
        return [each.model_copy(update={"rules": sizes.get(each.label, 0)}) for each in findings], column

    def _merge(self) -> tuple[list[_Entry], dict[str, str]]:
        """One finding for each set of attributes, among succedents as alike as two ranges of one number."""
        kept: dict[frozenset[str], list[_Entry]] = {}
        merged = {}
        for entry in sorted(self._entries, key=lambda entry: (len(entry.succedent), -entry.strength)):
            finding, rivals = entry.finding, kept.setdefault(frozenset(entry.finding.attributes), [])
            if (first := next((rival for rival in rivals if self._repeats(entry, rival)), None)) is None:
                rivals.append(entry)
                continue
            merged[finding.label] = first.finding.label
            if entry.succedent == first.succedent:
                text = with_sibling(first.finding.text, finding.group, finding.odds_ratio)
                first.finding = first.finding.model_copy(update={"text": text})
        return [entry for rivals in kept.values() for entry in rivals], merged

    def _repeats(self, entry: _Entry, other: _Entry) -> bool:
        if not set(entry.succedent.attributes) & set(other.succedent.attributes):
            return False
        if entry.succedent == other.succedent or entry.finding.kind == "influence":
            return True
        matrix = self.agenda.matrix
        first, second = (parse_cedent(each.finding.group, matrix.attributes) for each in (entry, other))
        return bool(matrix.truth(first & second)[0].any())

    def hypotheses(self) -> list[Hypothesis]:
        every = {each.formula: each for each in self.agenda.hypotheses} | self._judged
        return sorted(every.values(), key=lambda each: _VERDICTS.index(each.verdict))

    def notes(self) -> list[str]:
        notes = self.agenda.notes()
        if self._untested:
            rows = f"{'up to ' if len(self._untested) > 1 else ''}{max(self._untested):,}"
            notes.append(f"Rows that lack a known cause were left out of the tests ({rows}).")
        if self._gappy:
            notes.append(
                f"Gaps in {', '.join(sorted(self._gappy))} go with the outcome, and were allowed for."
            )
        for words, succedents in self._notes.items():
            more = f" and {len(succedents) - 2} more" if len(succedents) > 2 else ""
            notes.append(f"{', '.join(succedents[:2])}{more}: {words}.")
        return notes
