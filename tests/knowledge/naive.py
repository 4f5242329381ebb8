"""A slow, obvious 4ft-Filter: list every atomic and agreed consequence, and try each as a premise."""

from functools import cache, partial, reduce
from itertools import product
from operator import and_, or_

import numpy as np

from fourfold.knowledge.rectangles import names_in
from fourfold.language.attributes import Attribute
from fourfold.language.parsing import parse_cedent, parse_formula, parse_rule
from fourfold.language.syntax import Cedent, Literal, Rule
from fourfold.logic.classes import is_sound
from fourfold.logic.quantifiers import Thresholds, classes_of
from tests.miner.naive import CELLS, fisher

ORDER = ["atomic", "from atomic", "agreed", "from agreed", "unexplained"]


def subsets(attribute, mask):
    return [Cedent.of(Literal(attribute, part)) for part in range(1, attribute.full) if not part & ~mask]


def values(matrix, cedent):
    """For each row 0 if false, 1 if unknown, 2 if true."""

    def value(literal):
        codes, attribute = matrix.codes(literal.attribute.name).astype(int), literal.attribute
        known = 2 * (literal.mask >> np.where(codes < 0, len(attribute.categories), codes) & 1)
        return np.where((codes < 0) & (not attribute.hidden), 1, known)

    clauses = [np.max([value(literal) for literal in clause], axis=0) for clause in cedent.clauses]
    return np.min([np.full(matrix.rows, 2), *clauses], axis=0)


def atomic(written, matrix, opposite, own=True):
    """The pairs of antecedent and succedent in an item's rectangles, or in its opposite's."""
    formula = parse_formula(written.formula, matrix.attributes)
    cause, effect = formula.cause, formula.effect

    def zone(term, level):
        if isinstance(term, Cedent):
            return {"low": [~term], "medium": [], "high": [term]}[level]
        named = [each for text in getattr(written, level) for each in parse_cedent(text, matrix.attributes)]
        return subsets(term, reduce(or_, (each.mask for each in named if each.attribute == term), 0))

    def everything(term):
        return subsets(term, term.full) if isinstance(term, Attribute) else [term, ~term]

    if formula.relation in ("raises", "lowers"):
        low, high = ("high", "low") if (formula.relation == "lowers") != opposite else ("low", "high")
        levels = [("low", low), ("medium", "medium"), ("high", high)]
        pairs = [pair for left, right in levels for pair in product(zone(cause, left), zone(effect, right))]
    elif formula.relation == "determines":
        pairs = determined(cause, effect, matrix, opposite)
    else:
        pairs = [*product(everything(cause), everything(effect))] if formula.relation == "affects" else []
    for text in written.consequences if own else []:
        rule = parse_rule(text, matrix.attributes)
        sides = [[*side] for side in (rule.antecedent, rule.succedent)]
        pairs += product(*(subsets(only.attribute, only.mask) for (only,) in sides))
    return pairs


def determined(cause, effect, matrix, opposite):
    rows = [
        (x, y) for x, y in zip(matrix.codes(cause.name), matrix.codes(effect.name), strict=True) if y >= 0
    ]
    outcomes = range(len(effect.categories))
    f = {int(x): max(outcomes, key=lambda y: rows.count((x, y))) for x, _ in rows if x >= 0}
    pairs = []
    for y in set(f.values()):
        causes = subsets(cause, sum(1 << x for x in f if f[x] == y))
        pairs += product(causes, subsets(effect, effect.full ^ 1 << y if opposite else 1 << y))
    return pairs


class Filter:
    def __init__(self, study, matrix):
        self.study, self.matrix = study, matrix
        self.classes = classes_of(study.quantifier)
        attributes = matrix.attributes.values()
        grid = np.indices([each.full.bit_length() for each in attributes]).reshape(len(attributes), -1)
        self.conceivable = dict(zip(attributes, grid, strict=True))
        self.all = (1 << grid.shape[1]) - 1
        self.values = cache(partial(values, matrix))
        self.thresholds = cache(partial(Thresholds.of, rows=matrix.rows, missing=study.missing))
        self.conjunctions = cache(self._conjunctions)
        self.rows, self.pairs, self.is_true = cache(self._rows), cache(self._pairs), cache(self._is_true)

    def _rows(self, cedent):
        """The conceivable rows in which a cedent is true, as the bits of an integer."""

        def bits(literal):
            return int.from_bytes(
                np.packbits(literal.mask >> self.conceivable[literal.attribute] & 1, bitorder="little"),
                "little",
            )

        return reduce(and_, (reduce(or_, map(bits, clause)) for clause in cedent.clauses), self.all)

    def _pairs(self, number, below):
        return atomic(self.study.knowledge[number], self.matrix, below)

    def counts(self, rule):
        left, right, condition = map(self.values, (rule.antecedent, rule.succedent, rule.condition))
        seen = np.bincount((3 * left + right)[condition == 2], minlength=9)
        return [int(seen[3 * u + v]) for u, v in CELLS]

    def _is_true(self, rule, quantifier):
        if quantifier is None:
            return True
        return self.thresholds(quantifier).holds(np.array([self.counts(rule)]))[0]

    def cells(self, left, right):
        return [
            ("a", left & right),
            ("b", left & ~right),
            ("c", ~left & right),
            ("d", self.all & ~(left | right)),
        ]

    def entails(self, left, right, goal):
        if left & right & ~(goal[0] & goal[1]):
            return False
        moves = {
            (x, y) for (x, old), (y, new) in product(self.cells(left, right), self.cells(*goal)) if old & new
        }
        return is_sound(frozenset(moves), self.classes)

    def neutral(self, written):
        formula = parse_formula(written.formula, self.matrix.attributes)
        own = names_in(formula.cause) + names_in(formula.effect)
        listed = [name for part in self.study.antecedent for name in part.literals]
        return set(listed if written.neutral is None else written.neutral).difference(own)

    def additions(self, rule, neutral):
        """Each conjunction of neutral literals, alone and with the rule's own neutral disjunctions."""
        clauses = [clause for clause in (rule.antecedent & rule.succedent).clauses if len(clause) > 1]
        own = Cedent(tuple(c for c in clauses if {each.attribute.name for each in c} <= neutral))
        return [each for start in {Cedent(), own} for each in self.conjunctions(start, frozenset(neutral))]

    def _conjunctions(self, start, neutral):
        free = [self.matrix.attributes[name] for name in sorted(neutral - set(start.attributes))]
        choices = product(*([Cedent(), *subsets(each, each.full)] for each in free))
        cedents = [reduce(and_, chosen, start) for chosen in choices]
        return [(cedent, self.rows(cedent)) for cedent in cedents]

    def is_below(self, counts):
        a, b, c, d = map(int, counts[:4])
        return a * d < b * c if "OA" in self.classes else "BA" in self.classes

    def labels(self, rule, counts, number):
        """Every way in which a rule is a consequence of one item, with the premise."""
        written = self.study.knowledge[number]
        neutral = self.neutral(written)
        if not set(rule.condition.attributes) <= neutral:
            return
        pairs = [(*pair, *map(self.rows, pair)) for pair in self.pairs(number, self.is_below(counts))]
        additions = self.additions(rule, neutral - set(rule.condition.attributes))
        goal = self.rows(rule.antecedent), self.rows(rule.succedent)
        for (addition, added), (cause, effect, left, right) in product(additions, pairs):
            if self.entails(left & added, right, goal):
                premise = Rule(cause & addition, effect, rule.condition)
                kind = "agreed" if addition or rule.condition else "atomic"
                if premise == rule and self.is_true(rule, written.quantifier):
                    yield kind, None
                elif written.premise == "any" or (
                    self.is_true(premise, written.quantifier) and self.is_true(premise, self.study.quantifier)
                ):
                    yield f"from {kind}", premise

    def judge(self, rule, counts):
        """The best label, the first item that gives it, and the premises from which it does."""
        found = [
            (ORDER.index(label), number, premise)
            for number in range(len(self.study.knowledge))
            for label, premise in self.labels(rule, counts, number)
        ]
        best = min((each[:2] for each in found), default=(4, None))
        return ORDER[best[0]], best[1], [premise for *key, premise in found if tuple(key) == best]

    def suspicion(self, rule, counts):
        """The mark whose form a rule has against the first item, and the p-value of its test."""
        written, below = self.study.knowledge[0], self.is_below(counts)
        causes = names_in(parse_formula(written.formula, self.matrix.attributes).cause)
        own = [
            clause for clause in rule.antecedent.clauses if any(x.attribute.name in causes for x in clause)
        ]
        cause, rest = Cedent(tuple(own)), Cedent(tuple(c for c in rule.antecedent.clauses if c not in own))
        expected = [left for left, right in self.pairs(0, below) if right == rule.succedent]
        opposite = atomic(written, self.matrix, not below, own=False)
        if not cause or not set(cause.attributes) <= set(causes) or cause in expected:
            return None
        if (cause, rule.succedent) in opposite and set((rest & rule.condition).attributes) <= self.neutral(
            written
        ):
            mark = "contradicts"
        elif expected and not any(self.rows(cause) & self.rows(left) for left in expected):
            mark = "exception"
        else:
            return None
        a, b, c, d, *_ = self.counts(Rule(cause, rule.succedent, rest & rule.condition))
        return mark, fisher(b, a, d, c) if below else fisher(a, b, c, d)
