"""Why one rule has its status."""

from dataclasses import dataclass

import numpy as np

from fourfold.errors import StudyError
from fourfold.language.syntax import Cedent, Rule
from fourfold.notices import notice
from fourfold.rules.cedents import Cedents
from fourfold.rules.collection import Rules


@dataclass(frozen=True, repr=False)
class Explanation:
    rules: Rules
    """Just the one rule, with its counts and columns."""

    @property
    def status(self) -> str:
        return str(self.rules["status"].item())

    @property
    def reasons(self) -> list[str]:
        from fourfold.knowledge.reasons import reasons

        return reasons(self.rules)

    def __repr__(self) -> str:
        from fourfold.report.terminal import as_text
        from fourfold.report.views import rule_view

        return as_text(rule_view(self.rules))


def explain(rules: Rules, text: str, data: object = None) -> Explanation:
    from fourfold.language.parsing import mentions, parse_rule
    from fourfold.runs.steps import count, filter_rules

    if data is None and mentions(text, "rule").keys() <= rules.attributes.keys():
        rule = parse_rule(text, rules.attributes)
        if found := _matching(rules, rule):
            return Explanation(found)
        if rules.matrix:
            notice("This rule is not in the result, so it was counted in the data.")
            return Explanation(filter_rules(Rules.from_text([rule], rules.study, rules.matrix)))
    if data is None and rules.study.data.path is None:
        raise StudyError("This rule is not in the result. To have it counted, give the data (--data).")
    counted = count(rules.study, [text], data)
    notice(f"This rule was counted anew, in {counted.study.data.path or 'the given data'}.")
    if data is None and counted.rows != rules.rows:
        notice(f"That table has changed since the run: it had {rules.rows:,} rows, and has {counted.rows:,}.")
    return Explanation(filter_rules(counted))


def _matching(rules: Rules, rule: Rule) -> Rules:
    """The same rule, in whatever order its literals are written."""
    for side in rules.sides:
        rules = rules.take(_same_literals(rules.sides[side], getattr(rule, side)))
    return rules.take([index for index, each in enumerate(rules) if each == rule][:1])


def _same_literals(cedents: Cedents, cedent: Cedent) -> np.typing.NDArray[np.bool_]:
    wanted = set(cedent)
    among = cedents.spread((literal in wanted for literal in cedents.literals), True, bool)
    return among.all(axis=1) & (cedents.lengths >= len(wanted))
