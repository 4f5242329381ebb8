"""4ft-Filter: which rules are consequences of what is known."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.knowledge.items import Item
from fourfold.knowledge.judging import Rank, judge, shapes_for
from fourfold.knowledge.marks import Mark, confirmed, gather, suspects
from fourfold.rules.collection import Rules

STATUSES = ("atomic", "agreed", "logical", "unexplained")
STATUS_OF_RANK = ("atomic", "logical", "agreed", "logical", "unexplained")
MARKS = ("contradicts", "exception")


def filter_rules(rules: Rules, items: Sequence[Item]) -> Rules:
    """The same rules with the columns `status`, `item`, `premise`, `mark` and `marked_item`."""
    ranks = np.full(len(rules), Rank.UNEXPLAINED, np.int8)
    marks = np.full(len(rules), Mark.NONE, np.int8)
    explained_by, marked_by = np.full((2, len(rules)), len(items), np.min_scalar_type(len(items)))
    texts, premise_of = [pl.Series([None], dtype=pl.String)], np.zeros(len(rules), np.uint32)

    for number, item in enumerate(items):
        found = []
        for shapes in shapes_for(rules, item):
            judgement = judge(shapes, item)
            better = judgement.ranks < ranks[shapes.index]
            index = shapes.index[better]
            ranks[index], explained_by[index], premise_of[index] = judgement.ranks[better], number, 0
            for index, distinct, which in judgement.premises(better):
                premise_of[index] = sum(map(len, texts)) + which
                texts.append(distinct)
            found.append(suspects(shapes, item))
        if found:
            marked = confirmed(gather(found), item)
            better = marked.marks < marks[marked.positions]
            index = marked.positions[better]
            marks[index], marked_by[index] = marked.marks[better], number

    names = [item.name for item in items]
    return rules.with_columns(
        status=pl.Series(STATUS_OF_RANK, dtype=pl.Enum(STATUSES)).gather(ranks),
        item=_labels(names, explained_by),
        premise=pl.concat(texts, rechunk=True).gather(premise_of),
        mark=_labels(MARKS, marks),
        marked_item=_labels(names, marked_by),
    )


def filtered(rules: Rules, items: Sequence[Item]) -> Rules:
    """The rules with their statuses, unless they have them already."""
    return rules if "status" in rules.columns else filter_rules(rules, items)


def unexplained(rules: Rules) -> NDArray[np.bool_]:
    return (rules["status"] == "unexplained").to_numpy()


def _labels(names: Sequence[str], numbers: NDArray[np.integer]) -> pl.Series:
    """The name of each number, and null for the one past the last."""
    return pl.Series([*names, None], dtype=pl.Enum(names)).gather(numbers)
