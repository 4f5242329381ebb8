"""Rules that add nothing to another rule. Each function gives that rule's position, or -1 for none."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fourfold.errors import StudyError
from fourfold.logic.quantifiers import classes_of
from fourfold.rules.containment import Relation, contained
from fourfold.rules.direction import upward
from fourfold.rules.fingerprints import fingerprints
from fourfold.rules.forms import Forms, keys_of
from fourfold.rules.grouping import Index, group_rows
from fourfold.rules.measures import MEASURES, measure
from fourfold.rules.simplicity import simplest_first

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules


def more_general(rules: "Rules", by: str) -> Index:
    """The best rule that is no worse, with the same succedent and condition and a wider antecedent."""
    counts, below = upward(rules)
    values = measure(by, counts, rules.rows) * (1 if MEASURES[by].larger_is_better else -1)
    forms = Forms(list(rules.sides.values()))
    offers = Relation.of(*forms.implications(forms.antecedents), len(forms.clauses))
    keys = keys_of(forms.conditions, forms.succedents, below)
    # Of two equally good rules the wider ranks higher, so the rule that is found is one that stays.
    rank = np.argsort(np.lexsort([-np.arange(len(rules)), _breadth(forms), values]))
    rank[np.isnan(values)] = -1
    found = np.full(len(rules), -1)
    seekers = np.argsort(keys, kind="stable")  # One key after another keeps its trie in the cache.
    seekers = seekers[rank[seekers] >= 0]
    for narrow, wide in contained(forms.antecedents, offers, keys, rank, rank, seekers, best=True):
        found[narrow] = wide
    return found


def _breadth(forms: Forms) -> NDArray[np.float64]:
    """The share of all conceivable rows that satisfy each antecedent."""
    shares = (literal.mask.bit_count() / literal.attribute.full.bit_count() for literal in forms.literals)
    of_clauses = 1 - (1 - np.array([*shares, 0]))[forms.clauses].prod(axis=1)
    return np.asarray(np.append(of_clauses, 1)[forms.antecedents].prod(axis=1))


def same_rows(rules: "Rules") -> Index:
    """The simplest rule with the same counts whose sides and condition are true in the same rows."""
    matrix = rules.require_matrix()
    keys = keys_of(rules.counts)
    suspects = _in_company(keys)
    some = rules.take(suspects)
    digests = [fingerprints(matrix, side, some.conditions) for side in some.sides.values()]
    keys[suspects] = len(keys) + keys_of(keys[suspects], *digests)
    return _simplest_alike(rules, keys)


def mirrors(rules: "Rules") -> Index:
    """The same rule with its sides swapped, if that comes first in text."""
    if "I" in classes_of(rules.study.quantifier):
        raise StudyError(
            "Under confidence and the critical implications, A => B and B => A say different things. "
            "Mirror images can be dropped only if the quantifier has none of these."
        )
    return _simplest_alike(rules, Forms(list(rules.sides.values())).mirror_keys())


def _in_company(keys: Index) -> Index:
    return np.flatnonzero(np.bincount(keys)[keys] > 1)


def _simplest_alike(rules: "Rules", keys: Index) -> Index:
    alike = _in_company(keys)
    alike = alike[simplest_first(rules.take(alike))]
    first, inverse = group_rows(keys[alike, None])
    found = np.full(len(rules), -1)
    found[alike] = alike[first][inverse]
    found[alike[first]] = -1
    return found
