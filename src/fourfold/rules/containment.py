"""Which sets lie within which others, found through a trie instead of by comparing pairs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import kernel, subroutine
from fourfold.rules.grouping import Index, group_rows

Tokens = NDArray[np.int32]
Pairs = tuple[Index, Index]

_PAIRS_AT_ONCE = 1 << 16
_SEEKERS_AT_ONCE = 1 << 16


class Relation(NamedTuple):
    """Source i is related to `targets[starts[i]:starts[i + 1]]`."""

    starts: Index
    targets: Tokens

    @classmethod
    def of(cls, sources: NDArray[np.integer], targets: NDArray[np.integer], size: int) -> "Relation":
        starts = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=size))])
        return cls(starts, targets[np.argsort(sources, kind="stable")].astype(np.int32))

    @classmethod
    def identity(cls, size: int) -> "Relation":
        return cls(np.arange(size + 1), np.arange(size, dtype=np.int32))


class _Trie(NamedTuple):
    """Nodes level by level, a root for each key first. A node's children lie together, sorted by token."""

    tokens: Tokens
    children: Index
    peaks: Index
    """The highest score at or below each node."""
    sets: Relation
    """The sets that end at each node."""


def contained(
    sets: Tokens,
    offers: Relation,
    keys: Index,
    scores: Index,
    bars: Index,
    seekers: Index,
    best: bool = False,
) -> Iterator[Pairs]:
    """Batches of (seeker, set), where the seeker's tokens offer every token of the set.

    Rows of `sets` are sets of tokens, padded with -1. A seeker is one of them, and finds the sets with its
    key whose score is above its bar: all of them, or only the `best`. Between batches, the caller may lower
    scores and raise bars.
    """
    sets = np.ascontiguousarray(sets, np.int32)
    trie = _build(sets, keys, scores)
    marks, offered = np.full((2, len(offers.starts)), -1)
    stack = np.empty(len(trie.tokens), np.intp)
    found = np.empty((_PAIRS_AT_ONCE + len(sets), 2), np.intp)
    while len(seekers):
        some = seekers[:_SEEKERS_AT_ONCE]
        done, count = _seek(trie, sets, offers, keys, scores, bars, some, best, marks, offered, stack, found)
        seekers = seekers[done:]
        yield found[:count, 0].copy(), found[:count, 1].copy()


def _build(sets: Tokens, keys: Index, scores: Index) -> _Trie:
    roots = size = int(keys.max(initial=-1)) + 1
    wanted = going = np.flatnonzero(scores >= 0)
    node, peaks = keys.copy(), [_peaks(keys, scores, roots)]
    tokens, parents = [np.full(roots, -1, np.int32)], [np.full(roots, -1)]
    for column in sets.T:
        going = going[column[going] >= 0]
        first, inverse = group_rows(np.column_stack([node[going], column[going]]))
        tokens.append(column[going[first]])
        parents.append(node[going[first]])
        peaks.append(_peaks(inverse, scores[going], len(first)))
        node[going] = size + inverse
        size += len(first)
    # A set that ends early has no children, so the parents of one level all precede those of the next.
    children = np.searchsorted(np.concatenate(parents), np.arange(size + 1))
    return _Trie(
        np.concatenate(tokens), children, np.concatenate(peaks), Relation.of(node[wanted], wanted, size)
    )


def _peaks(nodes: Index, scores: Index, size: int) -> Index:
    peaks = np.full(size, -1)
    np.maximum.at(peaks, nodes, scores)
    return peaks


@subroutine
def _offer(tokens: Tokens, offers: Relation, seeker: int, marks: Index, offered: Index) -> int:
    """List and mark what a seeker's tokens offer, and give the length of the list."""
    count = 0
    for token in tokens:
        if token >= 0:
            for position in range(offers.starts[token], offers.starts[token + 1]):
                target = offers.targets[position]
                if marks[target] != seeker:
                    marks[target], offered[count] = seeker, target
                    count += 1
    return count


@subroutine
def _bisect(tokens: Tokens, low: int, high: int, token: int) -> int:
    """The last position from `low` to before `high` whose token is at most this one, or else `low`."""
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if tokens[middle] <= token else (low, middle)
    return low


@kernel
def _seek(
    trie: _Trie,
    sets: Tokens,
    offers: Relation,
    keys: Index,
    scores: Index,
    bars: Index,
    seekers: Index,
    best: bool,
    marks: Index,
    offered: Index,
    stack: Index,
    found: Index,
) -> tuple[int, int]:
    """Fill `found` with a batch of pairs. Give the number of seekers served, and of pairs."""
    done = count = 0
    while done < len(seekers) and count < _PAIRS_AT_ONCE:
        seeker, own = seekers[done], count
        done += 1
        bar, stack[0], depth = bars[seeker], keys[seeker], 1
        if trie.peaks[keys[seeker]] <= bar:
            continue
        choices = _offer(sets[seeker], offers, seeker, marks, offered)
        while depth:
            depth -= 1
            node = stack[depth]
            if trie.peaks[node] <= bar:
                continue
            for position in range(trie.sets.starts[node], trie.sets.starts[node + 1]):
                other = trie.sets.targets[position]
                if scores[other] > bar:
                    if best:
                        bar, count = scores[other], own
                    found[count, 0], found[count, 1] = seeker, other
                    count += 1
            low, high = trie.children[node], trie.children[node + 1]
            if high - low <= 8 * choices:
                for child in range(low, high):
                    if marks[trie.tokens[child]] == seeker:
                        stack[depth] = child
                        depth += 1
            else:
                for choice in range(choices):
                    stack[depth] = _bisect(trie.tokens, low, high, offered[choice])
                    depth += trie.tokens[stack[depth]] == offered[choice]
    return done, count
