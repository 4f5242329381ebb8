"""Attribute against attribute: what is known, found, proposed and contradicted."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from fourfold.language.parsing import mentions
from fourfold.report import wording
from fourfold.report.summary import Summary

MOST_ATTRIBUTES = 60

# The symbol and the meaning of each kind of link. Where a pair has several, the first is shown.
KINDS = {
    "contradicted": ("✕", "known, but contradicted"),
    "known": ("●", "known"),
    "new": ("★", "in a finding"),
    "proposed": ("○", "proposed, but no finding"),
}


@dataclass(frozen=True)
class Link:
    cause: str
    effect: str
    kind: str
    title: str
    anchor: str
    """The id of the part of the page that tells more."""


@dataclass(frozen=True)
class RelationMatrix:
    causes: list[str]
    effects: list[str]
    links: dict[tuple[str, str], Link]
    whole: bool
    """False if there were too many attributes to show."""

    def link(self, cause: str, effect: str) -> Link | None:
        return self.links.get((cause, effect))


def relation_matrix(summary: Summary) -> RelationMatrix:
    links: dict[tuple[str, str], Link] = {}
    for link in sorted(_links(summary), key=lambda each: list(KINDS).index(each.kind)):
        links.setdefault((link.cause, link.effect), link)
    causes, effects = (list(dict.fromkeys(pair[side] for pair in links)) for side in (0, 1))
    whole = max(len(causes), len(effects)) <= MOST_ATTRIBUTES
    return RelationMatrix(causes[:MOST_ATTRIBUTES], effects[:MOST_ATTRIBUTES], links, whole)


def _links(summary: Summary) -> Iterator[Link]:
    for number, item in enumerate(summary.items):
        kind = "contradicted" if item.borne_out is False or item.contradictions else "known"
        for cause, effect in product(item.causes, item.effects):
            yield Link(cause, effect, kind, item.formula, f"item-{number}")
    for number, finding in enumerate(summary.findings):
        for cause, effect in product(finding.attributes, mentions(finding.succedent)):
            yield Link(cause, effect, "new", finding.label, f"finding-{number}")
    for number, each in enumerate(summary.hypotheses):
        title = f"{each.formula}: {wording.verdict(each)}"
        yield Link(each.cause, each.effect, "proposed", title, f"hypothesis-{number}")
