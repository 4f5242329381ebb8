"""4ft-Synt: items of knowledge that groups of true rules would follow from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from math import sqrt
from operator import itemgetter

import numpy as np

from fourfold.knowledge.evidence import profile
from fourfold.knowledge.filtering import filtered, unexplained
from fourfold.knowledge.items import Item, neutral_attributes, read_item
from fourfold.knowledge.judging import judge
from fourfold.knowledge.models import Hypothesis
from fourfold.knowledge.rectangles import Term, names_in
from fourfold.knowledge.shapes import Shapes, group_shapes
from fourfold.knowledge.splicing import Mask, attribute_uses
from fourfold.knowledge.tables import crosstab, trend
from fourfold.knowledge.zones import propose_zones, zone_texts
from fourfold.language.attributes import Attribute
from fourfold.language.categories import positive_category
from fourfold.language.formulas import Formula
from fourfold.language.syntax import Cedent, Literal
from fourfold.notices import notice
from fourfold.rules.cedents import Cedents
from fourfold.rules.collection import Rules
from fourfold.rules.grouping import Index
from fourfold.study.model import Knowledge

MAX_PAIRS = 1_000
MAX_CANDIDATES = 20
"""For one pair of attributes. Only nominal ones give several, and those with most rules are taken."""


def synthesise(rules: Rules, items: Sequence[Item] = ()) -> list[Hypothesis]:
    """The hypotheses that some rule follows from and that are not known yet, best supported first."""
    left = unexplained(filtered(rules, items))
    causes, effects = _terms(rules.antecedents), _terms(rules.succedents)
    hypotheses: list[Hypothesis] = []
    for cause, effect, index in _links(rules):
        neutral = neutral_attributes(rules.study, {cause, effect})
        groups = [*group_shapes(rules, index, {cause, effect}, neutral)]
        for terms in _candidates(groups, cause, effect, causes, effects):
            if not any(_covers(item, *terms) for item in items):
                hypotheses += _hypothesis(groups, *terms, neutral, left)
    return sorted(hypotheses, key=lambda each: (-_sure_share(each.inside, each.outside), each.formula))


def rules_behind(rules: Rules, hypothesis: Hypothesis) -> Index:
    """The positions of the rules that a hypothesis counts as inside."""
    if not hypothesis.inside:
        return np.zeros(0, np.intp)
    written = _written(hypothesis.formula, hypothesis.zones)
    item = read_item(written, rules.study, rules.attributes)
    index = np.flatnonzero(rules.succedents.mentions(hypothesis.effect))
    index = index[rules.antecedents.take(index).mentions(hypothesis.cause)]
    groups = group_shapes(rules, index, {hypothesis.cause, hypothesis.effect}, item.neutral)
    return np.concatenate([index[:0], *(shapes.index[judge(shapes, item).explained] for shapes in groups)])


def _written(formula: str, zones: dict[str, list[str]]) -> Knowledge:
    return Knowledge.model_construct(formula=formula).model_copy(update=zones)


def _links(rules: Rules) -> Iterator[tuple[str, str, Index]]:
    """Pairs of attributes, with the rules that lead from the one to the other."""
    sizes: Counter[tuple[str, str]] = Counter()
    for effect in attribute_uses(rules.succedents):
        causes = attribute_uses(rules.antecedents.take(rules.succedents.mentions(effect)))
        sizes.update({(effect, cause): size for cause, size in causes.items() if cause != effect})
    if len(sizes) > MAX_PAIRS:
        notice(f"4ft-Synt tries the {MAX_PAIRS:,} pairs of attributes with most rules, of {len(sizes):,}.")
    for effect, pairs in groupby(sorted(pair for pair, _ in sizes.most_common(MAX_PAIRS)), itemgetter(0)):
        index = np.flatnonzero(rules.succedents.mentions(effect))
        antecedents = rules.antecedents.take(index)
        for _, cause in pairs:
            yield cause, effect, index[antecedents.mentions(cause)]


def _terms(cedents: Cedents) -> dict[Literal, Term]:
    """What each literal speaks of: an ordinal attribute that is cut in several ways, or else itself.

    A literal and its negation speak of the same thing, and yes is preferred to no.
    """
    terms: dict[Literal, Term] = {}
    for literal in sorted(cedents.literals, key=lambda each: (each.negated, each.mask.bit_count())):
        is_no = (~literal).mask == positive_category(literal.attribute)
        named = Literal(literal.attribute, (~literal).mask) if is_no else literal
        terms.setdefault(literal, terms.setdefault(~literal, Cedent.of(named)))
    masks = Counter(literal.attribute for literal in terms)
    return {
        literal: literal.attribute if _is_scale(literal.attribute) and masks[literal.attribute] > 2 else term
        for literal, term in terms.items()
    }


def _is_scale(attribute: Attribute) -> bool:
    return attribute.ordinal and len(attribute.categories) > 2


def _candidates(
    groups: list[Shapes], cause: str, effect: str, causes: dict[Literal, Term], effects: dict[Literal, Term]
) -> list[tuple[Term, Term]]:
    sizes: Counter[tuple[Term, Term]] = Counter()
    for shapes in groups:
        for shape, size in zip(shapes.shapes, np.bincount(shapes.inverse).tolist(), strict=True):
            for left, right in product(shape.antecedent, shape.succedent):
                if (left.attribute.name, right.attribute.name) == (cause, effect):
                    sizes[causes[left], effects[right]] += size
    return [terms for terms, _ in sizes.most_common(MAX_CANDIDATES)]


def _covers(item: Item, cause: Term, effect: Term) -> bool:
    """Whether a known item already says how these two are related."""
    formula = item.formula
    sides = [(cause, effect)] if formula.relation != "affects" else [(cause, effect), (effect, cause)]
    return formula.relation != "independent of" and any(
        _includes(formula.cause, first) and _includes(formula.effect, second) for first, second in sides
    )


def _includes(known: Term, term: Term) -> bool:
    return names_in(term) == [known.name] if isinstance(known, Attribute) else term in (known, ~known)


def _hypothesis(
    groups: list[Shapes], cause: Term, effect: Term, neutral: frozenset[str], left: Mask
) -> Iterator[Hypothesis]:
    """The item that says which way the data run, if any rule follows from it."""
    table = crosstab(groups[0].rules.require_matrix(), cause, effect)
    if not (slope := trend(table)):
        return
    formula = Formula(cause, "raises" if slope > 0 else "lowers", effect)
    zones = propose_zones(formula, table)
    item = Item(formula, _written(str(formula), zone_texts(zones)), neutral, zones)
    behind = np.concatenate([shapes.index[judge(shapes, item).explained] for shapes in groups])
    if inside := len(behind):
        outside = sum(len(shapes.index) for shapes in groups) - inside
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
