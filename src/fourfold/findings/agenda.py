"""Which succedents a run asks about, on how many rows and with what effort."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from fourfold.findings import candidates
from fourfold.findings.budget import Budget
from fourfold.findings.inquiry import Inquiry
from fourfold.findings.questions import Evidence, Question
from fourfold.findings.sampling import Sampler
from fourfold.findings.search import Effort
from fourfold.knowledge.items import Item
from fourfold.knowledge.models import Hypothesis
from fourfold.knowledge.splicing import conjoin
from fourfold.language.parsing import parse_cedent
from fourfold.language.syntax import Cedent
from fourfold.matrix.bitstrings import words_for
from fourfold.matrix.matrix import Matrix
from fourfold.rules.cedents import Cedents
from fourfold.rules.collection import Rules
from fourfold.rules.grouping import Index
from fourfold.rules.relevant import relevant_rules

MOST_SUCCEDENTS = 100
_SCREENING_WORDS = 3_000_000_000


@dataclass(frozen=True, eq=False)
class Agenda:
    rules: Rules
    items: Sequence[Item]
    hypotheses: Sequence[Hypothesis]
    _listed: WeakKeyDictionary[Evidence, Cedents] = field(default_factory=WeakKeyDictionary)

    @cached_property
    def matrix(self) -> Matrix:
        return self.rules.require_matrix()

    @cached_property
    def rules_of(self) -> dict[Cedent, Index]:
        """Each succedent's rules."""
        succedents, which = self.rules.succedents.distinct()
        order = np.argsort(which.astype(np.min_scalar_type(len(succedents))), kind="stable")
        return dict(zip(succedents, np.split(order, np.cumsum(np.bincount(which))[:-1]), strict=False))

    @cached_property
    def hypotheses_of(self) -> dict[Cedent, list[Hypothesis]]:
        texts: dict[str, list[Hypothesis]] = defaultdict(list)
        for hypothesis in self.hypotheses:
            texts[hypothesis.profile.effect].append(hypothesis)
        return {parse_cedent(text, self.matrix.attributes): listed for text, listed in texts.items()}

    @cached_property
    def among_relevant(self) -> bool:
        """A search that was stopped is not finished here by other means."""
        study = self.rules.study
        wanted = study.findings.among == "relevant" and self.rules.work.complete
        return wanted and candidates.can_list(study, self.matrix)

    @cached_property
    def _own(self) -> list[Cedent]:
        """The study's own succedents that have candidates."""
        relevant = (
            candidates.relevant_succedents(self.rules.study, self.matrix) if self.among_relevant else []
        )
        return list(dict.fromkeys(filter(None, [*self.rules_of, *relevant])))

    @cached_property
    def wanted(self) -> list[Cedent]:
        """The simplest first. A hypothesis about an ordinal effect adds that effect's high zone."""
        succedents = dict.fromkeys([*self._own, *self.hypotheses_of])
        return sorted(succedents, key=lambda each: (len(each), -len(self.rules_of.get(each, ()))))

    @cached_property
    def asked(self) -> list[Cedent]:
        return self.wanted[:MOST_SUCCEDENTS]

    @cached_property
    def sampler(self) -> Sampler:
        divisor = max(len(self.asked) - 1, 1)
        return Sampler(self.matrix, self.items, self.rules.study.findings, self.asked, divisor)

    @cached_property
    def _causes(self) -> list[str]:
        study = self.rules.study
        return list(
            dict.fromkeys(name for part in study.antecedent + study.condition for name in part.literals)
        )

    @cached_property
    def _tests(self) -> tuple[Counter[int], int]:
        study = self.rules.study
        succedents = candidates.count_relevant(study, self.matrix, ["succedent"]).total()
        succedents += len(self.wanted) - len(self._own)
        return relevant_rules(study, self.matrix.attributes), succedents * len(self._causes)

    def budget(self, question: Question) -> Budget:
        return Budget(question.evidence, *self._tests)

    @cached_property
    def _effort(self) -> Effort:
        many = len(self.asked) > 10
        words = words_for(self.sampler.rows) * len(self.asked)
        return Effort(
            rounds=2 if many else 7,
            candidates=min(_SCREENING_WORDS // words, (1_500_000 if many else 20_000_000) // len(self.asked)),
            shortlist=20 if many else 70,
            terms=40 if many else 120,
        )

    def _relevant_pockets(self, evidence: Evidence) -> Cedents:
        if evidence not in self._listed:
            self._listed[evidence] = candidates.relevant_pockets(self.rules.study, evidence.matrix)
        return self._listed[evidence]

    def pockets(self, index: Index) -> Cedents:
        return conjoin(self.rules.antecedents.take(index), self.rules.conditions.take(index))

    def inquiry(self, question: Question, true: Cedents) -> Inquiry:
        is_relevant = self.among_relevant and question.succedent in self._own
        pockets = self._relevant_pockets(question.evidence) if is_relevant else true
        return Inquiry(question, self.budget(question), self._effort, self._causes, pockets)

    def notes(self) -> list[str]:
        """Each way in which the search for findings is narrower than all rules on all rows."""
        notes = []
        if not self.rules.work.complete:
            notes.append(
                "The search was stopped, so there may be findings among the rules that it did not reach."
            )
        elif self.rules.study.findings.among == "relevant" and not self.among_relevant:
            notes.append(
                f"The study has more than {candidates.MOST_RELEVANT:,} relevant cedents, "
                "so only true rules were candidates for findings."
            )
        elif not self.among_relevant:
            notes.append('Only true rules were candidates for findings. To try all, set among = "relevant".')
        if len(self.wanted) > len(self.asked):
            notes.append(
                f"Findings were sought for the {len(self.asked)} simplest of {len(self.wanted):,} succedents."
            )
        return notes + self.sampler.notes()
