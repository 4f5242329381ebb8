"""The columns of a model, and the families in which they are tested and reported."""

import typing
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from fourfold.findings.regression import Column
from fourfold.language.syntax import Cedent

Span = tuple[int, int]
"""The start and stop of a slice of an attribute's distinct raw values."""
_EDGE = 4.0


class Family(NamedTuple):
    """All that a model says about one attribute, or about one pocket wherever its edges lie."""

    kind: typing.Literal["known", "influence", "pocket", "gaps", "bend"]
    names: tuple[str, ...]
    corner: frozenset[tuple[str, int | str]] = frozenset()
    """For a pocket, each attribute's categories, or just where on its scale they lie."""


OVERALL = Family("known", ())


@dataclass(frozen=True)
class Term:
    family: Family
    key: object
    """What tells it from the other terms of its family."""
    column: Column = field(compare=False, repr=False)
    cedent: Cedent | None = field(default=None, compare=False)
    """For a pocket, the rule that it stands for."""
    spans: Mapping[str, Span] = field(default_factory=dict, compare=False)
    """The raw values that stand in for a literal whose edges were fitted."""

    @property
    def toll(self) -> float:
        """An edge that was fitted to the data flatters the fit, and pays for that."""
        return _EDGE * len(self.spans)
