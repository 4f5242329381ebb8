"""Single steps of a run, for mined rules or for rules given as text."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar, Unpack

from fourfold.errors import TextError
from fourfold.knowledge import filtering, synthesis
from fourfold.knowledge.items import Item, resolve, write_out
from fourfold.knowledge.judging import meets
from fourfold.knowledge.models import Hypothesis, ItemSummary
from fourfold.knowledge.summary import summarise
from fourfold.language.parsing import mentioned_ranges, parse_rule
from fourfold.language.ranges import Range, quantity
from fourfold.language.syntax import Rule
from fourfold.matrix.building import build_matrix
from fourfold.rules.collection import Rules
from fourfold.runs.options import Reading, StudyLike, Texts, adjusted, checked, written_out
from fourfold.study.model import Definition, Study

Read = TypeVar("Read")


def count(
    study: StudyLike,
    rules: str | Iterable[str | Rule],
    data: object = None,
    known: Texts = (),
    **reading: Unpack[Reading],
) -> Rules:
    """Count rules given as text, true or not. The column `holds` says which meet the study's quantifier.

    Blank lines and lines that start with # are skipped. A column that the study does not use is cut at
    the ends of the ranges written for it.
    """
    lines = rules.split("\n") if isinstance(rules, str) else list(map(str, rules))
    study = with_attributes_of(lines, adjusted(study, data, known, **reading))
    matrix = build_matrix(study, data)
    parsed = _each_rule(lines, lambda text: parse_rule(text, matrix.attributes))
    counted = Rules.from_text(parsed, written_out(study, matrix), matrix)
    return counted.with_columns(holds=meets(counted, counted.counts, study.quantifier))


def filter_rules(rules: Rules, known: Texts = ()) -> Rules:
    """4ft-Filter alone: add each rule's `status`, and the `item` and `premise` that explain it.

    The knowledge is that of the rules' study, and the formulas in `known`.
    """
    return filtering.filter_rules(*_with_knowledge(rules, known))


def synthesise(rules: Rules, known: Texts = ()) -> list[Hypothesis]:
    """4ft-Synt alone: items of knowledge that would explain many of these rules, best supported first."""
    rules, items = _with_knowledge(rules, known)
    return synthesis.synthesise(filtering.filter_rules(rules, items), items)


def summarise_items(rules: Rules) -> list[ItemSummary]:
    """How many of these rules follow from each item of their study, and what that says of the item."""
    return summarise(*_with_knowledge(rules, ()))


def _with_knowledge(rules: Rules, known: Texts) -> tuple[Rules, list[Item]]:
    checked("rules", rules, Rules, "Rules, from `mine` or, for texts, from `count`")
    study = adjusted(rules.study, known=known)
    items = resolve(study, rules.require_matrix())
    return replace(rules, study=write_out(study, items)), items


def with_attributes_of(lines: list[str], study: Study) -> Study:
    """The study with a definition for each further column that these rules mention."""
    ranges: dict[str, set[Range]] = defaultdict(set)
    for mentioned in _each_rule(lines, lambda text: mentioned_ranges(text, "rule")):
        for name, spans in mentioned.items():
            ranges[name].update(spans)
    used = {
        name for part in (*study.antecedent, *study.succedent, *study.condition) for name in part.literals
    }
    further = {name: _cut_at(spans) for name, spans in ranges.items() if name not in used}
    return study.replace(attributes=further | study.attributes)


def _cut_at(spans: set[Range]) -> Definition:
    ends: dict[Any, str] = {quantity(end): end for span in spans for end in span.ends}
    if len(set(map(type, ends))) != 1:
        return Definition()
    right = all(span.includes_high if span.high else not span.includes_low for span in spans)
    return Definition(cuts=[ends[value] for value in sorted(ends)], closed="right" if right else "left")


def _each_rule(lines: list[str], read: Callable[[str], Read]) -> Iterator[Read]:
    for number, line in enumerate(lines, start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                yield read(line)
            except TextError as error:
                raise TextError(f"Rule {number:,}: {error}" if len(lines) > 1 else error) from None
