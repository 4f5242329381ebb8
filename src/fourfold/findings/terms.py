"""The columns of a model, and the families in which they are tested and reported."""

import typing
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from fourfold.findings.regression import Column
from fourfold.language.syntax import Cedent


class Family(NamedTuple):
    """All that a model says about one attribute, or about one pocket wherever its edges lie."""

    kind: typing.Literal["known", "influence", "pocket", "gaps"]
    names: tuple[str, ...]
    corner: frozenset[tuple[str, int]] = frozenset()
    """For a pocket, each attribute's categories, or just which end of its scale they are."""


OVERALL = Family("known", ())


@dataclass(frozen=True)
class Term:
    family: Family
    key: object
    """What tells it from the other terms of its family."""
    column: Column = field(compare=False, repr=False)
    cedent: Cedent | None = field(default=None, compare=False)
    """For a pocket, the rule that it stands for."""
    edges: Mapping[str, int] = field(default_factory=dict, compare=False)
    """Where the pocket's cuts lie inside a bin, the last of the attribute's raw values on the left."""
