"""Deduction the slow way: list every conceivable row, and every small matrix of such rows."""

from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np

from fourfold.language.syntax import Cedent, Literal, Rule

# Truth values are 0, 1 for unknown, and 2. These are the pairs that the nine counts count.
CELLS = [(2, 2), (2, 0), (0, 2), (0, 0), (2, 1), (1, 2), (0, 1), (1, 0), (1, 1)]
OUTSIDE = len(CELLS)


def rows(attributes, gaps):
    """Every combination of category positions, with None for a gap."""
    choices = [[*range(each.full.bit_length()), *[None] * gaps] for each in attributes]
    return [dict(zip(attributes, row, strict=True)) for row in product(*choices)]


def value(cedent, row):
    def of(literal):
        position = row[literal.attribute]
        return 1 if position is None else 2 * (literal.mask >> position & 1)

    return min((max(map(of, clause)) for clause in cedent.clauses), default=2)


def cell(rule, row):
    if value(rule.condition, row) < 2:
        return OUTSIDE
    return CELLS.index((value(rule.antecedent, row), value(rule.succedent, row)))


def moves(premise, conclusion, attributes, gaps):
    return {(cell(premise, row), cell(conclusion, row)) for row in rows(attributes, gaps)}


@cache
def _multisets(kinds, size):
    chosen = np.array(list(combinations_with_replacement(range(kinds + 1), size)))
    return (chosen[:, :, None] == np.arange(kinds)).sum(axis=1)


def tables(moves, size, scales=(1,)):
    """The nine counts of both rules, in every matrix of up to `size` rows, and in multiples of those."""
    copies = np.concatenate([_multisets(len(moves), size) * scale for scale in scales])
    places = np.eye(OUTSIDE + 1, dtype=int)[np.array(sorted(moves))][:, :, :OUTSIDE]
    return copies @ places[:, 0], copies @ places[:, 1]


def random_literal(rng, attribute, proper):
    return Literal(attribute, rng.randint(proper, attribute.full - proper))


def random_rule(rng, attributes, plain):
    count = rng.randint(1, len(attributes))
    used = rng.sample(attributes, count) if plain else rng.choices(attributes, k=count + 1)
    return arranged(rng, [random_literal(rng, each, plain or rng.random() < 0.9) for each in used])


def arranged(rng, literals):
    sides = [], []
    for literal in literals:
        side = rng.choice(sides)
        if side and rng.random() < 0.5:
            side[-1] += (literal,)
        else:
            side.append((literal,))
    return Rule(*(Cedent(tuple(side)) for side in sides))


def related_rule(rng, rule, attributes, plain):
    """Much the same literals in another arrangement, so that it often follows."""
    literals = [*rule.antecedent, *rule.succedent]
    used = {literal.attribute for literal in literals}
    spare = [each for each in attributes if not plain or each not in used]
    literals += [random_literal(rng, each, plain) for each in spare if rng.random() < 0.3]
    changed = [
        rng.choice([literal, literal, literal, ~literal, random_literal(rng, literal.attribute, True)])
        for literal in literals
        if rng.random() < 0.9
    ]
    return arranged(rng, changed)
