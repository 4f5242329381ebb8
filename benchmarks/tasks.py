"""Mining tasks of many shapes, each a study and a table in memory."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from fourfold.study.model import Study

Task = tuple[Study, pl.DataFrame]

ADULT_TEXT = ["workclass", "marital_status", "occupation", "relationship", "race", "sex", "native_country"]
# The bins of the Adult example in the R package arules.
COARSE_BINS = {
    "age": {"cuts": [25, 45, 65], "closed": "right"},
    "hours_per_week": {"cuts": [25, 40, 60], "closed": "right"},
    "capital_gain": {"cuts": [0, 7298], "closed": "right"},
    "capital_loss": {"cuts": [0, 1887], "closed": "right"},
}
FINE_BINS = {
    "age": {"cuts": list(range(25, 70, 5))},
    "education_num": {"order": list(range(1, 17))},
    "hours_per_week": {"cuts": [20, 30, 40, 41, 50, 60]},
    "capital_gain": {"cuts": [1, 5000, 10000]},
    "capital_loss": {"cuts": [1, 2000]},
}
NHANES_BINS = {
    "Age": {"cuts": [30, 40, 50, 60, 70]},
    "BMI": {"cuts": [25, 30, 35]},
    "Income": {"cuts": [1, 2, 4]},
    "HDL": {"cuts": [40, 60]},
    "Sleep": {"cuts": [6, 7, 8, 9]},
    "Snoring": {"order": ["never", "rarely", "occasionally", "frequently"]},
    "Smoking": {"order": ["never", "former", "some days", "daily"]},
}


@cache
def adult() -> pl.DataFrame:
    return pl.read_csv(Path(__file__).parent / "data" / "adult.csv.gz")


@cache
def nhanes() -> pl.DataFrame:
    return pl.read_csv(files("fourfold").joinpath("data", "nhanes.csv").read_bytes())


def clustered(rows: int, categories: list[int], clusters: int, evenness: float) -> pl.DataFrame:
    """Rows from a few hidden clusters, each with its own leanings. Low evenness makes dense data."""
    rng = np.random.default_rng(0)
    cluster = rng.integers(clusters, size=rows)
    columns = {}
    for number, count in enumerate(categories):
        edges = rng.dirichlet(np.full(count, evenness), clusters).cumsum(axis=1)[:, :-1]
        columns[f"x{number}"] = (rng.random((rows, 1)) > edges[cluster]).sum(axis=1)
    return pl.DataFrame(columns)


def singles(names: Iterable[str]) -> dict[str, Any]:
    return {name: {"subset": 1} for name in names}


def study(antecedent: dict[str, Any], succedent: dict[str, Any], length: int, **rest: Any) -> Study:
    sides = {
        "antecedent": [{"length": length, "literals": antecedent, "join": rest.pop("join", "and")}],
        "succedent": [{"length": 1, "literals": succedent}],
    }
    return Study(**{"missing": "ignore", **sides, **rest})


def adult_classic(support: float = 0.01, confidence: float = 0.6, **rest: Any) -> Task:
    items = singles([*COARSE_BINS, *ADULT_TEXT, "education", "income_training_only"])
    base = study(
        items, items, 9, attributes=COARSE_BINS, quantifier={"support": support, "confidence": confidence}
    )
    antecedent = [base.antecedent[0].replace(length=(0, 9))]
    return base.replace(antecedent=antecedent, antecedent_length=(0, 9), **rest), adult()


def adult_target(length: int = 6, intervals: Iterable[int] = (), **rest: Any) -> Task:
    literals = singles([*FINE_BINS, *ADULT_TEXT])
    literals |= {name: {"interval": most} for name, most in zip(FINE_BINS, intervals, strict=False)}
    rest.setdefault("quantifier", {"base": 50, "confidence": 0.8})
    return study(
        literals, {"income": {"categories": [">50K"]}}, length, attributes=FINE_BINS, **rest
    ), adult()


def adult_conditions() -> Task:
    condition = {
        "length": [0, 2],
        "literals": singles(["occupation", "relationship", "race", "native_country"]),
    }
    return adult_target(3, condition=[condition])


def nhanes_or() -> Task:
    literals = {name: {"interval": 2} for name in NHANES_BINS} | singles(["Marital", "Education", "Diet"])
    problems = {name: {"categories": ["yes"]} for name in ("Diabetes", "Hypertension")}
    quantifier = {"base": 100, "lift": 1.3}
    return study(literals, problems, 4, join="or", attributes=NHANES_BINS, quantifier=quantifier), nhanes()


def all_against_all(table: pl.DataFrame, length: int, items: Any = None, **quantifier: Any) -> Task:
    items = items or singles(table.columns)
    return study(items, items, length, quantifier=quantifier), table


def survey() -> pl.DataFrame:
    return clustered(250_000, [2] * 15 + [3, 4, 4, 5, 6, 7, 8], 6, 1)


def tall_target() -> Task:
    table = survey()
    quantifier = {"support": 0.002, "confidence": 0.6}
    return study(singles(table.columns[1:]), {"x0": {"categories": [1]}}, 4, quantifier=quantifier), table


def baskets(rows: int, columns: int, length: int, **quantifier: Any) -> Task:
    """Boolean columns, of which each row holds a few that its cluster favours."""
    rng = np.random.default_rng(0)
    chances = np.minimum(rng.gamma(0.15, 0.12, (40, columns)), 0.9)[rng.integers(40, size=rows)]
    table = pl.DataFrame(rng.random((rows, columns)) < chances)
    items = {name: {"categories": [True]} for name in table.columns}
    return all_against_all(table, length, items, **quantifier)


def wide_subsets() -> Task:
    table = clustered(50_000, [2, 100, 4, 5, 6, 3], 8, 1).with_columns(pl.col("x1").cast(pl.String))
    literals = singles(table.columns[2:]) | {"x1": {"subset": 2}}
    attributes = {"x1": {"order": list(range(100))}}
    quantifier = {"base": 30, "lift": 1.3}
    return study(literals, singles(["x0"]), 3, attributes=attributes, quantifier=quantifier), table


TASKS: dict[str, Callable[[], Task]] = {
    "adult-classic": adult_classic,
    "adult-target": adult_target,
    "adult-intervals": lambda: adult_target(4, intervals=[4, 4, 3, 2]),
    "nhanes-or": nhanes_or,
    "adult-shallow": lambda: adult_classic(support=0.1),
    "adult-deep": lambda: adult_classic(support=0.001, confidence=0.99),
    "adult-deep-target": lambda: adult_target(12, quantifier={"base": 5, "confidence": 0.95}),
    "deep-dense": lambda: all_against_all(
        clustered(8000, [4] * 22, 4, 0.15), 12, support=0.12, confidence=0.999
    ),
    "deep-sparse": lambda: all_against_all(
        clustered(50_000, [12] * 16, 30, 0.2), 10, base=40, confidence=0.9
    ),
    "tall-target": tall_target,
    "tall-many": lambda: all_against_all(survey(), 3, support=0.01, confidence=0.9),
    "booleans-700": lambda: baskets(50_000, 700, 4, base=50, confidence=0.8),
    "subsets-100": wide_subsets,
    "conditions": adult_conditions,
    "secured": lambda: adult_classic(missing="secured"),
    "optimistic": lambda: adult_classic(missing="optimistic"),
    "fisher": lambda: adult_target(missing="delete", quantifier={"base": 50, "fisher": 1e-6}),
    "critical": lambda: adult_target(
        quantifier={"base": 50, "lower_critical_implication": {"p": 0.7, "alpha": 0.01}}
    ),
    "adult-long": lambda: adult_target(
        4, intervals=[9, 15, 6, 3, 2], quantifier={"base": 10, "below_average": 0.97}
    ),
    "top-100": lambda: adult_classic(support=0.001, top={"k": 100, "by": "support"}),
}


def load(name: str) -> Task:
    """A task by its name, or from a study file whose data is a plain CSV file."""
    if name in TASKS:
        return TASKS[name]()
    loaded = Study.load(name)
    return loaded, pl.read_csv(loaded.data.path, infer_schema_length=None)
