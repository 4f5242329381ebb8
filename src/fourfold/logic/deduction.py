"""Whether one rule follows from another, in every data matrix."""

from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache

from fourfold.language.syntax import Rule
from fourfold.logic.classes import is_sound, lacking, obstacles
from fourfold.logic.counterexamples import Counterexample, find_counterexample
from fourfold.logic.moves import Move, Row, find_moves
from fourfold.logic.quantifiers import classes_of
from fourfold.logic.reasons import why_not, why_so, why_vacuous
from fourfold.study.model import Missing, Quantifier


@dataclass(frozen=True, repr=False)
class Deduction:
    """True if the conclusion follows from the premise."""

    premise: Rule
    conclusion: Rule
    follows: bool
    reason: str
    counterexample: Counterexample | None = None

    def __bool__(self) -> bool:
        return self.follows

    def __repr__(self) -> str:
        answer = f"{'Yes' if self else 'No'}. {self.reason}"
        return f"{answer}\n\n{self.counterexample}" if self.counterexample else answer


def deduce(premise: Rule, conclusion: Rule, quantifier: Quantifier, missing: Missing) -> Deduction:
    """The answer with its reason and, for a no, a counterexample if one is found."""
    classes = classes_of(quantifier)
    moves = _moves(premise, conclusion, missing)
    if cells := lacking(moves.keys(), classes, missing):
        return Deduction(premise, conclusion, True, why_vacuous(cells))
    if is_sound(moves.keys(), classes, missing):
        return Deduction(premise, conclusion, True, why_so(moves, classes))
    counterexample = find_counterexample(moves, quantifier, missing)
    reason = why_not(moves, obstacles(moves.keys(), classes, missing), counterexample is not None)
    return Deduction(premise, conclusion, False, reason, counterexample)


@lru_cache(maxsize=1 << 16)
def entails(premise: Rule, conclusion: Rule, classes: frozenset[str], missing: Missing = "delete") -> bool:
    """Whether the conclusion is true wherever the premise is, for any quantifier of these classes."""
    return is_sound(_moves(premise, conclusion, missing).keys(), classes, missing)


def is_vacuous(rule: Rule, classes: Set[str], missing: Missing = "delete") -> bool:
    """Whether the rule can never be true, so that anything follows from it."""
    return bool(lacking(_moves(rule, rule, missing).keys(), classes, missing))


def is_plain(rule: Rule) -> bool:
    """Whether a rule uses each attribute once, with some but not all of its categories, as mined rules do."""
    literals = [*rule.antecedent, *rule.succedent, *rule.condition]
    proper = all(0 < literal.mask < literal.attribute.full for literal in literals)
    return proper and len({literal.attribute.name for literal in literals}) == len(literals)


def _moves(premise: Rule, conclusion: Rule, missing: Missing) -> dict[Move, Row]:
    # A side of a plain rule is unknown just when filling the gaps could make it either true or false, so
    # complete rows decide. Not so for A(x) | ~A(x), which a gap makes unknown and every filling makes true.
    gaps = missing != "ignore" and not (is_plain(premise) and is_plain(conclusion))
    return find_moves(premise, conclusion, gaps)
