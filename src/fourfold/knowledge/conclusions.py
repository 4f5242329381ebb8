"""What the 2013 paper concludes from how many true rules are consequences of an item."""

from fourfold.knowledge.items import Item
from fourfold.knowledge.models import Conclusion
from fourfold.rules.collection import Rules
from fourfold.study.model import Study

ALMOST_NONE = 0.01
"""Of the true rules that have the item's effect."""


def is_whole(rules: Rules) -> bool:
    """Whether neither a limit nor `top` has kept true rules out."""
    top = rules.study.top
    return rules.work.complete and (top is None or len(rules) < top.k)


def conclude(rules: Rules, item: Item, true: int, with_effect: int, consequences: int) -> Conclusion:
    if not item.rectangles() and item.formula.relation == "independent of":
        return "no consequences"
    if not consequences and not _is_searched(item, rules.study):
        return "not searched"
    if not true or not is_whole(rules):
        return "undecided"
    if consequences == true:
        return "nothing new"
    return "suspicious" if not consequences or consequences < ALMOST_NONE * with_effect else "some left"


def _is_searched(item: Item, study: Study) -> bool:
    sides = (item.causes, study.antecedent), (item.effects, study.succedent)
    return all(any(name in part.literals for name in names for part in parts) for names, parts in sides)


def in_words(conclusion: Conclusion, true: int, consequences: int, borne_out: bool | None) -> str:
    share = f"{consequences:,} of the {true:,}"
    match conclusion:
        case "nothing new":
            return "Every true rule is a consequence of this item, so there is nothing new."
        case "some left":
            rest = f"the other {true - consequences:,} want interpreting"
            return f"This item accounts for {share} true rules; {rest}."
        case "suspicious":
            count = f"only {share}" if consequences else f"none of the {true:,}"
            doubted = (
                "its zones, its neutral attributes and the quantifier"
                if borne_out
                else "the data or the item"
            )
            return f"This item accounts for {count} true rules, which is suspicious: check {doubted}."
        case "no consequences":
            return "Independence accounts for no rule; rules can only contradict it."
        case "not searched":
            return "The study searches no rule that leads from this item's cause to its effect."
        case _ if true:
            return f"This item accounts for {share} rules kept. Not every true rule was, so nothing follows."
    return "There is no rule to compare this item with."
