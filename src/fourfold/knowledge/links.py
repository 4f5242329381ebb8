"""The rules that lead from one attribute to another, and the causes and effects that they speak of."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourfold.knowledge.rectangles import Term
from fourfold.knowledge.splicing import Mask, attribute_uses
from fourfold.language.categories import positive_category
from fourfold.language.syntax import Cedent, Literal
from fourfold.notices import notice
from fourfold.rules.cedents import Cedents
from fourfold.rules.collection import Rules
from fourfold.rules.grouping import Index, group_rows

MAX_PAIRS = 1_000
Codes = NDArray[np.signedinteger]


class Link(NamedTuple):
    positions: Index
    causes: Codes
    effects: Codes
    """The distinct pairs of literals that the rules have for the two attributes."""
    inverse: Index
    """Which of those pairs each rule has."""


def links(rules: Rules) -> Iterator[Link]:
    sizes: Counter[tuple[str, str]] = Counter()
    for effect in attribute_uses(rules.succedents):
        causes = attribute_uses(rules.antecedents.take(rules.succedents.mentions(effect)))
        sizes.update({(effect, cause): size for cause, size in causes.items() if cause != effect})
    if len(sizes) > MAX_PAIRS:
        notice(f"4ft-Synt tries the {MAX_PAIRS:,} pairs of attributes with most rules, of {len(sizes):,}.")
    for effect, pairs in groupby(sorted(pair for pair, _ in sizes.most_common(MAX_PAIRS)), itemgetter(0)):
        yield from links_to(rules, effect, [cause for _, cause in pairs])


def links_to(rules: Rules, effect: str, causes: list[str]) -> Iterator[Link]:
    effects = _codes_of(rules.succedents, effect)
    index = np.flatnonzero(effects >= 0)
    antecedents, effects = rules.antecedents.take(index), effects[index]
    for cause in causes:
        codes = _codes_of(antecedents, cause)
        at = np.flatnonzero(codes >= 0)
        pairs = np.array([codes[at], effects[at]])
        first, inverse = group_rows(pairs.T)
        yield Link(index[at], pairs[0, first], pairs[1, first], inverse)


def _codes_of(cedents: Cedents, name: str) -> Codes:
    """Each cedent's literal of this attribute, or -1."""
    own = (code if each.attribute.name == name else -1 for code, each in enumerate(cedents.literals))
    table = np.array([*own, -1], cedents.codes.dtype)
    codes = np.full(len(cedents), -1, cedents.codes.dtype)
    for column in cedents.codes.T:
        np.maximum(codes, table[column], out=codes)
    return codes


def passing(cedents: Cedents, codes: Codes, test: Callable[[Literal], bool]) -> Mask:
    """Whether each of these literals passes the test, or may be joined by "or" to one that does."""
    passed = np.array([test(cedents.literals[code]) for code in codes.tolist()], bool)
    return np.asarray(passed | (cedents.clauses[codes] > 0))


class Terms:
    """What each literal speaks of: an ordinal attribute that is cut in several ways, or else itself.

    A literal and its negation speak of the same thing, and yes is preferred to no.
    """

    def __init__(self, cedents: Cedents) -> None:
        self._literals = literals = cedents.literals
        self._scales: set[str] = set()
        self.numbers = np.empty(len(literals), np.intp)
        """For each literal, the code of one that speaks of the same."""
        cuts: dict[str, dict[int, int]] = defaultdict(dict)
        order = sorted((each.negated, each.mask.bit_count(), code) for code, each in enumerate(literals))
        for *_, code in order:
            attribute, mask = literals[code].attribute, literals[code].mask
            self.numbers[code] = cuts[attribute.name].setdefault(min(mask, attribute.full ^ mask), code)
        for name, known in cuts.items():
            first, *others = known.values()
            attribute = literals[first].attribute
            if others and attribute.ordinal and len(attribute.categories) > 2:
                self.numbers[np.isin(self.numbers, others)] = first
                self._scales.add(name)

    def __getitem__(self, code: int) -> Term:
        literal = self._literals[code]
        if literal.attribute.name in self._scales:
            return literal.attribute
        is_no = (~literal).mask == positive_category(literal.attribute)
        return Cedent.of(Literal(literal.attribute, (~literal).mask) if is_no else literal)
