"""Items of domain knowledge, as they are written."""

import typing
from dataclasses import dataclass

from fourfold.language.attributes import Attribute
from fourfold.language.syntax import Cedent

Relation = typing.Literal["raises", "lowers", "determines", "affects", "independent of"]


@dataclass(frozen=True)
class Formula:
    """Each side is a whole attribute (ordinal under raises and lowers) or a Boolean cedent."""

    cause: Attribute | Cedent
    relation: Relation
    effect: Attribute | Cedent
