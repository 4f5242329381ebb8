"""For each item of knowledge: Table 3 of the 2013 paper, and what to make of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from fourfold.knowledge.conclusions import conclude, in_words
from fourfold.knowledge.evidence import profile, weigh_evidence
from fourfold.knowledge.filtering import MARKS, STATUS_OF_RANK, filtered, unexplained
from fourfold.knowledge.items import Item, lacking
from fourfold.knowledge.judging import Judgement, Rank, judge, meets, mention, shapes_for
from fourfold.knowledge.marks import gather, suspects
from fourfold.knowledge.models import ItemSummary, MarkedRule, Variant
from fourfold.knowledge.premises import is_touched
from fourfold.knowledge.sensitivity import Setting, threshold_settings, zone_settings
from fourfold.knowledge.splicing import Mask, attribute_uses
from fourfold.knowledge.tables import crosstab
from fourfold.knowledge.zones import zone_texts
from fourfold.logic.quantifiers import classes_of
from fourfold.rules.collection import Rules

SHOWN = 10
"""How many entries each list of a summary holds."""
_NOTE = (
    "Stricter thresholds are counted among the rules at hand. "
    "A looser one admits rules that were not kept: change the study and run it again."
)


def summarise(rules: Rules, items: Sequence[Item]) -> list[ItemSummary]:
    """A summary of each item, and then of each of the study's items that does not apply."""
    run = _Run(filtered(rules, items))
    summaries = [_summary(run, item) for item in items]
    for written in rules.study.knowledge:
        if features := lacking(rules.study, written):
            text = f"Not applied: the study's features lack {' and '.join(map(repr, features))}."
            summaries.append(
                ItemSummary(formula=written.formula, conclusion="not applied", conclusion_text=text)
            )
    return summaries


@dataclass(frozen=True)
class _Run:
    """What the summaries of all items share."""

    rules: Rules
    _true: dict[str, Mask] = field(default_factory=dict)

    @cached_property
    def left(self) -> Mask:
        return unexplained(self.rules)

    @cached_property
    def left_by_succedent(self) -> dict[str, int]:
        succedents, inverse = self.rules.succedents.take(self.left).distinct()
        sizes = np.bincount(inverse)
        commonest = np.argsort(-sizes, kind="stable")[:SHOWN]
        return dict(zip(succedents.take(commonest).text(), sizes[commonest].tolist(), strict=True))

    @cached_property
    def marked(self) -> Rules:
        return self.rules.take(self.rules["mark"].is_not_null())

    def true_under(self, setting: Setting) -> Mask:
        key = setting.value if setting.stricter else ""
        if key not in self._true:
            self._true[key] = meets(self.rules, self.rules.counts, setting.stricter)
        return self._true[key]


def _summary(run: _Run, item: Item) -> ItemSummary:
    rules = run.rules
    table = crosstab(rules.require_matrix(), item.formula.cause, item.formula.effect)
    borne_out, evidence = weigh_evidence(item.formula, table)
    with_effect = mention(item.effects, rules.succedents)
    statuses, variants = _count(run, item, with_effect)
    consequences = statuses.total() - statuses["unexplained"]
    conclusion = conclude(rules, item, len(rules), int(np.count_nonzero(with_effect)), consequences)
    marked = run.marked.take(run.marked["marked_item"].cast(pl.String) == item.name)
    contradictions, exceptions = (marked.take(marked["mark"] == mark) for mark in MARKS)
    return ItemSummary(
        formula=item.name,
        conclusion=conclusion,
        conclusion_text=in_words(conclusion, len(rules), consequences, borne_out),
        causes=item.causes,
        effects=item.effects,
        zones=zone_texts(item.zones),
        proposed=item.proposed,
        profile=profile(item, table),
        borne_out=borne_out,
        evidence=evidence,
        rules=len(rules),
        atomic=statuses["atomic"],
        agreed=statuses["agreed"],
        logical=statuses["logical"],
        linking=statuses.total(),
        contradictions=len(contradictions),
        exceptions=len(exceptions),
        strongest_contradictions=_strongest(contradictions, item),
        strongest_exceptions=_strongest(exceptions, item),
        left_by_succedent=run.left_by_succedent,
        left_by_attribute=dict(
            attribute_uses(rules.antecedents.take(run.left & with_effect)).most_common(SHOWN)
        ),
        sensitivity=variants,
        sensitivity_note=_NOTE if variants else "",
    )


def _count(run: _Run, item: Item, with_effect: Mask) -> tuple[Counter[str], list[Variant]]:
    """The statuses that the item gives the rules that concern it, and its consequences under each setting."""
    rules = run.rules
    settings = [*zone_settings(item), *threshold_settings(item, rules.study.quantifier)]
    settings = settings if item.rectangles() else []
    statuses: Counter[str] = Counter()
    consequences = [0] * len(settings)
    for shapes in shapes_for(rules, item):
        current = judge(shapes, item)
        for rank in Rank:
            statuses[STATUS_OF_RANK[rank]] += int(np.count_nonzero(current.ranks == rank))
        for number, setting in enumerate(settings):
            consequences[number] += _consequences(current, item, setting, run.true_under(setting))

    variants = []
    for setting, inside in zip(settings, consequences, strict=True):
        true = run.true_under(setting)
        size, effective = int(np.count_nonzero(true)), int(np.count_nonzero(true & with_effect))
        variants.append(
            Variant(
                setting=setting.name,
                value=setting.value,
                current=setting.item is item and not setting.stricter,
                rules=size,
                consequences=inside,
                conclusion=conclude(rules, item, size, effective, inside),
            )
        )
    return statuses, variants


def _consequences(current: Judgement, item: Item, setting: Setting, true: Mask) -> int:
    """How many rules the item explains under a setting. Only those that may change are judged again."""
    shapes, explained = current.shapes, current.explained
    if setting.stricter:
        settled, doubtful = 0, explained & true[shapes.index]
    elif setting.item is item:
        return int(np.count_nonzero(explained))
    else:
        classes = classes_of(shapes.rules.study.quantifier)
        touched = [is_touched(each, item, setting.item, classes) for each in shapes.shapes]
        doubtful = np.array(touched)[shapes.inverse]
        settled = int(np.count_nonzero(explained & ~doubtful))
    again = judge(shapes.narrowed(doubtful), setting.item, setting.stricter)
    return settled + int(np.count_nonzero(again.explained))


def _strongest(marked: Rules, item: Item) -> list[MarkedRule]:
    if not len(marked):
        return []
    found = gather([suspects(shapes, item) for shapes in shapes_for(marked, item)])
    strongest = []
    for at in np.argsort(found.p_values, kind="stable")[:SHOWN]:
        a, b, c, d = found.tables[at].tolist()
        text = str(marked.rule(found.positions[at]))
        strongest.append(
            MarkedRule(
                text=text, rows=a + b, hits=a, other_rows=c + d, other_hits=c, p_value=found.p_values[at]
            )
        )
    return strongest
