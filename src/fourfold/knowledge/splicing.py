"""Cutting many cedents apart and joining them, on their codes."""

from collections import Counter
from dataclasses import replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from fourfold.rules.cedents import Cedents, code_type

Mask = NDArray[np.bool_]


def attribute_uses(cedents: Cedents) -> Counter[str]:
    """How many literals of each attribute the cedents hold."""
    uses = np.zeros(len(cedents.literals) + 1, np.int64)
    for column in cedents.codes.T:
        uses += np.bincount(column + 1, minlength=len(uses))
    counts: Counter[str] = Counter()
    for code in np.flatnonzero(uses[1:]).tolist():
        counts[cedents.literals[code].attribute.name] += int(uses[code + 1])
    return counts


def compact(cedents: Cedents) -> Cedents:
    """Without the literals that go unused, if most do, so that a loop over the literals is short."""
    if len(cedents.literals) <= cedents.codes.size:
        return cedents
    used, codes = np.unique(np.append(cedents.codes, -1), return_inverse=True)
    literals = tuple(cedents.literals[code] for code in used[1:].tolist())
    renumbered = (codes[:-1] - 1).reshape(cedents.codes.shape).astype(cedents.codes.dtype)
    return Cedents(literals, cedents.clauses[used[1:]], renumbered)


def keep(cedents: Cedents, wanted: Mask) -> Cedents:
    """The cedents with only the literals at the wanted places of `codes`."""
    wanted = wanted & (cedents.codes >= 0)
    lengths = reduce(np.add, wanted.T, np.zeros(len(cedents), np.int16))
    codes = np.full((len(cedents), lengths.max(initial=0)), -1, cedents.codes.dtype)
    codes[np.arange(codes.shape[1], dtype=np.int16) < lengths[:, None]] = cedents.codes[wanted]
    return replace(cedents, codes=codes)


def whole_clauses(cedents: Cedents, places: Mask) -> Mask:
    """These places of `codes`, and all that are joined to them by "or"."""
    if not cedents.clauses.any():
        return places
    places, joined = places.copy(), cedents.joined
    for column in range(1, places.shape[1]):
        places[:, column] |= places[:, column - 1] & joined[:, column]
    for column in range(places.shape[1] - 1, 0, -1):
        places[:, column - 1] |= places[:, column] & joined[:, column]
    return places


def conjoin(first: Cedents, second: Cedents) -> Cedents:
    """Each cedent of the first joined by "and" to its counterpart in the second."""
    if not second.codes.shape[1]:
        return first
    literals = first.literals + second.literals
    clauses = np.where(second.clauses > 0, second.clauses + first.clauses.max(initial=0), 0)
    later = second.spread(range(len(first.literals), len(literals)), -1, code_type(len(literals)))
    joined = Cedents(literals, np.concatenate([first.clauses, clauses]), np.hstack([first.codes, later]))
    return keep(joined, joined.codes >= 0)
