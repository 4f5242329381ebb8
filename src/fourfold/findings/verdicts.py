"""What became of each possible cause: new, a proxy, too small, or chance."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import log

import numpy as np

from fourfold.findings.contrasts import contrast, rounded
from fourfold.findings.models import Model
from fourfold.findings.regression import Column, Mask, probability
from fourfold.findings.search import Search
from fourfold.findings.summary import Finding
from fourfold.findings.terms import Family
from fourfold.knowledge.models import Hypothesis, Profile, Step, Verdict
from fourfold.language.quoting import quote_name
from fourfold.study.model import Knowledge

_WORDS = {
    "new": "a new influence",
    "reversed": "an influence, but the other way once the rest is allowed for",
    "known": "known already",
    "too small": "significant, but too small to matter",
    "not significant": "could be chance",
}


@dataclass(frozen=True, eq=False)
class Judge:
    search: Search
    model: Model
    findings: Mapping[Family, Finding]
    restating: Mapping[str, str]
    """The attributes that restate the succedent, each with the words that say so."""
    _accounts: dict[str, list[str]] = field(default_factory=dict)

    def judge(self, hypothesis: Hypothesis) -> Hypothesis:
        name, family = hypothesis.cause, self.model.question.family(hypothesis.cause)
        by = self.accounting_for(name)
        verdict = "accounted for" if by else self._verdict(hypothesis, family)
        words = f"accounted for by {' and '.join(by)}" if by else _WORDS.get(verdict)
        p_value = None if verdict in ("known", "restates") else self.search.p_adjusted(family)
        subject = name if by else hypothesis.profile.cause
        return hypothesis.model_copy(
            update={
                "verdict": verdict,
                "verdict_text": self.restating.get(name) or f"{subject}: {words}",
                "accounted_for_by": by,
                "p_value": p_value,
                "profile": self._with_expected(hypothesis, family),
            }
        )

    def _verdict(self, hypothesis: Hypothesis, family: Family) -> Verdict:
        if hypothesis.cause in self.restating:
            return "restates"
        if family.kind == "known":
            return "known"
        if family not in self.findings:
            return "too small" if family in self.model.families else "not significant"
        if (cause := self._boolean_cause(hypothesis)) is None:
            opposite = "lowers" if hypothesis.relation == "raises" else "raises"
            claim = f"{quote_name(hypothesis.cause)} {opposite} "
            return "reversed" if self.findings[family].label.startswith(claim) else "new"
        if not 0 < np.count_nonzero(cause & self.model.fit.tested) < self.model.question.totals[0]:
            return "not significant"
        size = contrast(self.model, family, cause, ~cause)
        if abs(size.log_odds) < log(self.model.question.evidence.settings.min_influence) / 2:
            return "too small"
        return "new" if (size.log_odds > 0) == (hypothesis.relation == "raises") else "reversed"

    def _boolean_cause(self, hypothesis: Hypothesis) -> Mask | None:
        evidence, text = self.model.question.evidence, hypothesis.profile.cause
        return None if text == hypothesis.cause else evidence.true(evidence.cedent(text))

    def accounting_for(self, name: str) -> list[str]:
        if name not in self._accounts:
            self._accounts[name] = self._explain(name)
        return self._accounts[name]

    def _explain(self, name: str) -> list[str]:
        """If an attribute is plainly related to the succedent but is no finding, the families that explain it."""
        question = self.model.question
        family, shapes = question.family(name), question.evidence.variables[name].shapes
        if family.kind == "known" or family in self.findings or name in self.restating or not shapes:
            return []
        shape, strength = max(
            ((shape, self._plain_test(shape)) for shape in shapes), key=lambda pair: pair[1]
        )
        if strength < self.search.screen.budget.price(family):
            return []
        shape = self._deviations(shape)
        shape *= np.sign(shape @ self._plain_residuals)
        shares = {other: float(effect @ shape) for other, effect in self._effects.items() if other != family}
        explained = shape @ self._without(family) / (shape @ self._plain_residuals)
        if explained < 0.4:
            return []
        leading = sorted(shares, key=lambda other: -shares[other])[:2]
        return [self._name(other) for other in leading if shares[other] > shares[leading[0]] / 2]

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
    def _plain_residuals(self) -> Column:
        return self._deviations(self.model.fit.hits.astype(np.float32))

    @cached_property
    def _tested(self) -> Column:
        return self.model.fit.tested.astype(np.float32)

    def _deviations(self, column: Column) -> Column:
        return np.asarray((column - column @ self._tested / self.model.question.totals[0]) * self._tested)

    def _plain_test(self, shape: Column) -> float:
        """The score test that allows for nothing."""
        rows, hits = self.model.question.totals
        spread = (shape * shape) @ self._tested - (shape @ self._tested) ** 2 / rows
        return float((shape @ self._plain_residuals) ** 2 / (spread * hits / rows * (1 - hits / rows) + 1e-3))

    def _without(self, family: Family) -> Column:
        """Each tested row's probability if this family made no difference."""
        if family not in self._effects:
            return self.model.fit.expected
        return probability(self.model.fit.log_odds - self._deviations(self._effects[family])) * self._tested

    def _with_expected(self, hypothesis: Hypothesis, family: Family) -> Profile:
        variable, cause = (
            self.model.question.evidence.variables[hypothesis.cause],
            self._boolean_cause(hypothesis),
        )
        rows, hits = (
            variable.by_category(each) if cause is None else np.bincount(cause, each * variable.known, 2)
            for each in (self._tested, self._without(family))
        )
        steps = [
            step.model_copy(update={"expected": rounded(step.rows * hit / count) if count else None})
            for step, count, hit in zip(hypothesis.profile.steps, rows, hits, strict=False)
        ]
        return hypothesis.profile.model_copy(update={"steps": steps})

    def unproposed(self, name: str) -> Hypothesis:
        """A stand-in hypothesis, for a proxy or a restating column that 4ft-Synt did not propose."""
        question = self.model.question
        variable = question.evidence.variables[name]
        answers = question.answered, question.answered & question.evidence.true(question.succedent)
        tallies = zip(variable.attribute.categories, *map(variable.by_category, answers), strict=True)
        steps = [Step(category=category, rows=int(rows), hits=int(hits)) for category, rows, hits in tallies]
        formula = f"{quote_name(name)} affects {question.succedent}"
        return Hypothesis(
            formula=formula,
            cause=name,
            effect=question.succedent.attributes[0],
            relation="affects",
            zones={},
            profile=Profile(cause=name, effect=str(question.succedent), steps=steps),
            inside=0,
            outside=0,
            new=0,
            indicated=False,
            lines=Knowledge(formula=formula).to_toml(),
        )
