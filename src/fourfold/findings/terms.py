"""The columns of a model, and the families in which they are tested and reported."""

import typing
from dataclasses import dataclass, field
from typing import NamedTuple

from fourfold.findings.regression import Column
from fourfold.language.syntax import Cedent


class Family(NamedTuple):
    """All that a model says about one attribute, or about one set of attributes acting together."""

    kind: typing.Literal["known", "influence", "pocket", "gaps"]
    names: tuple[str, ...]


OVERALL = Family("known", ())


@dataclass(frozen=True)
class Term:
    family: Family
    key: object
    """What tells it from the other terms of its family."""
    column: Column = field(compare=False, repr=False)
    cedent: Cedent | None = field(default=None, compare=False)
    """For a pocket, the rows that it stands for."""
