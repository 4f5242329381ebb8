"""The filters as they are defined, comparing all pairs of rules."""

import numpy as np

from fourfold.logic.deduction import entails
from fourfold.logic.quantifiers import classes_of
from fourfold.rules.cedents import Cedents
from fourfold.rules.collection import Rules
from fourfold.rules.measures import measure
from tests.logic import naive as logic


def uncounted(rules, study, attributes, table):
    """Any rules as a collection, all with the same four-fold table."""
    sides = (Cedents.of(getattr(r, side) for r in rules) for side in ("antecedent", "succedent", "condition"))
    counts = np.tile(np.int32(table), (len(rules), 1))
    return Rules(*sides, counts, study, {each.name: each for each in attributes}, sum(table))


def simplicity(rule):
    literals = [*rule.antecedent, *rule.succedent, *rule.condition]
    return len(literals), sum(literal.mask.bit_count() for literal in literals), str(rule)


def kept_unless(rules, replaces):
    kept = []
    for rule in sorted(rules, key=simplicity):
        if not any(replaces(earlier, rule) for earlier in kept):
            kept.append(rule)
    return set(kept)


def prime(rules):
    classes = classes_of(rules.study.quantifier)
    return kept_unless(rules, lambda earlier, rule: entails(earlier, rule, classes, rules.study.missing))


def mirrored(one, other):
    return (one.antecedent, one.succedent, one.condition) == (
        other.succedent,
        other.antecedent,
        other.condition,
    )


def more_general(one, other):
    if one == other or (one.succedent, one.condition) != (other.succedent, other.condition):
        return False
    attributes = list({literal.attribute for literal in (*one.antecedent, *other.antecedent)})
    rows = logic.rows(attributes, gaps=False)
    return all(logic.value(one.antecedent, row) >= logic.value(other.antecedent, row) for row in rows)


def improving(rules, by):
    classes, value, below = classes_of(rules.study.quantifier), {}, {}
    for rule, (a, b, c, d) in zip(rules, rules.counts[:, :4].tolist(), strict=True):
        below[rule] = a * d < b * c if "OA" in classes else "BA" in classes
        value[rule] = measure(by, np.array([(b, a, d, c) if below[rule] else (a, b, c, d)]), rules.rows)[0]

    def beats(one, other):
        return below[one] == below[other] and value[one] >= value[other] and more_general(one, other)

    return {rule for rule in value if not any(beats(other, rule) for other in value)}


def rows_of(rules):
    """For each rule, its counts and the rows in which each side is true under its condition."""
    found = {}
    for rule, counts in zip(rules, rules.counts.tolist(), strict=True):
        sides = rule.antecedent, rule.succedent, rule.condition
        found[rule] = counts, [rules.matrix.truth(side & rule.condition)[0].tolist() for side in sides]
    return found


def holm(p_values, alpha, tests):
    passed = np.zeros(len(p_values), bool)
    for step, index in enumerate(np.argsort(p_values)):
        if p_values[index] > alpha / (tests - step):
            break
        passed[index] = True
    return passed
