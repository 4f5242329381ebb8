"""A slow, obvious miner: list every relevant rule, count it row by row, and try every filling of the gaps."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import ceil, comb, exp
from statistics import NormalDist

import numpy as np

CELLS = [(2, 2), (2, 0), (0, 2), (0, 0), (2, 1), (1, 2), (0, 1), (1, 0), (1, 1)]


def exact(number):
    return Fraction(number).limit_denominator(10_000)


def binomial(m, p, successes):
    return sum(comb(m, i) * p**i * (1 - p) ** (m - i) for i in successes)


def fisher(a, b, c, d):
    r, k, n = a + b, a + c, a + b + c + d
    return Fraction(sum(comb(k, i) * comb(n - k, r - i) for i in range(a, min(r, k) + 1)), comb(n, r))


@cache
def meets(key, value, a, b, c, d):
    r, k, n = a + b, a + c, a + b + c + d
    x, m = (a + d, n) if "equivalence" in key else (a, r + c) if "double" in key else (a, r)
    if key.startswith("lower"):
        return binomial(m, exact(value.p), range(x, m + 1)) <= exact(value.alpha)
    if key.startswith("upper"):
        return binomial(m, exact(value.p), range(x + 1)) > exact(value.alpha)
    q = exact(value)
    tests = {
        "base": lambda: a >= q,
        "ceiling": lambda: a <= q,
        "above_average": lambda: a * n >= (1 + q) * r * k,
        "lift": lambda: a * n >= q * r * k,
        "below_average": lambda: a * n <= (1 - q) * r * k,
        "outside_average": lambda: abs(a * n - r * k) >= q * r * k,
        "fisher": lambda: fisher(a, b, c, d) <= q,
        "simple_deviation": lambda: a * d > exp(value) * b * c,
        "chi_square": lambda: (
            a * d > b * c
            and n * (a * d - b * c) ** 2 >= NormalDist().inv_cdf(value / 2) ** 2 * r * k * (n - r) * (n - k)
        ),
    }
    return tests.get(key, lambda: x >= q * m)()


def fillings(f11, f10, f01, f00, *unknown):
    """Every four-fold table that the gaps could give."""
    tables = {(f11, f10, f01, f00)}
    for rows, cells in zip(unknown, [(0, 1), (0, 2), (2, 3), (1, 3), (0, 1, 2, 3)], strict=True):
        for _ in range(rows):
            tables = {tuple(n + (i == cell) for i, n in enumerate(t)) for t in tables for cell in cells}
    return tables


def holds(quantifier, rows, missing, counts):
    given = {key: value for key, value in quantifier if value is not None and key not in ("base", "support")}
    base = max(quantifier.base or 1, ceil(exact(quantifier.support or 0) * rows))

    def true_on(table, tests):
        return table[0] >= base and all(meets(key, value, *table) for key, value in tests.items())

    if missing == "optimistic":
        return any(true_on(table, given) for table in fillings(*counts))
    if missing != "secured":
        return true_on(counts[:4], given)
    if counts[0] < base:
        return False
    tables, ways = fillings(*counts), [given]
    if outside := given.pop("outside_average", None):
        ways = [{**given, f"{way}_average": outside} for way in ("above", "below")]
        tables = tables if all(true_on(table, given) for table in tables) else [(0, 0, 0, 0)]
    return any(all(true_on(table, way) for table in tables) for way in ways)


def literals(attribute, wanted):
    """Sets of category positions. The position past the last is the hidden category."""
    count = len(attribute.categories)
    everything = frozenset(range(count + attribute.hidden))
    subsets = [frozenset(chosen) for size in range(count + 1) for chosen in combinations(range(count), size)]
    shapes = {
        "subset": lambda s: True,
        "interval": lambda s: max(s) - min(s) == len(s) - 1,
        "cyclic": lambda s: sum((i + 1) % count not in s for i in s) <= 1,
        "left_cut": lambda s: max(s) == len(s) - 1,
        "right_cut": lambda s: min(s) == count - len(s),
        "cut": lambda s: max(s) == len(s) - 1 or min(s) == count - len(s),
    }
    if wanted.categories:
        sets = {frozenset(attribute.categories.index(str(name)) for name in wanted.categories)}
    else:
        ((kind, (low, high)),) = [(kind, getattr(wanted, kind)) for kind in shapes if getattr(wanted, kind)]
        sets = {s for s in subsets if s and low <= len(s) <= high and shapes[kind](s)}
    negative = {everything - s for s in sets}
    signed = {"positive": sets, "negative": negative, "both": sets | negative}[wanted.sign]
    return [(attribute.name, s) for s in signed if s and s != everything]


def partial_cedents(part, attributes):
    low, high = part.length or (1, len(part.literals))
    for size in range(low, high + 1):
        for names in combinations(part.literals, size):
            classes = [part.literals[name].class_ for name in names if part.literals[name].class_]
            basic = any(part.literals[name].role == "basic" for name in names)
            if len(set(classes)) == len(classes) and (basic or not names):
                for chosen in product(*(literals(attributes[name], part.literals[name]) for name in names)):
                    yield [chosen] if part.join == "or" and chosen else [(literal,) for literal in chosen]


def cedents(study, side, attributes):
    low, high = getattr(study, f"{side}_length") or (side != "condition", 99)
    for chosen in product(*(list(partial_cedents(part, attributes)) for part in getattr(study, side))):
        clauses = frozenset(frozenset(clause) for part in chosen for clause in part)
        if low <= sum(map(len, clauses)) <= high:
            yield clauses


def relevant(study, attributes):
    sides = [list(cedents(study, side, attributes)) for side in ("antecedent", "succedent", "condition")]
    for rule in product(*sides):
        names = [name for cedent in rule for clause in cedent for name, _ in clause]
        if len(set(names)) == len(names):
            yield rule


def mine(study, matrix):
    """The true rules with their nine counts. Truth values are 0, 1 for unknown, and 2."""
    codes = {name: matrix.codes(name) for name in matrix.attributes}

    def literal_values(name, categories):
        attribute = matrix.attributes[name]
        gap = 2 * (len(attribute.categories) in categories) if study.missing == "ignore" else 1
        return [gap if code < 0 else 2 * (code in categories) for code in codes[name].tolist()]

    @cache
    def values(cedent):
        clauses = [np.max([literal_values(*literal) for literal in clause], axis=0) for clause in cedent]
        return np.min([[2] * matrix.rows, *clauses], axis=0).tolist()

    found = {}
    for rule in relevant(study, matrix.attributes):
        seen = Counter(zip(*map(values, rule), strict=True))
        counts = tuple(seen[*cell, 2] for cell in CELLS)
        if holds(study.quantifier, matrix.rows, study.missing, counts):
            found[rule] = counts
    return found


def plain(rule):
    """A rule of fourfold's in the form used here."""

    def as_set(literal):
        return literal.attribute.name, frozenset(i for i in range(64) if literal.mask >> i & 1)

    sides = rule.antecedent, rule.succedent, rule.condition
    return tuple(frozenset(frozenset(map(as_set, clause)) for clause in side.clauses) for side in sides)
