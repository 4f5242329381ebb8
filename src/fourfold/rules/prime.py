"""Prime rules: those that no simpler true rule entails.

The form of two plain rules says where a premise's conclusions can be, and a trie finds those candidates.
Deduction has the last word on each. Entailment is transitive, so a rule follows from an earlier kept rule
just if it follows from any earlier one, and the searches need not wait for each other.
"""

from collections.abc import Iterator
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourfold.logic.quantifiers import Thresholds
from fourfold.notices import notice
from fourfold.rules.cedents import Cedents
from fourfold.rules.containment import Relation, Tokens, contained
from fourfold.rules.forms import Forms, as_sets, keys_of, present
from fourfold.rules.grouping import Index
from fourfold.rules.shapes import Shapes
from fourfold.rules.simplicity import simplest_first

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules

Mask = NDArray[np.bool_]

_RULES_AT_ONCE = 250_000


class Search(NamedTuple):
    """A conclusion shares its premise's key, and the premise's tokens offer all of the conclusion's."""

    keys: Index
    tokens: Tokens
    offers: Relation
    premises: Mask | bool = True
    conclusions: Mask | bool = True


def premises(rules: "Rules") -> Index:
    """For each rule the prime rule that it follows from, or -1 if it is prime itself."""
    thresholds = Thresholds.of(rules.study.quantifier, rules.rows, rules.study.missing)
    premise, unusual = np.full(len(rules), -1), 0
    for index in _batches(rules, thresholds.classes):
        batch = rules.take(index)
        forms = Forms(list(batch.sides.values()))
        plain = forms.plain
        found = _premises(batch, forms, plain & thresholds.holds(batch.counts), thresholds.classes)
        premise[index] = np.where(found < 0, -1, index[found])
        unusual += int(np.count_nonzero(~plain))
    if unusual:
        notice(f"Rules that repeat an attribute, or use all or none of it, are kept: {unusual:,}.")
    return premise


def _batches(rules: "Rules", classes: frozenset[str]) -> Iterator[Index]:
    """Small sets of rules, to bound the memory. A premise and its conclusions are never parted."""
    count = len(rules) // _RULES_AT_ONCE + 1
    literals = dict.fromkeys(literal for side in rules.sides.values() for literal in side.literals)
    draws = np.random.default_rng(0).integers(count, size=len(literals))
    weights = dict(zip(literals, draws.tolist(), strict=True))
    totals = np.zeros(len(rules), np.int32)
    for side, counted in _unchanging(rules, classes):
        table = np.append([weights[literal] for literal in side.literals] * np.asarray(counted), 0)
        for column in side.codes.T:
            totals += table.astype(np.int32)[column]
    totals %= count
    return (index for number in range(count) if len(index := np.flatnonzero(totals == number)))


def _unchanging(rules: "Rules", classes: frozenset[str]) -> Iterator[tuple[Cedents, Mask | bool]]:
    """Sides, and those of their literals that a conclusion shares with its premise in all `_searches`."""
    left, right = rules.antecedents, rules.succedents
    yield rules.conditions, True
    only_mirrors = left.lengths.all() and right.lengths.all() and not right.clauses.any()
    if classes & {"F", "BA", "OA", "Ceil"} or (classes & {"D", "E"} and only_mirrors):
        yield from ((left, True), (right, True))
    elif classes == {"Base", "I"} and right.lengths.all():
        compound = present(right.codes[right.lengths > 1], len(right.literals))
        mobile = {literal.attribute for literal in compress(right.literals, compound)}
        if not (mobile and left.clauses.any()):  # In an "or", a mobile literal takes the others along.
            yield left, np.array([literal.attribute not in mobile for literal in left.literals], bool)


def _premises(rules: "Rules", forms: Forms, compared: Mask, classes: frozenset[str]) -> Index:
    order = simplest_first(rules)
    rank = np.argsort(order)
    shapes, against = Shapes(rules, forms, classes), _against(rules, classes)

    premise = np.full(len(rules), -1)
    for search in _searches(forms, classes):
        scores = np.where(compared & search.conclusions & (premise < 0), rank, -1)
        bars, seekers = rank.copy(), order[(compared & search.premises)[order]]
        for earlier, later in contained(search.tokens, search.offers, search.keys, scores, bars, seekers):
            hopeful = np.flatnonzero(against[later] <= against[earlier])
            sound = hopeful[shapes.entail(earlier[hopeful], later[hopeful])]
            dropped, first = np.unique(later[sound], return_index=True)
            premise[dropped] = earlier[sound[first]]
            scores[dropped], bars[dropped] = -1, len(rules)
    while (indirect := (premise >= 0) & (premise[premise] >= 0)).any():
        premise[indirect] = premise[premise[indirect]]
    return premise


def _against(rules: "Rules", classes: frozenset[str]) -> NDArray[np.int32]:
    """The rows that speak against each rule. No conclusion has more of them than its premise."""
    b, c = rules.counts[:, 1], rules.counts[:, 2]
    return b + c if classes & {"D", "E"} else b * ("I" in classes)


def _searches(forms: Forms, classes: frozenset[str]) -> Iterator[Search]:
    has_antecedent, has_succedent = (
        np.asarray((side >= 0).any(axis=1)) for side in (forms.antecedents, forms.succedents)
    )
    if classes & {"F", "BA", "OA"}:
        yield _alike(forms.mirror_keys())
    elif "Ceil" in classes:  # Base and Ceil together hold a fixed, and with it the clauses.
        yield _alike(keys_of(forms.conditions, _all_clauses(forms)))
    elif classes & {"D", "E"}:
        yield _alike(forms.mirror_keys())
        yield from _weaker(forms, premises=~(has_antecedent & has_succedent))
        yield from _weaker(forms, conclusions=_straddling(forms))
    elif "I" in classes:
        yield _implicational(forms)
        yield from _weaker(forms, conclusions=~has_succedent)
    else:
        yield from _weaker(forms)


def _alike(keys: Index) -> Search:
    return Search(keys, np.empty((len(keys), 0), np.int32), Relation.identity(0))


def _weaker(forms: Forms, premises: Mask | bool = True, conclusions: Mask | bool = True) -> Iterator[Search]:
    """What Base asks, and so every class: each clause of a conclusion is implied by one of its premise."""
    if np.any(premises) and np.any(conclusions):
        clauses = _all_clauses(forms)
        offers = Relation.of(*forms.implications(clauses), len(forms.clauses))
        yield Search(keys_of(forms.conditions), clauses, offers, premises, conclusions)


def _implicational(forms: Forms) -> Search:
    """In class I, the succedent's clauses may weaken and may cross over. The antecedent's stay as they are.

    One can go only by turning up negated in the succedent, as in A & C => B, A => B | ~C. So an antecedent's
    clause is part of the key unless it has an attribute that some compound succedent has.
    """
    size, succedents = len(forms.clauses), forms.succedents
    compound = ((succedents >= 0).sum(axis=1) > 1) | (succedents >= len(forms.literals)).any(axis=1)
    mobile = _sharing_attributes(forms, succedents[compound])[forms.antecedents]
    fixed, loose = np.where(mobile, -1, forms.antecedents), np.where(mobile, forms.antecedents, -1)
    # A clause in the antecedent has its own number as its token, and in the succedent that plus `size`.
    tokens = as_sets(np.hstack([loose, np.where(succedents >= 0, succedents + size, -1)]))
    stronger, weaker = forms.implications(np.hstack([loose, succedents]))
    sources = np.concatenate([np.arange(size), stronger + size, stronger + size])
    offers = Relation.of(sources, np.concatenate([np.arange(size), weaker, weaker + size]), 2 * size)
    return Search(keys_of(forms.conditions, as_sets(fixed)), tokens, offers)


def _straddling(forms: Forms) -> Mask:
    """Rules whose every clause could join literals from both sides of a premise.

    In classes D and E, they alone follow from a two-sided rule besides its mirror image: A | ~B => C | ~D
    follows from A & C => B | D.
    """
    mixed = _sharing_attributes(forms, forms.antecedents) & _sharing_attributes(forms, forms.succedents)
    mixed[: len(forms.literals)], mixed[-1] = False, True
    return np.asarray(mixed[_all_clauses(forms)].all(axis=1))


def _sharing_attributes(forms: Forms, clauses: Tokens) -> Mask:
    """For each clause, and last for the padding, whether it has an attribute that one of these has."""
    attributes = forms.attribute[forms.clauses]
    used = present(attributes[present(clauses, len(attributes))], len(forms.literals))
    return np.append(np.append(used, False)[attributes].any(axis=1), False)


def _all_clauses(forms: Forms) -> Tokens:
    return as_sets(np.hstack([forms.antecedents, forms.succedents]))
