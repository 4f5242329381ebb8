"""The two sets of categories whose comparison shows an influence best."""

import numpy as np

from fourfold.findings.surprise import Floats
from fourfold.language.attributes import Attribute
from fourfold.language.categories import positive_category
from fourfold.language.syntax import Literal
from fourfold.rules.grouping import Index

_TIDY = 0.8
"""The two ends of a scale are compared, unless they show less than this share of the largest difference."""
_MOST_NAMED = 3
"""A reference of more nominal categories becomes all the others."""
_COMMON = 0.1
"""One of the two zones holds at least this share of the rows."""


def compared_zones(attribute: Attribute, rows: Floats, totals: Floats) -> tuple[Literal, Literal]:
    """The group and its reference, from each category's rows and the total effect in them."""
    present = np.flatnonzero(rows)
    merit, masks = _ends(present[np.argsort(totals[present] / rows[present], kind="stable")], rows, totals)
    if attribute.ordinal:
        tidy_merit, tidy_masks = max(_ends(order, rows, totals) for order in (present, present[::-1]))
        masks = sorted(tidy_masks if tidy_merit > _TIDY * merit else masks, reverse=True)
    elif positive := positive_category(attribute):
        masks.sort(key=lambda mask: mask != positive)
    else:
        masks.sort(key=int.bit_count)
    group, reference = (Literal(attribute, mask) for mask in masks)
    if attribute.ordinal:
        # A peak or a trough in the middle reads better than the two sides around it.
        return (reference, group) if group.mask & 1 else (group, reference)
    return group, ~group if reference.mask.bit_count() > _MOST_NAMED else reference


def _ends(order: Index, rows: Floats, totals: Floats) -> tuple[float, list[int]]:
    """The last few and the first few categories, widened while that costs little, and the choice's merit."""
    few, low = np.cumsum([rows[order], totals[order]], axis=1)[:, :, None]
    many, high = np.cumsum([rows[order[::-1]], totals[order[::-1]]], axis=1)
    merit = (high / many - low / few) * (1 / many + 1 / few) ** -0.25
    merit[(few + many > many[-1]) | (np.maximum(few, many) < _COMMON * many[-1])] = -np.inf
    lows, highs = np.unravel_index(merit.argmax(), merit.shape)
    zones = order[::-1][: highs + 1], order[: lows + 1]
    return float(merit.max()), [sum(1 << int(category) for category in zone) for zone in zones]
