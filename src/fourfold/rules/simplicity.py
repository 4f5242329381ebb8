"""The order that decides which of two rules is kept."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from fourfold.rules.grouping import Index

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules


def simplest_first(rules: "Rules") -> Index:
    """The positions of the rules by number of literals, then total size of coefficients, then text."""
    size = sum(
        side.spread((literal.mask.bit_count() for literal in side.literals), 0, np.int16).sum(axis=1)
        for side in rules.sides.values()
    )
    table = rules.select("length", "rule").with_columns(size=pl.Series(size))
    order = table.select(pl.arg_sort_by("length", "size", "rule", maintain_order=True))
    return order.to_series().to_numpy().astype(np.intp)
