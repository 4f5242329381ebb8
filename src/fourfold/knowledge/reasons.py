"""The chain of reasons for a rule's status, in words."""

from collections.abc import Iterator

import numpy as np

from fourfold.knowledge.filtering import filtered
from fourfold.knowledge.items import Item, read_items, resolve
from fourfold.knowledge.judging import meets, texts_of
from fourfold.knowledge.premises import has_form, premises
from fourfold.knowledge.rectangles import admits
from fourfold.knowledge.relevance import why_irrelevant
from fourfold.knowledge.shapes import Shapes, group_shapes
from fourfold.knowledge.zones import SIGNS
from fourfold.logic.quantifiers import classes_of
from fourfold.rules.collection import Rules
from fourfold.study.model import Quantifier

_STATUSES = {
    "atomic": "It is an atomic consequence of {item}: it states the item directly, for some categories.",
    "agreed": "It is an agreed consequence of {item}: it only adds neutral attributes to an atomic one.",
    "logical": "It is a logical consequence of {item}: it is true in any data in which its premise is.",
    "unexplained": "No item of knowledge has it as a consequence.",
}
_MARKS = {
    "contradicts": (
        "It contradicts {item}: compared with the other rows that meet the rest of the rule, "
        "the effect's rate moves significantly the wrong way."
    ),
    "exception": (
        "It is an exception to {item}: the cause lies outside the item's zone, "
        "and yet the rule is significantly stronger with it than without."
    ),
    "independent of": "It contradicts {item}: it links just these two.",
}


def explain(
    status: str, item: str | None, mark: str | None = None, marked_item: str | None = None
) -> list[str]:
    """What a status and a mark mean. The sentences are the same for all rules that have them."""
    sentences = [_STATUSES[status].format(item=f"“{item}”")]
    if mark:
        kind = "independent of" if " independent of " in (marked_item or "") else mark
        sentences.append(_MARKS[kind].format(item=f"“{marked_item}”"))
    return sentences


def reasons(rules: Rules, index: int = 0) -> list[str]:
    """Whether one rule is true and searched, and how it stands to each item. A saved run is enough."""
    study, matrix = rules.study, rules.matrix
    items = resolve(study, matrix) if matrix else read_items(study, rules.attributes)
    one = filtered(rules.take([index]), items)
    status, name, premise, *marked = one.select("status", "item", "premise", "mark", "marked_item").row(0)
    verdict, *marks = explain(status, name, *marked)
    obstacle = why_irrelevant(one.rule(0), study)
    searched = [f"The study does not search it: {obstacle}."] if obstacle else []
    if status == "unexplained":
        details = [f"It does not follow from “{item.name}”: {_why_not(one, item)}." for item in items]
    else:
        details = [*_why_so(next(item for item in items if item.name == name), status, premise)]
    return [_truth(one), *searched, verdict, *details, *marks]


def _truth(one: Rules) -> str:
    given = {key: value for key, value in one.study.quantifier if value is not None} or {"base": 1}
    if meets(one, one.counts, one.study.quantifier)[0]:
        return f"It is true: its table meets {_listed(given)}."
    alone = {key: Quantifier.model_construct(**{key: value}) for key, value in given.items()}
    failed = {key: given[key] for key in given if not meets(one, one.counts, alone[key])[0]}
    return f"It is false: its table does not meet {_listed(failed or given)}."


def _listed(thresholds: dict[str, object]) -> str:
    return " and ".join(f"{key} = {value}" for key, value in thresholds.items())


def _why_so(item: Item, status: str, premise: str | None) -> Iterator[str]:
    if status == "agreed":
        yield f"That atomic consequence is {premise}."
    elif status == "logical":
        truth = "and is true in the data" if item.written.premise == "true" else "true in the data or not"
        yield f"The premise is {premise}, which is an atomic or agreed consequence, {truth}."
    if item.zones:
        zones = (f"{zone} is {level}" for (level, _), zone in item.zones.items())
        yield f"In this item, {' and '.join(zones)}."


def _why_not(one: Rules, item: Item) -> str:
    rule, own = one.rule(0), {*item.causes, *item.effects}
    if item.formula.relation == "independent of":
        return "independence has no consequences"
    mentioned = (rule.antecedent & rule.succedent).attributes
    for names in item.causes, item.effects:
        if not set(names) & set(mentioned):
            return f"it does not mention {' or '.join(names)}"
    (shapes,) = group_shapes(one, np.zeros(1, np.intp), own, item.neutral)
    (shape,) = shapes.shapes
    if has_form(shape, item) and item.written.quantifier:
        return "it has the right form, but does not meet the item's own quantifier"
    if premise := _first_premise(shapes, item):
        return f"it would follow from {premise}, but that is not true in the data"
    rectangles = [each for each in item.rectangles(shape.below) if admits(each.effect, rule.succedent)]
    if rectangles and not any(admits(each.cause, shape.antecedent) for each in rectangles):
        causes = " or ".join(str(each.cause) for each in rectangles)
        return f"the item expects this succedent for {causes}, and the antecedent lies outside that"
    others = [name for name in rule.antecedent.attributes if name not in own] + rule.condition.attributes
    if rectangles and (foreign := [name for name in others if name not in item.neutral]):
        return f"it adds {' and '.join(foreign)}, which the item does not count as neutral"
    if item.formula.relation not in SIGNS:
        return "it has the form of none of its consequences, and follows from none under this quantifier"
    forms = " or ".join(map(str, item.rectangles(shape.below)))
    unnamed = [level for level in ("low", "high") if item.zones and not getattr(item.written, level)]
    hint = f"; the item names no {' or '.join(unnamed)} zone" if unnamed else ""
    return f"it is not of the form {forms}, and under this quantifier follows from no rule that is{hint}"


def _first_premise(shapes: Shapes, item: Item) -> str | None:
    patterns = premises(shapes.shapes[0], item, classes_of(shapes.rules.study.quantifier))
    return texts_of(*shapes.rewrite(patterns, shapes.inverse))[0] if patterns else None
