"""From a family of a model to a finding, if its effect is large enough to matter."""

from math import log

import numpy as np

from fourfold.findings import wording
from fourfold.findings.contrasts import contrast, expected_count
from fourfold.findings.models import Model
from fourfold.findings.summary import Finding, Level
from fourfold.findings.terms import Family
from fourfold.findings.zones import compared_zones
from fourfold.language.syntax import Cedent, Rule

_FEWEST_EXTRA_ROWS = 5


def describe(model: Model, family: Family, p_adjusted: float) -> Finding | None:
    if family.kind == "pocket":
        return _pocket(model, family, p_adjusted)
    finding = _influence(model, family, p_adjusted)
    average = finding and model.additive is not model and _influence(model.additive, family, p_adjusted)
    return average if average and not average.interval[0] <= 1 <= average.interval[1] else finding


def _pocket(model: Model, family: Family, p_adjusted: float) -> Finding | None:
    """Of the family's rules, which differ only in their edges, the one that stands out most."""
    evidence, succedent, tested = model.question.evidence, model.question.succedent, model.fit.tested
    cedents = dict.fromkeys(term.cedent for term in model.chosen if term.family == family and term.cedent)
    others = tested & ~model.fit.design[model.families[family]].any(axis=0)
    sizes = {
        cedent: contrast(model, family, cedent, others)
        for cedent in cedents
        if others.any() and (evidence.true(cedent) & tested).any()
    }
    least = log(evidence.settings.min_pocket)
    large = [
        cedent
        for cedent, size in sizes.items()
        if abs(size.log_odds) >= least and abs(size.observed - size.expected) >= _FEWEST_EXTRA_ROWS
    ]
    if not large:
        return None
    cedent = max(large, key=lambda each: abs(sizes[each].log_odds) * sizes[each].rows ** 0.5)
    return Finding(
        kind="rule",
        label=str(Rule(cedent, succedent)),
        text=wording.pocket_text(cedent, succedent, sizes[cedent]),
        attributes=cedent.attributes,
        succedent=str(succedent),
        group=str(cedent),
        reference="",
        p_adjusted=p_adjusted,
        **sizes[cedent].fields,
    )


def _influence(model: Model, family: Family, p_adjusted: float) -> Finding | None:
    question, fit = model.question, model.fit
    evidence, succedent = question.evidence, question.succedent
    variable = evidence.variables[family.names[0]]
    rows = variable.by_category(fit.tested)
    if np.count_nonzero(rows) < 2:
        return None
    zones = compared_zones(variable.attribute, rows, variable.by_category(model.effect(family) * fit.tested))
    size = contrast(model, family, Cedent.of(zones[0]), evidence.true(Cedent.of(zones[1])))
    if abs(size.log_odds) < log(evidence.settings.min_influence):
        return None
    rows, observed = question.counts_by(evidence.table.strings(family.names[0])[:-1])
    weights, chances = map(variable.by_category, (question.sampling_weights, size.otherwise))
    # A category that the sample missed is expected to be like the whole.
    rates = (chances + 1e-9 * chances.sum() / weights.sum()) / (weights + 1e-9)
    tallies = rows, observed, rates
    return Finding(
        kind="influence",
        label=wording.influence_label(*zones, succedent, size),
        text=wording.influence_text(*zones, succedent, size),
        attributes=list(family.names),
        succedent=str(succedent),
        group=str(zones[0]),
        reference=str(zones[1]),
        p_adjusted=p_adjusted,
        levels=[
            Level(category=category, rows=int(n), observed=int(hits), expected=expected_count(rate, n))
            for category, n, hits, rate in zip(variable.attribute.categories, *tallies, strict=True)
        ],
        **size.fields,
    )
