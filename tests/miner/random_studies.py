"""Seeded tables and studies that between them use every option."""

import random

import polars as pl

from fourfold.errors import StudyError
from fourfold.study.model import Study

MODES = ["delete", "secured", "optimistic", "ignore"]
SHARES = [0.2, 0.3, 0.4, 0.5, 0.6, 0.75, 1.0]
NOT_OPTIMISTIC = ["ceiling", "below_average", "outside_average"]
THRESHOLDS = {
    "support": [0.05, 0.1],
    "ceiling": [20, 30],
    "confidence": SHARES,
    "double_implication": SHARES[:3],
    "equivalence": SHARES[2:6],
    "above_average": [0.1, 0.25],
    "lift": [1.05, 1.2],
    "fisher": [0.05, 0.3],
    "chi_square": [0.05, 0.4],
    "simple_deviation": [0.0, 0.5],
    "below_average": [0.1, 0.3],
    "outside_average": [0.1, 0.2],
    **{
        f"{end}_critical_{kind}": [{"p": p, "alpha": alpha} for p in SHARES for alpha in (0.05, 0.25)]
        for end in ("lower", "upper")
        for kind in ("implication", "double_implication", "equivalence")
    },
}


def quantifier(rng, missing, base=None):
    keys = [key for key in THRESHOLDS if missing != "optimistic" or key not in NOT_OPTIMISTIC]
    chosen = {key: rng.choice(THRESHOLDS[key]) for key in rng.sample(keys, rng.choice([0, 1, 1, 1, 2, 2]))}
    if "lift" in chosen:
        chosen.pop("above_average", None)
    return {"base": base or rng.randint(1, 6), **chosen}


def table(rng, rows, gaps):
    """Columns that lean on a common cause, so that rules of every kind come true."""
    cause = [rng.random() for _ in range(rows)]
    columns = {}
    for name in "ABCDEFG":
        count, noise, skew = rng.randint(2, 4), rng.choice([0.2, 0.8]), rng.choice([1, 1, 3])
        column = [int(count * ((x + rng.random() * noise) % 1) ** skew) for x in cause]
        for row in rng.sample(range(2, rows), rng.choice([0, gaps])):
            column[row] = None
        columns[name] = [0, 1, *column[2:]]
    return pl.DataFrame(columns)


def _literals(rng):
    kind = rng.choice(
        ["subset", "subset", "interval", "cyclic", "left_cut", "right_cut", "cut", "categories"]
    )
    wanted = {kind: [rng.randint(0, 1)] if kind == "categories" else rng.choice([1, 1, 2, [2, 3]])}
    for key, values in [("sign", ["negative", "both"]), ("role", ["remaining"]), ("class", ["x", "x", "y"])]:
        if rng.random() < 0.2:
            wanted[key] = rng.choice(values)
    return wanted


def _side(rng, attributes, parts):
    names = rng.sample("ABCDEFG", attributes)
    return [
        {
            "join": rng.choice(["and", "and", "or"]),
            "length": rng.choice([None, 1, 2, 3, [0, 1], [0, 2], [0, 2], [2, 3]]),
            "literals": {name: _literals(rng) for name in names[i::parts]},
        }
        for i in range(min(parts, attributes))
    ]


def study(rng, base=None):
    while True:
        missing = rng.choice(MODES)
        try:
            return Study(
                missing=missing,
                attributes={name: {"order": [0, 1, 2, 3]} for name in "AB"},
                antecedent=_side(rng, rng.randint(2, 6), rng.randint(1, 3)),
                succedent=_side(rng, rng.randint(1, 3), rng.randint(1, 2)),
                condition=_side(rng, rng.choice([0, 0, 1, 2]), 1),
                antecedent_length=rng.choice([None, None, 2, [0, 3], [2, 4]]),
                succedent_length=rng.choice([None, None, 1, [0, 2]]),
                quantifier=quantifier(rng, missing, base),
            )
        except StudyError:
            continue


def example(seed, rows, gaps, base=None):
    rng = random.Random(seed)
    return study(rng, base), table(rng, rows, gaps)
