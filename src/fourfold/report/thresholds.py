"""A study's quantifier in words, and what to relax when it lets no rule through."""

from fourfold.formats import counted
from fourfold.language.syntax import Literal
from fourfold.logic.quantifiers import Thresholds
from fourfold.rules.coefficients import generate
from fourfold.rules.collection import Rules
from fourfold.study.model import Critical, Quantifier

_SHARES = {
    "implication": "confidence",
    "double_implication": "double implication",
    "equivalence": "equivalence",
}
# For each key of a quantifier but the base: what it demands, and the change that relaxes it.
_KEYS = {
    "confidence": ("confidence at least {share}", "lower"),
    "double_implication": ("double implication at least {share}", "lower"),
    "equivalence": ("equivalence at least {share}", "lower"),
    "lift": ("lift at least {value:g}", "lower"),
    "above_average": ("a rate at least {share} above average", "lower"),
    "below_average": ("a rate at least {share} below average", "lower"),
    "outside_average": ("a rate at least {share} above or below average", "lower"),
    "simple_deviation": ("a log odds ratio above {value:g}", "lower"),
    "fisher": ("Fisher's test passed at {value:g}", "raise"),
    "chi_square": ("the chi-square test passed at {value:g}", "raise"),
    **{
        f"{end}_critical_{key}": (f"{name} {claim} {{share}} at alpha {{alpha:g}}", "lower p in")
        for end, claim in (("lower", "significantly above"), ("upper", "not significantly below"))
        for key, name in _SHARES.items()
    },
    "ceiling": ("at most {value:,} rows", "raise"),
}


def describe_thresholds(quantifier: Quantifier, rows: int) -> list[str]:
    """Each condition as a phrase. A support is echoed as the number of rows that it comes to."""
    base = _base(quantifier, rows)
    support = f" (support {_percent(quantifier.support)})" if quantifier.support else ""
    phrases = [f"at least {counted(base, 'row')}{support}"]
    for key, value in _given(quantifier).items():
        share, alpha = (value.p, value.alpha) if isinstance(value, Critical) else (value, None)
        phrases.append(_KEYS[key][0].format(value=value, share=_percent(share), alpha=alpha))
    return phrases


def hint_for_no_rules(rules: Rules, relevant: int) -> str:
    if not relevant:
        return "The study describes no rule at all. Check its lengths, and give each side its own attributes."
    quantifier = rules.study.quantifier
    base = _base(quantifier, rules.rows)
    key = "base" if base == (quantifier.base or 1) else "support"
    ask = f"lower {key}, which asks for {base:,} of the {rules.rows:,} rows"
    if (most := _commonest_succedent(rules)) < base:
        return f"No succedent holds in more than {most:,} rows, so {ask}."
    changes = [
        f"{_KEYS[key][1]} {key} from {value.p if isinstance(value, Critical) else value:g}"
        for key, value in _given(quantifier).items()
    ]
    changes += [ask] if base > 1 else []
    if not changes:
        return "No antecedent holds in any row together with a succedent. Check the rows and categories used."
    return f"To get some, {', or '.join(changes)}."


def _commonest_succedent(rules: Rules) -> int:
    """A bound on the rows of any succedent: a conjunction is no commoner than its literals."""
    matrix, parts = rules.matrix, rules.study.succedent
    if matrix is None or rules.study.missing == "optimistic" or any(part.join == "or" for part in parts):
        return rules.rows

    def rows_of(literal: Literal) -> int:
        return sum(
            int(n) for i, n in enumerate(matrix.counts(literal.attribute.name)) if literal.mask >> i & 1
        )

    specs = [(matrix.attributes[name], spec) for part in parts for name, spec in part.literals.items()]
    return max((rows_of(literal) for spec in specs for literal in generate(*spec)), default=rules.rows)


def _given(quantifier: Quantifier) -> dict[str, float | Critical]:
    return {key: value for key in _KEYS if (value := getattr(quantifier, key)) is not None}


def _base(quantifier: Quantifier, rows: int) -> int:
    return Thresholds.of(quantifier, rows, "delete").base


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
