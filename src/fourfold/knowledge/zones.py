"""Zones: which categories of an ordinal attribute count as low, medium and high."""

import typing

import numpy as np

from fourfold.errors import StudyError, TextError
from fourfold.knowledge.rectangles import Rectangle, Side, Term
from fourfold.knowledge.tables import Table, deviations, trend
from fourfold.language.attributes import Attribute, Vocabulary
from fourfold.language.formulas import Formula
from fourfold.language.parsing import parse_cedent
from fourfold.language.syntax import Cedent, Literal
from fourfold.study.model import Knowledge

Level = typing.Literal["low", "medium", "high"]
LEVELS: tuple[Level, ...] = typing.get_args(Level)
Zones = dict[tuple[Level, Attribute], Literal]

SIGNS = {"raises": 1, "lowers": -1}


def ordinals(formula: Formula) -> list[Attribute]:
    """The attributes of a formula that have zones."""
    terms = (formula.cause, formula.effect) if formula.relation in SIGNS else ()
    return [term for term in terms if isinstance(term, Attribute)]


def zone_texts(zones: Zones) -> dict[str, list[str]]:
    texts = {level: [str(zone) for (at, _), zone in zones.items() if at == level] for level in LEVELS}
    return {level: listed for level, listed in texts.items() if listed}


def rectangles_of(formula: Formula, zones: Zones, sign: int) -> tuple[Rectangle, ...]:
    """Low with low and high with high or, if the sign is negative, each with the other."""
    pairs = (
        (_zone(formula.cause, level, zones), _zone(formula.effect, partner, zones))
        for level, partner in zip(LEVELS, LEVELS[::sign], strict=True)
    )
    return tuple(Rectangle(cause, effect) for cause, effect in pairs if cause and effect)


def _zone(term: Term, level: Level, zones: Zones) -> Side | None:
    if isinstance(term, Cedent):
        return term if level == "high" else ~term if level == "low" else None
    return zones.get((level, term))


def read_zones(written: Knowledge, formula: Formula, vocabulary: Vocabulary) -> Zones:
    zones: Zones = {}
    for level in LEVELS:
        for text in getattr(written, level):
            try:
                literal, *others = [*parse_cedent(text, vocabulary)] or [None]
            except TextError as error:
                mend = (
                    f"This is its `{level}` zone. Mend it, or delete all its zones to have new ones proposed."
                )
                raise TextError(f"{error}\n{mend}") from None
            if literal is None or others:
                raise StudyError(f"`{level}` takes a literal or a list of literals, which {text!r} is not.")
            if literal.attribute not in ordinals(formula):
                raise StudyError(
                    f"`{level}` names {literal}, but only a whole attribute that raises, lowers, is raised "
                    "or is lowered has zones. Remove it, or use `consequences`."
                )
            earlier = zones.get((level, literal.attribute), literal)
            zones[level, literal.attribute] = Literal(literal.attribute, earlier.mask | literal.mask)
    for attribute in ordinals(formula):
        _check_order(zones.get(("low", attribute)), zones.get(("high", attribute)))
    return zones


def _check_order(low: Literal | None, high: Literal | None) -> None:
    if low and high and low.mask & high.mask:
        raise StudyError(f"The low zone {low} and the high zone {high} overlap. Move the edge of one.")
    if low and high and low.mask > high.mask:
        raise StudyError(f"The low zone {low} lies above the high zone {high}. Swap them.")


def propose_zones(formula: Formula, table: Table) -> Zones:
    """A left cut and a right cut of each ordinal attribute, fitted to the table of cause and effect."""
    zones: Zones = {}
    sign = SIGNS[formula.relation]
    borne_out = sign * trend(table) > 0
    for term, rows in (formula.cause, table), (formula.effect, table.T):
        if isinstance(term, Attribute):
            size = len(term.categories)
            if size < 2:
                raise StudyError(f"{term.name} has a single category, so it has no low and high.")
            low, high = _fitted_edges(rows, sign) if borne_out else _thirds(size)
            zones["low", term] = Literal(term, (1 << low) - 1)
            zones["high", term] = Literal(term, (1 << size) - (1 << high))
    return zones


def _fitted_edges(table: Table, sign: int) -> tuple[int, int]:
    """Part the categories where a monotone fit crosses the average, and leave out the unclear ones there."""
    excess = sign * deviations(table)
    noise = np.sqrt(table.sum(axis=1))
    low = high = int(np.argmin(np.cumsum(excess)[:-1])) + 1
    while low > 1 and excess[low - 1] >= -noise[low - 1]:
        low -= 1
    while high < len(table) - 1 and excess[high] <= noise[high]:
        high += 1
    return low, high


def _thirds(size: int) -> tuple[int, int]:
    third = max(1, size // 3)
    return third, size - third
