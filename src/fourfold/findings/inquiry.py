"""The search for one succedent's findings, from its candidates to its conclusions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fourfold.findings.budget import Budget
from fourfold.findings.candidates import mentioning
from fourfold.findings.effects import describe
from fourfold.findings.grouping import account
from fourfold.findings.models import Model
from fourfold.findings.questions import Question
from fourfold.findings.restating import restatement
from fourfold.findings.screening import Screen
from fourfold.findings.search import Effort, Search
from fourfold.findings.summary import Finding
from fourfold.findings.terms import Family
from fourfold.findings.verdicts import Judge, unproposed
from fourfold.knowledge.models import Hypothesis
from fourfold.rules.cedents import Cedents


@dataclass(frozen=True, eq=False)
class Inquiry:
    question: Question
    budget: Budget
    effort: Effort
    causes: Sequence[str]
    """The attributes of the antecedent and the condition."""
    pockets: Cedents
    """The candidates. If there are more than the effort allows, the shortest are taken."""

    @cached_property
    def _open(self) -> list[str]:
        """The attributes about which something new could be said."""
        question = self.question
        names = (name for name in self.causes if name not in question.succedent.attributes)
        return [name for name in names if question.family(name).kind != "known"]

    @cached_property
    def restating(self) -> dict[str, str]:
        question = self.question
        verdicts = {name: restatement(question, question.evidence.variables[name]) for name in self._open}
        return {name: words for name, words in verdicts.items() if words}

    @cached_property
    def _usable(self) -> NDArray[np.intp]:
        barred = mentioning(self.pockets, [*self.question.succedent.attributes, *self.restating])
        lengths = self.pockets.lengths
        usable = np.flatnonzero(~barred & (lengths > 0))
        return usable[np.argsort(lengths[usable], kind="stable")]

    @cached_property
    def search(self) -> Search:
        question = self.question
        known = [
            family.names[0] for family in question.causes if family.names[0] in question.evidence.variables
        ]
        screen = Screen(question, self.budget, self.pockets.take(self._usable[: self.effort.candidates]))
        return Search(
            screen, [*known, *(name for name in self._open if name not in self.restating)], self.effort
        )

    @cached_property
    def model(self) -> Model:
        return self.search.run()

    @cached_property
    def findings(self) -> dict[Family, Finding]:
        claims = (family for family in self.model.families if family.kind in ("influence", "pocket"))
        described = {
            family: describe(self.model, family, self.budget.p_adjusted(family, self.strength(family)))
            for family in claims
        }
        return {family: finding for family, finding in described.items() if finding}

    def strength(self, family: Family) -> float:
        """For ranking. An influence is not marked down for the pockets that refine it."""
        additive = self.model.additive
        on_average = additive.fit.wald(additive.families[family]) if family.kind == "influence" else 0
        return max(self.search.strengths[family], on_average)

    @property
    def was_cut_short(self) -> bool:
        return len(self._usable) > self.effort.candidates or len(self.model.chosen) >= self.effort.terms - 1

    def judged(self, hypotheses: Sequence[Hypothesis], proposed: set[str]) -> Iterator[Hypothesis]:
        """These hypotheses with their verdicts, then further influences, proxies and restating columns."""
        judge = Judge(self.search, self.model, self.findings, self.restating)
        judged = [judge.judge(hypothesis) for hypothesis in hypotheses]
        yield from judged
        confirmed = {hypothesis.cause for hypothesis in judged if hypothesis.verdict == "new"}
        for name in self._open:
            if finding := self.findings.get(self.question.family(name)):
                if name not in confirmed:
                    yield judge.judge(unproposed(self.question, name, finding.label))
            elif name not in proposed and (name in self.restating or judge.accounting_for(name)):
                yield judge.judge(unproposed(self.question, name))

    def accounts(self, pockets: Cedents, above: np.ndarray) -> tuple[list[str], NDArray[np.intp]]:
        """The labels of all that can account for a rule, and each rule's position among them, or -1."""
        known = {f: item.name for f, (_, item) in self.question.causes.items() if f in self.model.families}
        labels = known | {family: finding.label for family, finding in self.findings.items()}
        positions = account(self.model, list(labels), pockets, above)
        for position, name in enumerate(self.restating, start=len(labels)):
            positions[pockets.mentions(name)] = position
        return [*labels.values(), *self.restating.values()], positions
