"""Coefficients, the sets of categories in literals: from their text to masks and back."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import Any

from fourfold.errors import TextError, suggest
from fourfold.language.attributes import Attribute, members
from fourfold.language.quoting import quote_category, quote_name
from fourfold.language.ranges import Closed, Range, quantity

_NEGATIVE_OF = {"yes": "no", "true": "false", "1": "0", "y": "n"}


@lru_cache(maxsize=1024)
def _bin_names(edges: tuple[str, ...], closed: Closed) -> tuple[str, ...]:
    return tuple(str(Range.of_bins(edges, closed, i, i)) for i in range(len(edges) + 1))


def bin_names(edges: Sequence[str], closed: Closed = "left") -> tuple[str, ...]:
    """The categories that at least one edge makes: `<22`, `22..<25`, `>=25`."""
    return _bin_names(tuple(edges), closed)


def positive_category(attribute: Attribute) -> int | None:
    """The mask of yes, true or 1, if the attribute has no category but that and its opposite."""
    folded = [category.casefold() for category in attribute.categories]
    for positive, negative in _NEGATIVE_OF.items():
        if sorted(folded) in ([negative, positive], [positive]):
            return 1 << folded.index(positive)
    return None


def coefficient_text(attribute: Attribute, mask: int) -> str:
    """The categories in a mask as they stand in a rule. Neighbouring bins make one range."""
    edges, closed = attribute.edges, attribute.closed
    if not edges or attribute.categories != bin_names(edges, closed):
        return ", ".join(quote_category(attribute.categories[i]) for i in members(mask))
    runs = list(_runs(mask))
    if runs == [(0, len(edges))]:
        runs = [(0, 0), (1, len(edges))]  # No range is open at both ends.
    return ", ".join(str(Range.of_bins(edges, closed, first, last)) for first, last in runs)


def _runs(mask: int) -> Iterator[tuple[int, int]]:
    return zip(members(mask & ~(mask << 1)), members(mask & ~(mask >> 1)), strict=True)


def category_mask(attribute: Attribute, value: str | float | date) -> int:
    """The mask of a category, a label or a range. A category that looks like a range is the category."""
    text = value.isoformat() if isinstance(value, date) else str(value)
    if (position := _position(attribute, text)) is not None:
        return 1 << position
    span = Range.read(text)
    if span is None or not (attribute.ordinal or attribute.edges):
        raise _no_category(attribute, text, is_range=span is not None)
    positions = _bins_in(attribute, span) if attribute.edges else _categories_in(attribute, span)
    if not positions:
        raise TextError(f"The range {text!r} holds no category of {quote_name(attribute.name)}.")
    return sum(1 << position for position in positions)


def _position(attribute: Attribute, text: str) -> int | None:
    """The category spelt so, or else the only one that differs just in case or as 1.0 does from 1."""
    if text in attribute.categories:
        return attribute.categories.index(text)
    number = quantity(text) if attribute.ordinal else None
    alike = [
        position
        for position, category in enumerate(attribute.categories)
        if category.casefold() == text.casefold() or (number is not None and quantity(category) == number)
    ]
    return alike[0] if len(alike) == 1 else None


def _no_category(attribute: Attribute, text: str, is_range: bool = False) -> TextError:
    name = quote_name(attribute.name)
    message = f"{name} has no category {text!r}."
    if attribute.edges and quantity(text) is not None:
        return TextError(f"{message} It is binned, so write a range such as {attribute.categories[-1]}.")
    hint = f" A range needs an `order` for {name} under [attributes]." if is_range else ""
    return TextError(f"{message} {suggest(text, attribute.categories)}{hint}")


def _bins_in(attribute: Attribute, span: Range) -> Sequence[int]:
    first = 0 if span.low is None else _edge(attribute, span.low) + 1
    last = len(attribute.edges) if span.high is None else _edge(attribute, span.high)
    left = attribute.closed == "left"
    if (span.low and span.includes_low != left) or (span.high and span.includes_high == left):
        raise TextError(
            f"The bins of {quote_name(attribute.name)} are closed on the {attribute.closed}, "
            f"so write {Range(span.low, span.high, left, not left)}."
        )
    return range(first, last + 1)


def _edge(attribute: Attribute, end: str) -> int:
    value = quantity(end)
    for position, edge in enumerate(attribute.edges):
        if edge == end or (value is not None and quantity(edge) == value):
            return position
    raise TextError(
        f"{end!r} is not an edge between the bins of {quote_name(attribute.name)}. Its edges are "
        f"{', '.join(attribute.edges)}. Use one of them, or change its `cuts` under [attributes]."
    )


def _categories_in(attribute: Attribute, span: Range) -> list[int]:
    """Categories that are all numbers or all dates compare by value, and others by their order."""
    values: list[Any] = [quantity(text) for text in (*attribute.categories, *span.ends)]
    if None in values or len(set(map(type, values))) > 1:
        values = [*range(len(attribute.categories)), *(_rank(attribute, end) for end in span.ends)]
    low, high = values[len(attribute.categories)], values[-1]
    return [
        position
        for position, value in enumerate(values[: len(attribute.categories)])
        if (span.low is None or value > low or (span.includes_low and value == low))
        and (span.high is None or value < high or (span.includes_high and value == high))
    ]


def _rank(attribute: Attribute, category: str) -> int:
    if (position := _position(attribute, category)) is None:
        raise _no_category(attribute, category)
    return position
