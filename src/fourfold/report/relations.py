"""Attribute against attribute: what is known, proposed and contradicted."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Literal, NamedTuple

from fourfold.knowledge.models import Hypothesis, ItemSummary
from fourfold.report import wording


class Link(NamedTuple):
    kind: Literal["known", "contradicted", "new", "proposed"]
    word: str
    anchor: str
    """The id of the card that tells more."""
    title: str


class RelationMatrix(NamedTuple):
    causes: list[str]
    effects: list[str]
    links: dict[tuple[str, str], list[Link]]


def relation_matrix(items: Sequence[ItemSummary], hypotheses: Sequence[Hypothesis]) -> RelationMatrix:
    links: dict[tuple[str, str], list[Link]] = defaultdict(list)
    for number, item in enumerate(items):
        anchor = f"item-{number}"
        said = [Link("known", "known", anchor, item.formula)]
        if item.borne_out is False or item.contradictions:
            word = "not borne out" if item.borne_out is False else "contradicted in part"
            said.append(Link("contradicted", word, anchor, item.formula))
        for pair in product(item.causes, item.effects):
            links[pair] += said
    for number, hypothesis in enumerate(hypotheses):
        kind: Literal["new", "proposed"] = "new" if wording.is_new(hypothesis) else "proposed"
        title = f"{hypothesis.formula}: {wording.verdict(hypothesis)}"
        link = Link(kind, f"{kind}: {hypothesis.relation}", f"hypothesis-{number}", title)
        links[hypothesis.cause, hypothesis.effect].append(link)
    causes, effects = (list(dict.fromkeys(pair[side] for pair in links)) for side in (0, 1))
    return RelationMatrix(causes, effects, dict(links))
