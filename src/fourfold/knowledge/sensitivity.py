"""Nearby settings of an item's zones and of the study's main threshold, to count its consequences under."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from typing import Any, NamedTuple

from fourfold.formats import to_digits
from fourfold.knowledge.items import Item
from fourfold.knowledge.zones import Level
from fourfold.language.attributes import Attribute, members
from fourfold.language.syntax import Literal
from fourfold.study.model import Critical, Quantifier

_EDGE_STEPS = (-2, -1, 0, 1, 2)
_TIGHTENINGS = (1.25, 1.5, 2)


class Setting(NamedTuple):
    name: str
    value: str
    item: Item
    stricter: Quantifier | None = None


def zone_settings(item: Item) -> Iterator[Setting]:
    """The item with the inner edge of its low or high zone moved by up to two categories."""
    for (level, attribute), zone in item.zones.items():
        for step in _EDGE_STEPS if level != "medium" else ():
            moved = _with_zone(item, level, attribute, _moved(zone, level, step)) if step else item
            if moved:
                yield Setting(f"{level} {attribute.name}", str(moved.zones[level, attribute]), moved)


def _moved(zone: Literal, level: Level, step: int) -> int:
    """A zone whose inner edge lies so many categories further right, or 0 if that is off the scale."""
    places = members(zone.mask)
    edge = places[0] if level == "high" else places[-1] + 1
    if not 0 < edge + step < len(zone.attribute.categories):
        return 0
    crossed = (1 << max(edge, edge + step)) - (1 << min(edge, edge + step))
    return zone.mask | crossed if (level == "high") == (step < 0) else zone.mask & ~crossed


def _with_zone(item: Item, level: Level, attribute: Attribute, mask: int) -> Item | None:
    """The zone at the other end gives way. None if either is left empty."""
    masks = {key: zone.mask for key, zone in item.zones.items()} | {(level, attribute): mask}
    other: Level = "low" if level == "high" else "high"
    if (other, attribute) in masks:
        masks[other, attribute] &= ~mask
    if not all(masks.values()):
        return None
    return replace(item, zones={key: Literal(key[1], mask) for key, mask in masks.items()})


def main_threshold(quantifier: Quantifier) -> tuple[str, Any]:
    """The first key that asks for more than a number of rows, if there is one."""
    given = {key: value for key, value in quantifier if value is not None and key != "ceiling"}
    key = min(given, key=lambda key: key in ("base", "support"), default="base")
    return key, given.get(key, 1)


def threshold_settings(item: Item, quantifier: Quantifier) -> Iterator[Setting]:
    """The main threshold as it is, and stricter. A looser one admits rules that were not kept."""
    key, value = main_threshold(quantifier)
    yield Setting(key, _text(value), item)
    tighter = {_text(new): new for new in (_tightened(key, value, by) for by in _TIGHTENINGS)}
    for text, new in tighter.items():
        if text != _text(value):
            yield Setting(key, text, item, Quantifier.model_construct(**{key: new}))


def _tightened(key: str, value: Any, by: float) -> Any:
    if isinstance(value, Critical):
        return value.model_copy(update={"p": _tightened("confidence", value.p, by)})
    if key == "base":
        return ceil(value * by)
    if key in ("fisher", "chi_square"):
        return min(value, to_digits(value**by**2, 2))
    if key in ("above_average", "outside_average", "lift", "simple_deviation"):
        least = key == "lift"
        return max(value, round(least + to_digits((value - least) * by**2, 2), 12))
    return max(value, to_digits(value * by / (1 + value * (by - 1)), 2))  # A share: its odds grow.


def _text(value: Any) -> str:
    return f"p = {value.p:g}" if isinstance(value, Critical) else f"{value:g}"
