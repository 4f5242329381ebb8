"""What became of each possible cause: new, a proxy, too small, or chance."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import log

import numpy as np

from fourfold.findings.contrasts import expected_count
from fourfold.findings.models import Model
from fourfold.findings.questions import Question
from fourfold.findings.regression import Column, probability
from fourfold.findings.search import Search
from fourfold.findings.summary import Finding
from fourfold.findings.surprise import Floats
from fourfold.findings.terms import Family
from fourfold.knowledge.models import Hypothesis, Profile, Step, Verdict
from fourfold.language.attributes import members
from fourfold.language.parsing import parse_formula
from fourfold.language.quoting import quote_name
from fourfold.study.model import Knowledge

_WORDS = {
    "new": "a new influence",
    "reversed": "an influence, but the other way once the rest is allowed for",
    "known": "known already",
    "too small": "too small to matter",
    "not significant": "could be chance",
}
_EXPLAINED = 0.4
"""The share of an attribute's plain association that other families must explain, to account for it."""


@dataclass(frozen=True, eq=False)
class Judge:
    search: Search
    model: Model
    findings: Mapping[Family, Finding]
    restating: Mapping[str, str]
    """The attributes that restate the succedent, each with the words that say so."""
    _accounts: dict[str, list[str]] = field(default_factory=dict)
    _tallies: dict[str, Floats] = field(default_factory=dict)

    def judge(self, hypothesis: Hypothesis) -> Hypothesis:
        name, family = hypothesis.cause, self.model.question.family(hypothesis.cause)
        weights, expected, effects = self._by_step(hypothesis)
        by, cause = self.accounting_for(name), hypothesis.profile.cause
        verdict = "accounted for" if by else self._verdict(hypothesis, family, effects / (weights + 1e-9))
        words = f"{cause}: accounted for by {' and '.join(by)}" if by else None
        if name in self.restating:
            words = f"{self.restating[name]}, so the column is left out of the findings."
        steps = [
            step.model_copy(update={"expected": expected_count(hits / count, step.rows) if count else None})
            for step, count, hits in zip(hypothesis.profile.steps, weights, expected, strict=False)
        ]
        return hypothesis.model_copy(
            update={
                "verdict": verdict,
                "verdict_text": words or f"{cause}: {_WORDS[verdict]}",
                "accounted_for_by": by,
                "p_value": None if verdict in ("known", "restates") else self._p_adjusted(family),
                "profile": hypothesis.profile.model_copy(update={"steps": steps}),
            }
        )

    def _p_adjusted(self, family: Family) -> float:
        if family in self.findings:
            return self.findings[family].p_adjusted
        return self.search.screen.budget.p_adjusted(family, self.search.strengths.get(family, 0))

    def _verdict(self, hypothesis: Hypothesis, family: Family, effects: Floats) -> Verdict:
        if hypothesis.cause in self.restating:
            return "restates"
        if family.kind == "known":
            return "known"
        if family not in self.findings:
            return "too small" if family in self.model.families else "not significant"
        if hypothesis.formula == self.findings[family].label:
            return "new"
        rise = (effects[-1] - effects[0]) * (1 if hypothesis.relation == "raises" else -1)
        slight = log(self.model.question.evidence.settings.min_influence) / 2
        if rise < -slight:
            return "reversed"
        return "too small" if rise < slight and _is_boolean(hypothesis) else "new"

    def _by_step(self, hypothesis: Hypothesis) -> Floats:
        """For each step of the profile: the tested rows, expected hits and the cause's effect, weighted."""
        name, question, evidence = hypothesis.cause, self.model.question, self.model.question.evidence
        if name not in self._tallies:
            family, weights = question.family(name), question.sampling_weights
            expected = question.weighted_chances(self._without(family))
            columns = weights, expected, self._effects.get(family, 0) * weights
            self._tallies[name] = np.array([*map(evidence.variables[name].by_category, columns)])
        tallies = self._tallies[name]
        if not _is_boolean(hypothesis):
            return tallies
        (literal,) = evidence.cedent(hypothesis.profile.cause)
        true = np.isin(range(tallies.shape[1]), members(literal.mask))
        return tallies @ np.array([~true, true]).T

    def accounting_for(self, name: str) -> list[str]:
        """For an attribute that goes with the succedent but is no finding, what explains that."""
        if name not in self._accounts:
            self._accounts[name] = [self._name(family) for family in self._explain(name)]
        return self._accounts[name]

    def _explain(self, name: str) -> list[Family]:
        question = self.model.question
        family, shapes = question.family(name), question.evidence.variables[name].shapes
        if family.kind == "known" or family in self.findings or name in self.restating or not shapes:
            return []
        shape = max(shapes, key=self._plain_test)
        if self._plain_test(shape) < self.search.screen.budget.price(family):
            return []
        shape = self._deviations(shape) / (shape @ self._plain_residuals)
        if shape @ probability(self._without(family)) < _EXPLAINED:
            return []
        others = (other for other in self._effects if other.names and other != family)
        shares = {other: float(self._effects[other] @ shape) for other in others}
        leading = sorted(shares, key=lambda other: -shares[other])[:2]
        # A second one is named only if it matters, and is about something else.
        return leading[:1] + [
            other
            for other in leading[1:]
            if shares[other] > shares[leading[0]] / 2 and not set(other.names) & set(leading[0].names)
        ]

    def _name(self, family: Family) -> str:
        if family.kind == "gaps":
            return f"gaps in {family.names[0]}"
        if family.kind == "pocket" and family in self.findings:
            return self.findings[family].group
        return " & ".join(family.names)

    @cached_property
    def _effects(self) -> dict[Family, Column]:
        return {family: self.model.effect(family) for family in self.model.families}

    @cached_property
    def _tested(self) -> Column:
        return self.model.fit.tested.astype(np.float32)

    @cached_property
    def _plain_residuals(self) -> Column:
        return self._deviations(self.model.fit.hits.astype(np.float32))

    def _deviations(self, column: Column) -> Column:
        return np.asarray((column - column @ self._tested / self.model.question.totals[0]) * self._tested)

    def _plain_test(self, shape: Column) -> float:
        """The score test that allows for nothing."""
        rows, hits = self.model.question.totals
        spread = (shape * shape) @ self._tested - (shape @ self._tested) ** 2 / rows
        return float((shape @ self._plain_residuals) ** 2 / (spread * hits / rows * (1 - hits / rows) + 1e-3))

    def _without(self, family: Family) -> Column:
        """Each row's log odds if this family made no difference."""
        if family not in self._effects:
            return self.model.fit.log_odds
        return self.model.fit.log_odds - self._deviations(self._effects[family])


def _is_boolean(hypothesis: Hypothesis) -> bool:
    return hypothesis.profile.cause != hypothesis.cause


def unproposed(question: Question, name: str, formula: str = "") -> Hypothesis:
    """A hypothesis to carry the verdict on a column for which 4ft-Synt proposed none, or the wrong one."""
    table = question.evidence.table
    counts = question.counts_by(table.strings(name)[:-1], question.answered_in(table))
    tallies = zip(table.attributes[name].categories, *counts, strict=True)
    steps = [Step(category=category, rows=int(rows), hits=int(hits)) for category, rows, hits in tallies]
    formula = formula or f"{quote_name(name)} affects {question.succedent}"
    return Hypothesis(
        formula=formula,
        cause=name,
        effect=question.succedent.attributes[0],
        relation=parse_formula(formula, question.evidence.matrix.attributes).relation,
        zones={},
        profile=Profile(cause=name, effect=str(question.succedent), steps=steps),
        inside=0,
        outside=0,
        new=0,
        indicated=False,
        lines=Knowledge(formula=formula).to_toml(),
    )
