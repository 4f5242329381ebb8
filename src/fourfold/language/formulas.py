"""Items of domain knowledge, as they are written."""

import typing
from dataclasses import dataclass

from fourfold.language.attributes import Attribute
from fourfold.language.quoting import quote_name
from fourfold.language.syntax import Cedent

Relation = typing.Literal["raises", "lowers", "determines", "affects", "independent of"]


@dataclass(frozen=True)
class Formula:
    """Each side is a whole attribute (ordinal under raises and lowers) or a Boolean cedent."""

    cause: Attribute | Cedent
    relation: Relation
    effect: Attribute | Cedent

    def __str__(self) -> str:
        return f"{_side_text(self.cause)} {self.relation} {_side_text(self.effect)}"


def _side_text(side: Attribute | Cedent) -> str:
    return quote_name(side.name) if isinstance(side, Attribute) else str(side)
