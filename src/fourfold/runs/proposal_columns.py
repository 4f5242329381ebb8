"""Which columns a proposed study leaves out, and how it bins the others."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np

from fourfold.errors import StudyError
from fourfold.language.attributes import Attribute
from fourfold.language.parsing import mentioned_ranges
from fourfold.language.ranges import Range, quantity
from fourfold.matrix.dates import day_number
from fourfold.matrix.numerals import plain_number
from fourfold.matrix.profile import Column
from fourfold.matrix.reading import Table
from fourfold.matrix.recipes import scheme_for
from fourfold.matrix.tallies import FEW_VALUES, MOST_VALUES
from fourfold.study.model import Definition

MOST_CATEGORIES = 200
_NAMED_AS_ID = re.compile(r"(?i:(^|[\W_])(id|key|uuid))$|[a-z](Id|ID)$")
_CROWDED = 0.05
"""An automatic cut gives way to a written one that has less than this share of the rows between them."""


def reason_to_set_aside(column: Column) -> str | None:
    filled = column.rows - column.gaps
    if column.distinct < 2:
        return "it has only one value." if filled else "it is empty."
    if column.kind == "text" and not (column.ordinal or column.problem):
        if column.distinct > max(filled / 4, 12):
            return f"its {column.distinct:,} different values look like an identifier or free text."
        if column.distinct > MOST_CATEGORIES:
            return f"it has {column.distinct:,} categories, and at most {MOST_CATEGORIES} are searched."
    if column.whole and column.distinct > 20 and (_NAMED_AS_ID.search(column.name) or _counts_rows(column)):
        return "it looks like an identifier."
    return None


def _counts_rows(column: Column) -> bool:
    """Whether each row has its own number, with few left out. A tall table's values are not all counted."""
    span = float(column.maximum or 0) - float(column.minimum or 0) + 1
    filled = column.rows - column.gaps
    return filled <= span <= 2 * filled and column.distinct >= min(filled, MOST_VALUES / 100)


@dataclass(frozen=True, eq=False)
class Binner:
    table: Table
    orders: Mapping[str, Definition]
    ranges: Mapping[str, list[Range]]
    """The columns that the target and the knowledge name, with any ranges written for them."""

    @classmethod
    def of(
        cls,
        table: Table,
        orders: Mapping[str, Definition],
        aims: dict[str, list[Range]],
        known: Sequence[str],
    ) -> "Binner":
        ranges: dict[str, list[Range]] = {}
        for mentions in (aims, *(mentioned_ranges(formula, "formula") for formula in known)):
            for name, spans in mentions.items():
                ranges.setdefault(name, []).extend(spans)
        return cls(table, orders, ranges)

    def attribute(self, name: str, definition: Definition) -> Attribute:
        return scheme_for(self.table, name, name, definition).attribute

    def definition(self, name: str, bins: int, unbinned: int = FEW_VALUES) -> Definition:
        """Round cuts for about that many bins, and a cut at the end of every range that was written."""
        kind = self.table.reading(name).kind
        if name in self.orders or kind not in ("number", "date") or self._is_graded(name, unbinned):
            return self.orders.get(name, Definition())
        spans = self.ranges.get(name, [])
        right = any(span.includes_high if span.high else not span.includes_low for span in spans[:1])
        closed = Definition(closed="right") if right else Definition()
        written = {_cut(end) for span in spans for end in span.ends}
        if not all(isinstance(cut, date) == (kind == "date") for cut in written):
            raise StudyError(f"{name} holds {kind}s, so the ranges written for it must end at {kind}s.")
        scheme = scheme_for(self.table, name, name, closed.replace(bins=bins)) if bins > 1 else None
        automatic = closed.model_copy(update=scheme.choices).cuts or [] if scheme else []
        apart = [cut for cut in automatic if all(self._between(name, cut, w) > _CROWDED for w in written)]
        return closed.replace(cuts=sorted({*apart, *written}) or None)

    def _is_graded(self, name: str, most: int) -> bool:
        """Whether a column's few values make good categories, as codes and grades do."""
        values = self.table.tally(name).values
        if self.table.reading(name).kind != "number" or len(values) > most:
            return False
        return len(values) <= 4 or name in self.ranges or bool(np.isin(values, range(-99, 100)).all())

    def _between(self, name: str, *cuts: float | date) -> float:
        tally = self.table.tally(name)
        points = sorted(day_number(cut) if isinstance(cut, date) else cut for cut in cuts)
        return float(tally.counts[slice(*np.searchsorted(tally.values, points))].sum() / tally.counts.sum())


def _cut(end: str) -> float | date:
    value = quantity(end)
    return value.date() if isinstance(value, datetime) else plain_number(float(end))
