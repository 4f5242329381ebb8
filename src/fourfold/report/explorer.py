"""The rules that the page's table and scatter plot hold, packed small."""

import gzip
import json
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.knowledge.models import Hypothesis
from fourfold.knowledge.reasons import explain
from fourfold.knowledge.synthesis import rules_behind
from fourfold.rules.collection import Rules
from fourfold.rules.measures import COUNTS
from fourfold.study.model import SIDES

MAX_RULES = 100_000

# The name of each measure on the page, and its format in dom.js.
_MEASURES = {
    "a": ("Rows with both", "count"),
    "confidence": ("Confidence", "share"),
    "lift": ("Lift", "decimal"),
    "observed_over_expected": ("Observed / expected", "decimal"),
    "p_adjusted": ("Adjusted p", "p"),
    "expected": ("Expected rows", "decimal"),
    "support": ("Support", "share"),
    "double_implication": ("Double implication", "share"),
    "equivalence": ("Equivalence", "share"),
    "chi_square": ("Chi-square", "decimal"),
    "fisher": ("Fisher's p", "p"),
}
_ONLY_IF_TESTED = ("double_implication", "equivalence", "chi_square", "fisher")
_LABELS = ("status", "item", "premise", "mark", "marked_item", "finding")
_SHARED = ("succedent", "condition", *_LABELS)
_GROUNDS = ["status", "item", "mark", "marked_item"]
_DIGITS = 5


def explorer_data(rules: Rules, hypotheses: Sequence[Hypothesis], max_rules: int) -> str:
    """JSON, gzipped and in base 64, in which no text of the user's can be mistaken for markup."""
    rules = rules.take(most_important(rules, max_rules))
    measures = _measures(rules)
    names = [measure["name"] for measure in measures]
    table = rules.select(*SIDES, *COUNTS[: rules.counts.shape[1]], *names, *_LABELS)
    grounds = table.select(_GROUNDS).unique(maintain_order=True).to_dicts()
    # Text that many rules share is written once, and the rules hold its position.
    texts = {name: table[name].drop_nulls().unique(maintain_order=True).to_list() for name in _SHARED}
    about = {
        "fields": table.columns,
        "measures": measures,
        "texts": texts,
        "attributes": list(rules.attributes),
        "reasons": [{"grounds": each, "sentences": explain(**each)} for each in grounds],
        # The steps from one position to the next are small numbers, which compress well.
        "behindSteps": [
            np.diff(np.sort(rules_behind(rules, each)), prepend=0).tolist() for each in hypotheses
        ],
    }
    table = table.with_columns(
        *(pl.col(name).cast(pl.String).cast(pl.Enum(texts[name])).to_physical() for name in _SHARED),
        pl.col(pl.Float32, pl.Float64).round_sig_figs(_DIGITS),
        uses=_attributes_used(rules),
    )
    # Columns repeat no keys, so they are quicker than rows to write, compress and parse.
    columns = table.select(pl.all().implode()).write_ndjson()
    packed = gzip.compress(f"[{json.dumps(about)},{columns}]".encode(), compresslevel=1, mtime=0)
    return b64encode(packed).decode()


def _measures(rules: Rules) -> list[dict[str, str]]:
    return [
        {"name": name, "label": label, "format": shown_as}
        for name, (label, shown_as) in _MEASURES.items()
        if name not in _ONLY_IF_TESTED or getattr(rules.study.quantifier, name)
    ]


def most_important(rules: Rules, count: int) -> NDArray[np.intp]:
    """The positions of this many rules, the most surprising first.

    Half of the places are shared equally among the findings, statuses and marks, so none is crowded out.
    """
    surprise = _surprise(rules)
    chosen = np.arange(len(rules))
    if count < len(rules):
        groups, claim = _groups(rules.columns), surprise.copy()
        for members in groups:
            claim[members[_largest(surprise[members], count // (2 * len(groups)))]] = np.inf
        chosen = np.sort(_largest(claim, count))
    return chosen[np.argsort(-surprise[chosen], kind="stable")]


def _surprise(rules: Rules) -> NDArray[np.float64]:
    """By the adjusted p-value and, where those are equal, by the distance from the expected count."""
    p, expected = pl.col("p_adjusted").fill_null(1), pl.col("expected")
    distance = ((pl.Series(rules.counts[:, 0]) - expected).abs() / (expected + 1).sqrt()).fill_null(0)
    return (
        rules.columns.select(distance / 1000 - p.cast(pl.Float64).clip(1e-300).log()).to_series().to_numpy()
    )


def _groups(columns: pl.DataFrame) -> list[NDArray[np.intp]]:
    """The positions of the rules of each combination of finding, status and mark."""
    finding, status, mark = (
        pl.col(name).to_physical().cast(pl.UInt16) for name in ("finding", "status", "mark")
    )
    codes = (
        columns.select((finding + 1).fill_null(0) * 12 + status * 3 + mark.fill_null(2))
        .to_series()
        .to_numpy()
    )
    groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes)))
    return [members for members in groups if len(members)]


def _largest(values: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    return np.argpartition(-values, min(count, len(values) - 1))[:count]


def _attributes_used(rules: Rules) -> pl.Series:
    """For each rule, the positions of its attributes, padded with -1."""
    position = {name: index for index, name in enumerate(rules.attributes)}
    sides: list[NDArray[Any]] = [
        side.spread((position[literal.attribute.name] for literal in side.literals), -1, np.int32)
        for side in rules.sides.values()
    ]
    return pl.Series(np.hstack(sides))
