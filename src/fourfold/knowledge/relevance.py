"""Why a study does not search a rule."""

from collections import Counter
from collections.abc import Iterator

from fourfold.language.syntax import Cedent, Literal, Rule
from fourfold.rules.coefficients import generate
from fourfold.rules.relevant import side_length
from fourfold.study.model import SIDES, Part, Side, Study


def why_irrelevant(rule: Rule, study: Study) -> str | None:
    """The first thing that keeps a rule out of the study's relevant rules, or None if it is one of them."""
    return next(_obstacles(rule, study), None)


def _obstacles(rule: Rule, study: Study) -> Iterator[str]:
    literals = [*rule.antecedent, *rule.succedent, *rule.condition]
    for name, uses in Counter(literal.attribute.name for literal in literals).items():
        if uses > 1:
            yield f"it uses {name} more than once"
    for side in SIDES:
        yield from _in_side(getattr(rule, side), study, side)


def _in_side(cedent: Cedent, study: Study, side: Side) -> Iterator[str]:
    parts: list[Part] = getattr(study, side)
    for name in cedent.attributes:
        if not any(name in part.literals for part in parts):
            yield f"{name} is not listed in the {side}"
    shortest, longest = side_length(study, side)
    if not shortest <= len(cedent) <= longest:
        yield f"the {side} must have from {shortest} to {longest} literals"
    for number, part in enumerate(parts, start=1):
        label = f"the part {part.name!r}" if part.name else f"part {number} of the {side}"
        yield from _in_part(cedent, part, label)


def _in_part(cedent: Cedent, part: Part, label: str) -> Iterator[str]:
    literals = [literal for literal in cedent if literal.attribute.name in part.literals]
    wanted = [part.literals[literal.attribute.name] for literal in literals]
    for literal, coefficients in zip(literals, wanted, strict=True):
        if literal not in generate(literal.attribute, coefficients):
            yield f"{literal} is not among the literals that {label} makes of {literal.attribute.name}"
    shortest, longest = part.bounds
    if not shortest <= len(literals) <= longest:
        yield f"{label} must have from {shortest} to {longest} literals"
    if literals and all(each.role != "basic" for each in wanted):
        yield f"{label} needs a basic literal"
    for name, members in Counter(each.class_ for each in wanted).items():
        if name and members > 1:
            yield f"{label} takes only one literal of the class {name!r}"
    if not _joined(literals, part) <= set(map(frozenset, cedent.clauses)):
        yield f'{label} joins its literals by "{part.join}", and is joined to other parts by "and"'


def _joined(literals: list[Literal], part: Part) -> set[frozenset[Literal]]:
    if part.join == "or" and literals:
        return {frozenset(literals)}
    return {frozenset([literal]) for literal in literals}
