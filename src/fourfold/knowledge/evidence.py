"""Whether the data bear an item out at all, whatever rules were mined."""

from math import erfc, sqrt

import numpy as np

from fourfold.knowledge.items import Item
from fourfold.knowledge.models import Profile, Step
from fourfold.knowledge.rectangles import Term
from fourfold.knowledge.tables import Table, side_of, trend
from fourfold.knowledge.zones import SIGNS, Level
from fourfold.language.attributes import Attribute, members
from fourfold.language.formulas import Formula

ALPHA = 0.05
FEWEST_NAMED = 3
"""A category of fewer rows may be a person, so a summary does not name it."""


def profile(item: Item, table: Table) -> Profile:
    cause, effect = item.formula.cause, item.formula.effect
    shown = _shown(item, table.shape[1])
    hits = table[:, [column for column in members(shown) if column < table.shape[1]]].sum(axis=1)
    labels = cause.categories if isinstance(cause, Attribute) else (str(~cause), str(cause))
    levels = _levels(item, cause)
    steps = [
        Step(category=label, rows=rows, hits=hit, zone=levels.get(place))
        for place, (label, rows, hit) in enumerate(
            zip(labels, table.sum(1).tolist(), hits.tolist(), strict=True)
        )
    ]
    name = cause.name if isinstance(cause, Attribute) else str(cause)
    return Profile(cause=name, effect=str(side_of(effect, shown)), steps=steps)


def _shown(item: Item, categories: int) -> int:
    """The effect's highest zone, or else its last category, which for a Boolean effect is true."""
    zones = [zone.mask for (_, attribute), zone in item.zones.items() if attribute == item.formula.effect]
    return max(zones, default=1 << max(categories - 1, 0))


def _levels(item: Item, cause: Term) -> dict[int, Level]:
    return {
        place: level
        for (level, attribute), zone in item.zones.items()
        if attribute == cause
        for place in members(zone.mask)
    }


def weigh_evidence(formula: Formula, table: Table) -> tuple[bool | None, str]:
    """Whether the table bears a formula out, or None if it cannot tell, and why in a sentence."""
    if min(np.count_nonzero(table.sum(axis=axis)) for axis in (0, 1)) < 2:
        return None, "The data cannot tell: the cause or the effect does not vary where both are known."
    if formula.relation in SIGNS:
        return _direction(formula, table)
    if formula.relation == "determines":
        return _function(formula, table)
    return _association(formula, table[table.any(axis=1)][:, table.any(axis=0)])


def _direction(formula: Formula, table: Table) -> tuple[bool | None, str]:
    z = trend(table)
    p = erfc(abs(z) / sqrt(2))
    seen = f"the effect {'rises' if z > 0 else 'falls'} with the cause"
    test = f"test for trend on {table.sum():,} rows, {p_text(p)}"
    if SIGNS[formula.relation] * z < 0:
        return False, f"Not borne out: {seen}{'' if p <= ALPHA else ', if anything'} ({test})."
    if p <= ALPHA:
        return True, f"Borne out: {seen} ({test})."
    return None, f"The data cannot tell: any trend is within chance ({test})."


def _function(formula: Formula, table: Table) -> tuple[bool, str]:
    rows, breaking = int(table.sum()), table.copy()
    breaking[np.arange(len(table)), table.argmax(axis=1)] = 0
    if not breaking.any():
        return True, f"Borne out: in all {rows:,} rows, the cause's category fixes the effect."
    cells = sorted(np.argwhere(breaking >= FEWEST_NAMED).tolist(), key=lambda cell: -breaking[*cell])[:3]
    largest = "; ".join(
        f"{breaking[x, y]:,} have {side_of(formula.cause, 1 << x)} with {side_of(formula.effect, 1 << y)}"
        for x, y in cells
    )
    is_binned = isinstance(formula.cause, Attribute) and bool(formula.cause.edges)
    return False, (
        f"Not borne out: {breaking.sum():,} of {rows:,} rows break it, since their effect is not the "
        f"commonest one for their cause."
        + f" Of these, {largest}." * bool(largest)
        + " The cause is binned, so its cuts may be to blame." * is_binned
    )


def _association(formula: Formula, table: Table) -> tuple[bool | None, str]:
    from scipy.special import chdtrc

    expected = np.outer(table.sum(axis=1), table.sum(axis=0) / table.sum())
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    p = float(chdtrc(freedom, ((table - expected) ** 2 / expected).sum()))
    test = f"chi-square test on {table.sum():,} rows, {p_text(p)}"
    affects = formula.relation == "affects"
    if p <= ALPHA:
        return affects, f"{'Borne out' if affects else 'Not borne out'}: the two are related ({test})."
    opening = "The data cannot tell" if affects else "Borne out as far as the data go"
    return None if affects else True, f"{opening}: any relation is within chance ({test})."


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"
