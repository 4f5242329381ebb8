"""4ft-Synt: items of knowledge that groups of true rules would follow from."""

from collections.abc import Iterator, Sequence
from math import sqrt

import numpy as np

from fourfold.knowledge.evidence import profile
from fourfold.knowledge.filtering import filtered, unexplained
from fourfold.knowledge.items import Item, neutral_attributes, read_item
from fourfold.knowledge.judging import judge
from fourfold.knowledge.links import Link, Terms, links, links_to, passing
from fourfold.knowledge.models import Hypothesis
from fourfold.knowledge.premises import may_stand_for, shrinking
from fourfold.knowledge.rectangles import Term, names_in
from fourfold.knowledge.shapes import group_shapes
from fourfold.knowledge.splicing import Mask
from fourfold.knowledge.tables import crosstab, trend
from fourfold.knowledge.zones import propose_zones, zone_texts
from fourfold.language.attributes import Attribute
from fourfold.language.formulas import Formula
from fourfold.logic.quantifiers import classes_of
from fourfold.rules.collection import Rules
from fourfold.rules.grouping import Index, group_rows
from fourfold.study.model import Knowledge

MAX_CANDIDATES = 20
"""For one pair of attributes. Only nominal ones give several, and those with most rules are taken."""


def synthesise(rules: Rules, items: Sequence[Item] = ()) -> list[Hypothesis]:
    """The hypotheses that some rule follows from and that are not known yet, best supported first."""
    left = unexplained(filtered(rules, items))
    causes, effects = Terms(rules.antecedents), Terms(rules.succedents)
    hypotheses: list[Hypothesis] = []
    for link in links(rules):
        for terms in _candidates(link, causes, effects):
            if not any(_covers(item, *terms) for item in items):
                hypotheses += _hypothesis(rules, link, *terms, left)
    return sorted(hypotheses, key=lambda each: (-_sure_share(each.inside, each.outside), each.formula))


def rules_behind(rules: Rules, hypothesis: Hypothesis) -> Index:
    """The positions of the rules that a hypothesis counts as inside."""
    if not hypothesis.inside:
        return np.zeros(0, np.intp)
    item = read_item(_written(hypothesis.formula, hypothesis.zones), rules.study, rules.attributes)
    (link,) = links_to(rules, hypothesis.effect, [hypothesis.cause])
    return _inside(rules, link, item)


def _inside(rules: Rules, link: Link, item: Item) -> Index:
    """Most pairs of literals have nothing to do with an item, and their rules are never looked at."""
    hopeful = np.ones(len(link.causes), bool)
    sides = zip(*item.along, strict=True)  # Its opposite has the same zones.
    shrinks = shrinking(classes_of(rules.study.quantifier))
    ends = (rules.antecedents, link.causes), (rules.succedents, link.effects)
    for (cedents, codes), some, may_shrink in zip(ends, sides, shrinks, strict=True):
        first, inverse = group_rows(codes[:, None])
        hopeful &= passing(cedents, codes[first], may_stand_for(some, may_shrink))[inverse]
    index = link.positions[hopeful[link.inverse]]
    groups = group_shapes(rules, index, {*item.causes, *item.effects}, item.neutral)
    return np.concatenate([index[:0], *(shapes.index[judge(shapes, item).explained] for shapes in groups)])


def _written(formula: str, zones: dict[str, list[str]]) -> Knowledge:
    return Knowledge.model_construct(formula=formula).model_copy(update=zones)


def _candidates(link: Link, causes: Terms, effects: Terms) -> list[tuple[Term, Term]]:
    pairs = np.column_stack([causes.numbers[link.causes], effects.numbers[link.effects]])
    first, inverse = group_rows(pairs)
    commonest = np.argsort(-np.bincount(inverse, np.bincount(link.inverse)), kind="stable")[:MAX_CANDIDATES]
    return [(causes[cause], effects[effect]) for cause, effect in pairs[first[commonest]].tolist()]


def _covers(item: Item, cause: Term, effect: Term) -> bool:
    """Whether a known item already says how these two are related."""
    formula = item.formula
    sides = [(cause, effect)] if formula.relation != "affects" else [(cause, effect), (effect, cause)]
    return formula.relation != "independent of" and any(
        _includes(formula.cause, first) and _includes(formula.effect, second) for first, second in sides
    )


def _includes(known: Term, term: Term) -> bool:
    return names_in(term) == [known.name] if isinstance(known, Attribute) else term in (known, ~known)


def _hypothesis(rules: Rules, link: Link, cause: Term, effect: Term, left: Mask) -> Iterator[Hypothesis]:
    """The item that says which way the data run, if any rule follows from it."""
    table = crosstab(rules.require_matrix(), cause, effect)
    if not (slope := trend(table)):
        return
    formula = Formula(cause, "raises" if slope > 0 else "lowers", effect)
    zones = propose_zones(formula, table)
    neutral = neutral_attributes(rules.study, names_in(cause) + names_in(effect))
    item = Item(formula, _written(str(formula), zone_texts(zones)), neutral, zones)
    behind = _inside(rules, link, item)
    if inside := len(behind):
        outside = len(link.positions) - inside
        yield Hypothesis(
            formula=item.name,
            cause=item.causes[0],
            effect=item.effects[0],
            relation=formula.relation,
            zones=zone_texts(zones),
            profile=profile(item, table),
            inside=inside,
            outside=outside,
            new=np.count_nonzero(left[behind]),
            indicated=is_indicated(inside, outside),
            lines=item.written.to_toml(),
        )


def is_indicated(inside: int, outside: int) -> bool:
    """The paper takes 28:1 for an indication, and neither 7:4 nor 18:12."""
    return _sure_share(inside, outside) >= 2 / 3


def _sure_share(inside: int, outside: int) -> float:
    """The share inside, marked down where there are few rules: Wilson's lower bound at two deviations."""
    total = inside + outside
    return (inside + 2 - 2 * sqrt(inside * outside / total + 1)) / (total + 4)
