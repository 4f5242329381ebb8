"""Small studies on the bundled table."""

from functools import cache
from importlib.resources import files

import polars as pl

from fourfold.knowledge.filtering import filter_rules
from fourfold.knowledge.items import resolve, write_out
from fourfold.matrix.building import build_matrix
from fourfold.miner.mining import mine
from fourfold.rules.collection import Rules
from fourfold.study.model import Study

YES = {"categories": ["yes"]}


@cache
def table():
    people = pl.read_csv(files("fourfold") / "data/nhanes.csv", infer_schema_length=None)
    return people.filter(pl.col("Age").is_between(40, 71), Sex="male")


def men(*knowledge, **changes):
    causes = {"BMI": {"interval": 3}, "Age": {"cut": 2}, "Sport": {"subset": 1}, "Marital": {"subset": 1}}
    study = {
        "attributes": {
            "BMI": {"cuts": [22, 25, 28, 30, 35]},
            "Age": {"cuts": [50, 60]},
            "Diastolic": {"cuts": [70, 80, 90]},
        },
        "antecedent": [{"length": 3, "literals": causes}],
        "succedent": [{"length": 1, "literals": {"Diabetes": YES, "Hypertension": YES, "Stroke": YES}}],
        "quantifier": {"base": 20, "lift": 1.1},
        "knowledge": list(knowledge),
    }
    return Study(**study | changes)


def resolved(study):
    matrix = build_matrix(study, table())
    return matrix, resolve(study, matrix)


def counted(texts, study):
    matrix, items = resolved(study)
    return Rules.from_text(texts, write_out(study, items), matrix), items


def mined(study):
    matrix, items = resolved(study)
    return filter_rules(mine(write_out(study, items), matrix, progress=False), items), items
