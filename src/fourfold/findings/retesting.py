"""Saved findings, tested again on other data."""

from collections.abc import Iterator, Sequence

import numpy as np

from fourfold.findings.contrasts import contrast
from fourfold.findings.models import Model
from fourfold.findings.questions import Evidence
from fourfold.findings.sampling import Sampler
from fourfold.findings.summary import Finding, Outcome
from fourfold.findings.surprise import adjusted_p
from fourfold.findings.terms import Family, Term
from fourfold.formats import to_digits
from fourfold.language.parsing import parse_cedent

ALPHA = 0.05
"""Each finding now has one test, chosen beforehand and one-sided, so none is adjusted."""
_FEWEST_ROWS = 10


def retest(findings: Sequence[Finding], sampler: Sampler) -> list[Outcome]:
    """Each finding's own comparison, allowing for the knowledge and for the succedent's other findings."""
    outcomes: dict[str, Outcome] = {}
    for succedent in dict.fromkeys(finding.succedent for finding in findings):
        question = sampler.question(parse_cedent(succedent, sampler.table.attributes))
        evidence = question.evidence
        own = [finding for finding in findings if finding.succedent == succedent]
        terms = [*question.known_terms, *(term for finding in own for term in _terms(finding, evidence))]
        start = np.pad(question.known_fit.coefficients, (0, len(terms) - len(question.known_terms)))
        model = Model(question, terms, question.fit(terms, start))
        for finding in own:
            outcomes[finding.label] = _outcome(finding, model if finding.kind == "rule" else model.additive)
    return [outcomes[finding.label] for finding in findings]


def _family(finding: Finding) -> Family:
    return Family("pocket" if finding.kind == "rule" else "influence", tuple(finding.attributes))


def _terms(finding: Finding, evidence: Evidence) -> Iterator[Term]:
    family, group = _family(finding), evidence.cedent(finding.group)
    yield Term(family, "group", evidence.true(group))
    yield Term(Family("gaps", family.names), None, evidence.unknown(group))
    if finding.reference:
        between = ~group & ~evidence.cedent(finding.reference)
        yield Term(family, "between", evidence.true(between))


def _outcome(finding: Finding, model: Model) -> Outcome:
    question, evidence = model.question, model.question.evidence
    cedent = evidence.cedent(finding.group)
    group = evidence.true(cedent) & question.tested
    reference = evidence.true(evidence.cedent(finding.reference) if finding.reference else ~cedent)
    if min(group.sum(), (reference & question.tested).sum()) < _FEWEST_ROWS or not question.events:
        rows, observed = question.counts_in(cedent)
        return Outcome(finding=finding, verdict="too few rows", rows=rows, observed=observed)
    size = contrast(model, _family(finding), cedent, reference)
    only_group = np.array([term.family == _family(finding) and term.key == "group" for term in model.terms])
    tail = float(adjusted_p(np.sqrt(max(model.fit.likelihood_ratio(only_group), 0)))) / 2
    agrees = (size.log_odds > 0) == (finding.odds_ratio > 1)
    return Outcome(
        finding=finding,
        verdict="not confirmed" if tail > ALPHA else "held" if agrees else "reversed",
        p_value=to_digits(tail if agrees else 1 - tail, 2),
        **size.fields,
    )
