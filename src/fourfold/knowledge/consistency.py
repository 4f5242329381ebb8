"""The check that no two items of knowledge contradict each other."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING

from fourfold.errors import StudyError
from fourfold.knowledge.rectangles import Rectangle, admits, widest
from fourfold.knowledge.zones import SIGNS
from fourfold.language.syntax import Literal

if TYPE_CHECKING:
    from fourfold.knowledge.items import Item


def check_consistency(items: Sequence["Item"]) -> None:
    for first, second in product(items, repeat=2):
        for reason in _clashes(first, second):
            others = "itself" if first is second else repr(second.written.formula)
            raise StudyError(
                f"The knowledge {first.written.formula!r} contradicts {others}: {reason}. "
                "Remove one, or give them zones or `requires` that keep them apart."
            )


def _clashes(first: "Item", second: "Item") -> Iterator[str]:
    if second.formula.relation == "independent of":
        turned = [Rectangle(effect, cause) for cause, effect in second.against]
        for said, denied in product(first.rectangles(), [*second.against, *turned]):
            if _falls_in(said, denied):
                yield "the one links what the other calls independent"
    elif second.formula.relation in SIGNS:
        # What "determines" and "affects" allow says nothing of a direction.
        claims = first.rectangles() if first.formula.relation in SIGNS else first.extras
        for said, denied in product(claims, second.against):
            if denied not in second.along and _falls_in(said, denied):
                yield f"{said} follows from the one and runs against the other"


def _falls_in(said: Rectangle, denied: Rectangle) -> bool:
    """Whether the two have a cause in common, and the second holds all of the first one's effect."""
    if not admits(denied.effect, widest(said.effect)):
        return False
    if isinstance(said.cause, Literal) and isinstance(denied.cause, Literal):
        return said.cause.attribute == denied.cause.attribute and bool(said.cause.mask & denied.cause.mask)
    return admits(said.cause, widest(denied.cause)) or admits(denied.cause, widest(said.cause))
