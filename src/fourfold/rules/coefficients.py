"""The literals that a study generates from one attribute."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

from fourfold.errors import StudyError
from fourfold.language.attributes import Attribute
from fourfold.language.categories import category_mask
from fourfold.language.syntax import Literal
from fourfold.study.model import SIZED_COEFFICIENTS, Literals

MAX_LITERALS = 250_000


def generate(attribute: Attribute, wanted: Literals) -> list[Literal]:
    """Each distinct set of categories once, and never the empty or the full one."""
    masks = list(_coefficients(attribute, wanted))
    full = attribute.full
    negated = {} if wanted.sign == "negative" else dict.fromkeys(masks, False)
    if wanted.sign != "positive":
        for mask in masks:
            negated.setdefault(full ^ mask, True)
    return [Literal(attribute, mask, sign) for mask, sign in negated.items() if 0 < mask < full]


def _coefficients(attribute: Attribute, wanted: Literals) -> Iterator[int]:
    if wanted.categories is not None:
        mask = 0
        for category in wanted.categories:
            mask |= category_mask(attribute, category)
        yield mask
        return
    kind = next(kind for kind in SIZED_COEFFICIENTS if getattr(wanted, kind))
    shortest, longest = getattr(wanted, kind)
    count = len(attribute.categories)
    sizes = range(max(shortest, 1), min(longest, count) + 1)
    _check(attribute, kind, sizes)
    for size in sizes:
        yield from _of_size(kind, size, count)


def _of_size(kind: str, size: int, count: int) -> list[int]:
    if kind == "subset":
        return list(map(sum, combinations([1 << i for i in range(count)], size)))
    last = count - size
    starts = {"interval": range(last + 1), "cyclic": range(count), "left_cut": [0], "right_cut": [last]}
    runs = [((1 << size) - 1) << start for start in starts.get(kind, [0, last])]
    return [(run | run >> count) & ((1 << count) - 1) for run in runs]


def _check(attribute: Attribute, kind: str, sizes: range) -> None:
    name, count = attribute.name, len(attribute.categories)
    if kind != "subset" and not attribute.ordinal:
        raise StudyError(
            f"`{kind}` needs ordered categories, but {name} is nominal. Use `subset`, or list its "
            f"categories from low to high under [attributes] with `order = [...]`."
        )
    total = 0
    for size in sizes:
        total += comb(count, size) if kind == "subset" else count if kind == "cyclic" else 0
        total += count - size + 1 if kind == "interval" else 0
        if total > MAX_LITERALS:
            mend = f"Lower its length to {size - 1}" if size > sizes.start else "Lower its length"
            raise StudyError(
                f"`{kind}` of up to {sizes.stop - 1} of the {count} categories of {name} makes more than "
                f"{MAX_LITERALS:,} literals, which is the limit. {mend}, or merge categories with `groups`."
            )
