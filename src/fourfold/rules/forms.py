"""Rules in a normal form, where equal literals and equal clauses have equal numbers on every side."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourfold.language.attributes import members
from fourfold.language.syntax import Literal
from fourfold.rules.cedents import Cedents, code_type, padded
from fourfold.rules.containment import Pairs, Relation, Tokens, contained
from fourfold.rules.grouping import Index, group_rows


class Forms:
    literals: list[Literal]
    codes: NDArray[np.signedinteger]
    """Each rule's literals as they are written, side after side, each side padded with -1."""
    joined: NDArray[np.bool_]
    """Like `codes`: whether each literal is joined to the one before it by "or"."""
    clauses: Tokens
    """The literals of each distinct clause. The first clauses are the literals themselves."""
    antecedents: Tokens
    """Each rule's clauses on this side, in a fixed order, and likewise the next two."""
    succedents: Tokens
    conditions: Tokens

    def __init__(self, sides: Sequence[Cedents]) -> None:
        self.literals = list(dict.fromkeys(literal for side in sides for literal in side.literals))
        number = {literal: position for position, literal in enumerate(self.literals)}
        dtype = code_type(len(number))
        self.codes = np.hstack([side.spread(map(number.get, side.literals), -1, dtype) for side in sides])
        self.joined = np.hstack([side.joined for side in sides])
        self.clauses, numbered = _number_clauses(self.codes, self.joined, len(number))
        edges = np.cumsum([side.codes.shape[1] for side in sides[:-1]])
        self.antecedents, self.succedents, self.conditions = map(as_sets, np.hsplit(numbered, edges))

    @cached_property
    def attribute(self) -> NDArray[np.signedinteger]:
        """The number of each literal's attribute, and -1 for the padding."""
        known: dict[str, int] = {}
        numbers = [known.setdefault(literal.attribute.name, len(known)) for literal in self.literals]
        return np.array([*numbers, -1], code_type(len(known)))

    @property
    def plain(self) -> NDArray[np.bool_]:
        """Whether each rule uses each attribute once, with some but not all of its categories."""
        proper = np.array([*(0 < each.mask < each.attribute.full for each in self.literals), True])
        used = np.sort(self.attribute[self.codes], axis=1)
        repeats = (used[:, 1:] == used[:, :-1]) & (used[:, 1:] >= 0)
        return np.asarray(proper[self.codes].all(axis=1) & ~repeats.any(axis=1))

    def mirror_keys(self) -> Index:
        """A number that rules share if they are equal, or equal but for swapped sides."""
        sides = np.vstack(_equally_wide([self.antecedents, self.succedents]))
        pairs = np.sort(group_rows(sides)[1].reshape(2, -1), axis=0)
        return keys_of(self.conditions, *pairs)

    def implications(self, tokens: Tokens) -> Pairs:
        """Among the clauses in `tokens`, every (stronger, weaker) pair, each clause with itself included.

        A clause implies another if each of its literals lies within one of the other's.
        """
        clauses = present(tokens, len(self.clauses))
        literals = present(self.clauses[clauses], len(self.literals))
        categories = padded(
            [members(each.mask) if used else [] for each, used in zip(self.literals, literals, strict=True)]
        )
        same = Relation.identity(categories.max(initial=0) + 1)
        narrower = Relation.of(*_all_within(categories, same, self.attribute[:-1], literals), len(literals))
        weaker, stronger = _all_within(self.clauses, narrower, np.zeros(len(clauses), np.intp), clauses)
        return stronger, weaker


def as_sets(tokens: Tokens) -> Tokens:
    """Each row in descending order, which puts the padding last, without columns of nothing but padding."""
    ordered = np.sort(tokens, axis=1)[:, ::-1]
    return ordered[:, : np.count_nonzero(ordered.max(axis=0, initial=-1) >= 0)]


def keys_of(*columns: NDArray[Any]) -> Index:
    """A number that rules share if they agree in all these columns."""
    return group_rows(np.column_stack(columns))[1]


def present(tokens: NDArray[np.signedinteger], size: int) -> NDArray[np.bool_]:
    """For each number below `size`, whether it is among the tokens."""
    found = np.zeros(size + 1, bool)
    found[tokens] = True
    return found[:-1]


def _equally_wide(tables: list[Tokens]) -> list[Tokens]:
    width = max(table.shape[1] for table in tables)
    return [np.pad(table, [(0, 0), (0, width - table.shape[1])], constant_values=-1) for table in tables]


def _number_clauses(codes: NDArray[Any], joined: NDArray[np.bool_], literals: int) -> tuple[Tokens, Tokens]:
    """The distinct clauses, and an array like `codes` with a clause's number in its first literal's place."""
    numbered = np.where(joined, -1, codes).astype(np.int32)
    follows = np.append(joined.ravel(), False)
    at = heads = np.flatnonzero(~follows[:-1] & follows[1:])
    going, columns = np.ones(len(heads), bool), [codes.flat[heads]]
    while (going := going & follows[at + 1]).any():
        at = at + going
        columns.append(np.where(going, codes.flat[at], -1))
    disjunctions = as_sets(np.column_stack(columns).astype(np.int32))
    first, inverse = group_rows(disjunctions)
    numbered.flat[heads] = literals + inverse
    units = np.arange(literals, dtype=np.int32)[:, None]
    return np.vstack(_equally_wide([units, disjunctions[first]])), numbered


def _all_within(sets: Tokens, offers: Relation, keys: NDArray[Any], among: NDArray[np.bool_]) -> Pairs:
    scores, bars = among.astype(np.intp) - 1, np.full(len(sets), -1)
    batches = contained(sets, offers, keys.astype(np.intp), scores, bars, np.flatnonzero(among))
    outer, inner = np.hstack([np.empty((2, 0), np.int32), *(np.array(pairs, np.int32) for pairs in batches)])
    return outer, inner
