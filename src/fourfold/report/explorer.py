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
from fourfold.rules.tables import SIDES, all_columns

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
_GROUNDS = ["status", "item", "mark", "marked_item"]
_DIGITS = 6


def explorer_data(rules: Rules, hypotheses: Sequence[Hypothesis], max_rules: int) -> str:
    """JSON, gzipped and in base 64, in which no text of the user's can be mistaken for markup."""
    rules = rules.take(most_important(rules, max_rules))
    untested = [name for name in _ONLY_IF_TESTED if getattr(rules.study.quantifier, name) is None]
    available = set(all_columns(rules)).difference(untested)
    measures = [name for name in _MEASURES if name in available]
    table = rules.select(
        *SIDES, *COUNTS[: rules.counts.shape[1]], *measures, *(n for n in _LABELS if n in available)
    )
    grounds = table.select(_GROUNDS).unique(maintain_order=True)
    about = {
        "fields": table.columns,
        "measures": [
            {"name": name, "label": _MEASURES[name][0], "format": _MEASURES[name][1]} for name in measures
        ],
        "attributes": list(rules.attributes),
        "reasons": [{"grounds": row, "sentences": explain(**row)} for row in grounds.iter_rows(named=True)],
        "behind": [rules_behind(rules, hypothesis).tolist() for hypothesis in hypotheses],
    }
    table = table.with_columns(
        pl.col(pl.Float32, pl.Float64).round_sig_figs(_DIGITS), uses=_attributes_used(rules)
    )
    # Columns repeat no keys, so they are quicker than rows to write, compress and parse.
    columns = table.select(pl.all().implode()).write_ndjson()
    packed = gzip.compress(f"[{json.dumps(about)},{columns}]".encode(), compresslevel=1, mtime=0)
    return b64encode(packed).decode()


def most_important(rules: Rules, count: int) -> NDArray[np.intp]:
    """Positions, in order: the rules behind findings or against knowledge, then the unexplained, then the rest.

    Within each of these, the rules that stray furthest from their expected count come first.
    """
    columns = rules.columns
    a = rules.counts[:, 0].astype(np.float32)
    expected = columns["expected"].cast(pl.Float32).to_numpy()
    surprise = np.nan_to_num(np.abs(a - expected) / np.sqrt(expected + 1))
    first = columns["mark"].is_not_null()
    rank = 2 * first.to_numpy() + (columns["status"] == "unexplained").to_numpy()
    key = -(rank + surprise / (surprise.max() + 1))
    chosen = np.sort(np.argpartition(key, count)[:count]) if count < len(key) else np.arange(len(key))
    return chosen[np.argsort(key[chosen], kind="stable")]


def _attributes_used(rules: Rules) -> pl.Series:
    """For each rule, the positions of its attributes, padded with -1."""
    position = {name: index for index, name in enumerate(rules.attributes)}
    sides: list[NDArray[Any]] = [
        side.spread((position[literal.attribute.name] for literal in side.literals), -1, np.int32)
        for side in rules.sides.values()
    ]
    return pl.Series(np.hstack(sides))
