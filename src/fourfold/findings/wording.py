"""From a family of a model to a finding in words and numbers."""

from math import log, sqrt

import numpy as np

from fourfold.findings.budget import Budget
from fourfold.findings.contrasts import Contrast, contrast, rounded
from fourfold.findings.models import Model
from fourfold.findings.shapes import Variable
from fourfold.findings.summary import Finding, Level
from fourfold.findings.surprise import Floats, adjusted_p
from fourfold.findings.terms import Family
from fourfold.language.categories import positive_category
from fourfold.language.quoting import quote_name
from fourfold.language.syntax import Cedent, Literal, Rule
from fourfold.rules.grouping import Index

_TIDY = 0.8
"""The two ends of a scale are compared, unless they show less than this share of the largest difference."""


def describe(model: Model, family: Family, strength: float, budget: Budget) -> Finding | None:
    """None if the effect is too small to matter."""
    p_adjusted = float(f"{adjusted_p(sqrt(strength), budget.family_log_tests(family)):.2g}")
    return (_pocket if family.kind == "pocket" else _influence)(model, family, p_adjusted)


def _pocket(model: Model, family: Family, p_adjusted: float) -> Finding | None:
    evidence, succedent = model.question.evidence, model.question.succedent
    cedents = dict.fromkeys(term.cedent for term in model.chosen if term.family == family and term.cedent)
    masks = {cedent: evidence.true(cedent) & model.fit.tested for cedent in cedents}
    others = model.fit.tested & ~model.fit.design[model.families[family]].any(axis=0)
    sizes = {
        cedent: contrast(model, family, mask, others if others.any() else ~mask)
        for cedent, mask in masks.items()
        if 0 < mask.sum() < model.question.totals[0]
    }
    large = [c for c, size in sizes.items() if abs(size.log_odds) >= log(evidence.settings.min_pocket)]
    if not large:
        return None
    cedent, *rivals = sorted(large, key=lambda each: -abs(sizes[each].log_odds) / sizes[each].error)
    size = sizes[cedent]
    text = (
        f"Among {size.rows:,} rows with {cedent}, {size.observed:,} ({_percent(size.observed, size.rows)}) "
        f"have {succedent}, where {_percent(size.expected, size.rows)} would be expected ({_odds(size)})"
    )
    for rival in rivals:
        if not (masks[rival] & masks[cedent]).any() and abs(sizes[rival].log_odds) > 5 * sizes[rival].error:
            text += f"; {rival} stands out too ({_odds(sizes[rival])})"
    return Finding(
        kind="rule",
        label=str(Rule(cedent, succedent)),
        text=f"{text}.",
        attributes=cedent.attributes,
        succedent=str(succedent),
        group=str(cedent),
        reference="",
        p_adjusted=p_adjusted,
        **size.fields,
    )


def _influence(model: Model, family: Family, p_adjusted: float) -> Finding | None:
    evidence, succedent = model.question.evidence, model.question.succedent
    variable = evidence.variables[family.names[0]]
    if (zones := _zones(model, family, variable)) is None:
        return None
    group, reference = zones
    size = contrast(model, family, evidence.true(Cedent.of(group)), evidence.true(Cedent.of(reference)))
    if abs(size.log_odds) < log(evidence.settings.min_influence):
        return None
    label, lead = _claim(group, reference, succedent, size.log_odds > 0)
    text = (
        f"{lead}: {size.observed:,} of {size.rows:,} rows ({_percent(size.observed, size.rows)}) with {group}, "
        f"against {_percent(size.expected, size.rows)} of similar rows with {reference} ({_odds(size)})."
    )
    columns = (variable.by_category(each) for each in (model.fit.tested, model.fit.hits, size.otherwise))
    return Finding(
        kind="influence",
        label=label,
        text=text,
        attributes=list(family.names),
        succedent=str(succedent),
        group=str(group),
        reference=str(reference),
        p_adjusted=p_adjusted,
        levels=[
            Level(category=category, rows=int(rows), observed=int(observed), expected=rounded(expected))
            for category, rows, observed, expected in zip(
                variable.attribute.categories, *columns, strict=True
            )
        ],
        **size.fields,
    )


def _zones(model: Model, family: Family, variable: Variable) -> tuple[Literal, Literal] | None:
    """The categories with the highest and the lowest effect, widened as long as that costs little."""
    rows = variable.by_category(model.fit.tested)
    totals = variable.by_category(model.effect(family) * model.fit.tested)
    present = np.flatnonzero(rows)
    if len(present) < 2:
        return None
    by_effect = present[np.argsort(totals[present] / rows[present], kind="stable")]
    merit, masks = _ends(by_effect, rows, totals)
    if variable.attribute.ordinal:
        tidy_merit, tidy_masks = max(_ends(order, rows, totals) for order in (present, present[::-1]))
        masks = tidy_masks if tidy_merit > _TIDY * merit else masks

    attribute = variable.attribute
    if attribute.ordinal:
        masks.sort(reverse=True)
    elif positive := positive_category(attribute):
        masks.sort(key=lambda mask: mask != positive)
    else:
        masks.sort(key=int.bit_count)
    group, reference = (Literal(attribute, mask) for mask in masks)
    if not attribute.ordinal and masks[1].bit_count() > 3 and (~group).mask == masks[1]:
        return group, ~group
    return group, reference


def _ends(order: Index, rows: Floats, totals: Floats) -> tuple[float, list[int]]:
    """The last few and the first few of these categories that differ most, and the merit of that choice."""
    (few, low), (many, high) = (
        (np.cumsum(rows[way]), np.cumsum(totals[way])) for way in (order, order[::-1])
    )
    merit = (high / many - (low / few)[:, None]) * (1 / many + 1 / few[:, None]) ** -0.25
    merit[np.add.outer(few, many) > few[-1]] = -np.inf
    lows, highs = np.unravel_index(merit.argmax(), merit.shape)
    zones = order[::-1][: highs + 1], order[: lows + 1]
    return float(merit.max()), [sum(1 << int(category) for category in zone) for zone in zones]


def _claim(group: Literal, reference: Literal, succedent: Cedent, higher: bool) -> tuple[str, str]:
    """The influence as an item of knowledge, and as the start of a sentence."""
    attribute, relation = group.attribute, "raises" if higher else "lowers"
    name = quote_name(attribute.name)
    if not attribute.ordinal or len(attribute.categories) == 2:
        whole = group.mask.bit_count() > 1
        label = f"{name} affects {succedent}" if whole else f"{group} {relation} {succedent}"
        return label, f"{succedent} varies with {name}"
    if reference.mask & 1 and reference.mask < group.mask & -group.mask:
        return f"{name} {relation} {succedent}", f"{succedent} {'rises' if higher else 'falls'} with {name}"
    return f"{name} affects {succedent}", f"{succedent} varies with {name}"


def _percent(part: float, whole: int) -> str:
    share = 100 * part / whole
    return (
        f"{share:.2g}%" if 0.001 < share < 9.95 else f"{share:.1f}%" if 99 < share < 100 else f"{share:.0f}%"
    )


def _odds(size: Contrast) -> str:
    ratio, low, high = (_digits(number) for number in (size.odds_ratio, *size.interval))
    return f"odds ratio {ratio}, 95% CI {low} to {high}"


def _digits(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 9.95 else f"{ratio:.2f}" if 0.1 <= ratio < 2 else f"{ratio:#.2g}"
