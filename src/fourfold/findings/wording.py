"""Findings as sentences."""

import numpy as np

from fourfold.findings.contrasts import Contrast
from fourfold.formats import decimal, share
from fourfold.language.quoting import quote_name
from fourfold.language.syntax import Cedent, Literal


def pocket_text(pocket: Cedent, succedent: Cedent, size: Contrast) -> str:
    return (
        f"Among {size.rows:,} rows with {pocket}, {size.observed:,} ({share(size.observed, size.rows)}) "
        f"have {succedent}, where {share(size.expected, size.rows)} would be expected ({_odds(size)})."
    )


def with_sibling(text: str, pocket: str, odds_ratio: float) -> str:
    """A pocket's sentence, extended by another on the same attributes."""
    return f"{text[:-1]}; {pocket} stands out too (odds ratio {decimal(odds_ratio)})."


def influence_label(group: Literal, reference: Literal, succedent: Cedent, size: Contrast) -> str:
    """The influence as an item of knowledge."""
    name, relation = quote_name(group.attribute.name), "raises" if size.log_odds > 0 else "lowers"
    if _is_trend(group, reference):
        return f"{name} {relation} {succedent}"
    if group.mask.bit_count() == 1 and (not group.attribute.ordinal or group == ~reference):
        return f"{group} {relation} {succedent}"
    return f"{name} affects {succedent}"


def influence_text(group: Literal, reference: Literal, succedent: Cedent, size: Contrast) -> str:
    higher = size.log_odds > 0
    counts = f"{size.observed:,} of {size.rows:,} rows ({share(size.observed, size.rows)})"
    if _is_trend(group, reference):
        claim = f"{'rises' if higher else 'falls'} with {quote_name(group.attribute.name)}"
        counts += f" with {group}"
    else:
        claim = f"is {'more' if higher else 'less'} common with {group}"
    if size.is_reversal:
        claim += ", but only once the rest is allowed for"
    is_the_rest = not group.attribute.ordinal and reference == ~group and reference.mask.bit_count() > 1
    others = "other, similar rows" if is_the_rest else f"similar rows with {reference}"
    expected = share(size.expected, size.rows)
    return f"{succedent} {claim}: {counts}, against {expected} of {others} ({_odds(size)})."


def _is_trend(group: Literal, reference: Literal) -> bool:
    """Whether the zones are the two ends of a scale."""
    size = len(group.attribute.categories)
    is_scale = group.attribute.ordinal and size > 2
    reaches_ends = reference.mask & 1 and group.mask >> size - 1
    return bool(is_scale and reaches_ends and reference.mask < group.mask & -group.mask)


def _odds(size: Contrast) -> str:
    ratio, low, high = (decimal(number) for number in (size.odds_ratio, *size.interval))
    shares = np.clip([size.observed, size.expected], 0.5, size.rows - 0.5)
    plain = np.subtract(*np.log(shares / (size.rows - shares)))
    # Rows that the other causes all but decide count in the shares, but say nothing about the odds ratio.
    is_damped = abs(size.log_odds) - abs(plain) > 1
    remark = "; the shares differ less, as other causes settle most rows" if is_damped else ""
    # Under separation the far end of the interval says more about the prior than about the data.
    if size.interval[0] > 100:
        return "odds ratio over 100"
    if size.interval[1] < 0.01:
        return "odds ratio under 0.01"
    return f"odds ratio {ratio}, 95% CI {low} to {high}{remark}"
