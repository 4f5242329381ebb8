"""Rare categories of text are shown pooled: a name or a remark with its counts would be a row of the data."""

from collections.abc import Sequence
from typing import TypeVar, cast

from fourfold.findings.summary import Finding, Level
from fourfold.formats import counted
from fourfold.knowledge.evidence import FEWEST_NAMED
from fourfold.knowledge.models import Hypothesis, ItemSummary, Step
from fourfold.matrix.profile import Column

Counts = TypeVar("Counts", bound=Step | Level)
Pictured = TypeVar("Pictured", ItemSummary, Hypothesis)


class Pool:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._rare = {
            column.name: {
                category
                for category, rows in zip(column.categories, column.frequencies, strict=True)
                if rows < FEWEST_NAMED and column.kind == "text" and not column.ordinal
            }
            for column in columns
        }

    def column(self, column: Column) -> Column:
        pairs = zip(column.categories, column.frequencies, strict=True)
        steps = self._pooled(column.name, [Step(category=name, rows=rows, hits=0) for name, rows in pairs])
        return column.model_copy(
            update={"categories": [s.category for s in steps], "frequencies": [s.rows for s in steps]}
        )

    def pictured(self, owner: Pictured) -> Pictured:
        if not (profile := owner.profile):
            return owner
        steps = self._pooled(profile.cause, profile.steps)
        return owner.model_copy(update={"profile": profile.model_copy(update={"steps": steps})})

    def finding(self, finding: Finding) -> Finding:
        return finding.model_copy(update={"levels": self._pooled(finding.attributes[0], finding.levels)})

    def _pooled(self, attribute: str, counts: list[Counts]) -> list[Counts]:
        names = self._rare.get(attribute, set())
        if not (rare := [each for each in counts if each.category in names]):
            return counts
        numbers = [key for key, value in rare[0] if isinstance(value, int | float)]
        totals = {key: sum(getattr(each, key) or 0 for each in rare) for key in numbers}
        category = f"({counted(len(rare), 'rare value')})"
        pooled = cast(Counts, rare[0].model_copy(update={**totals, "category": category}))
        return [*(each for each in counts if each.category not in names), pooled]
