"""Small tables in which a premise is true and a conclusion is false."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.language.attributes import Attribute
from fourfold.logic.moves import PLACES, Move, Row
from fourfold.logic.quantifiers import Thresholds
from fourfold.study.model import Missing, Quantifier

_TRIES = 4000


@dataclass(frozen=True)
class Counterexample:
    attributes: tuple[str, ...]
    rows: tuple[tuple[str | None, ...], ...]
    """The distinct rows, as a category of each attribute, or None for a gap."""
    copies: tuple[int, ...]
    """How often each of them occurs."""
    premise: tuple[int, ...]
    """The premise's a, b, c and d in this table."""
    conclusion: tuple[int, ...]

    def to_polars(self) -> pl.DataFrame:
        """The whole table, with each row repeated."""
        distinct = pl.DataFrame(self.rows, dict.fromkeys(self.attributes, pl.String), orient="row")
        return distinct[np.repeat(np.arange(len(self.rows)), self.copies)]

    def __str__(self) -> str:
        lines = [["rows", *map(_shown, self.attributes)]]
        lines += [[str(n), *map(_shown, row)] for n, row in zip(self.copies, self.rows, strict=True)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        counts = f"(a, b, c, d) is {self.premise} for the premise and {self.conclusion} for the conclusion."
        return f"{table}\n\n{counts}"


def _shown(text: str | None) -> str:
    return "(gap)" if text is None else text if text.isprintable() else repr(text)


def category_name(attribute: Attribute, position: int) -> str | None:
    return attribute.categories[position] if position < len(attribute.categories) else None


def find_counterexample(
    moves: dict[Move, Row], quantifier: Quantifier, missing: Missing
) -> Counterexample | None:
    """Try the quantifier itself on seeded random mixtures of the moves' rows, in ever larger tables."""
    ordered = sorted(moves)
    width = len(PLACES) if missing in ("secured", "optimistic") else 4
    in_premise, in_conclusion = (
        np.array([[move[side] == place for place in PLACES[:width]] for move in ordered], np.int32)
        for side in (0, 1)
    )
    random = np.random.default_rng(0)
    for size in _sizes(quantifier.base or 1):
        thresholds = Thresholds.of(quantifier, size, missing)
        copies = _mixtures(random, len(ordered), size)
        copies = copies[thresholds.holds(copies @ in_premise)]
        copies = copies[~thresholds.holds(copies @ in_conclusion)]
        if len(copies):
            best = copies[np.count_nonzero(copies, axis=1).argmin()]
            rows = [moves[ordered[index]] for index in np.flatnonzero(best)]
            return Counterexample(
                attributes=tuple(attribute.name for attribute in rows[0]),
                rows=tuple(tuple(category_name(*cell) for cell in row.items()) for row in rows),
                copies=tuple(best[best > 0].tolist()),
                premise=tuple((best @ in_premise)[:4].tolist()),
                conclusion=tuple((best @ in_conclusion)[:4].tolist()),
            )
    return None


def _sizes(base: int) -> Iterator[int]:
    """From the base upward, by steps that grow."""
    extra = 0
    while extra <= max(20_000, 100 * base) and base + extra < 2**31:
        yield base + extra
        extra += 1 + extra // 2


def _mixtures(random: np.random.Generator, kinds: int, size: int) -> NDArray[np.int32]:
    """Ways to share out this many rows. Each uses a few kinds of row, in very unequal amounts."""
    shares = np.zeros((_TRIES, kinds))
    for pick in range(6):
        tries = np.arange(_TRIES * max(pick - 1, 0) // 6, _TRIES)
        shares[tries, random.integers(kinds, size=len(tries))] += random.exponential(size=len(tries)) ** 2
    return random.multinomial(size, shares / shares.sum(axis=1, keepdims=True)).astype(np.int32)
