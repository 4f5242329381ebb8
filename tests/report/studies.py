"""A small table with a known cause, a proxy of it, a new cause and a pocket, and studies of it."""

import numpy as np
import polars as pl

import fourfold as ff
from fourfold.language.quoting import quote_category, quote_name

SCRIPT = "</script><img src=x onerror=\"document.title='run'\"><!--"
FORMULA = "=1+1"
MARKUP = "[bold red]x[/] <b>'y'</b> \"z\" {{ 7*7 }} :smile:"
CONTROL = "\x1b[31mžluť 日本"


def table(rows=4000):
    random = np.random.default_rng(1)
    age = random.integers(20, 80, rows)
    smoker, region = random.choice(["no", "yes"], rows), random.choice(["east", "north", "south"], rows)
    shift = random.choice(["day", "late", "night"], rows)
    log_odds = (age - 70) / 20 + (smoker == "yes") + 2 * ((region == "north") & (shift == "night"))
    ill = np.where(random.logistic(size=rows) < log_odds, "yes", "no")
    tenure = age - random.integers(10, 20, rows)
    return pl.DataFrame(
        {"Age": age, "Tenure": tenure, "Smoker": smoker, "Region": region, "Shift": shift, "Ill": ill}
    )


def plain(**changes):
    nominal = {name: {"subset": 1} for name in ("Smoker", "Region", "Shift")}
    keys = {
        "attributes": {"Age": {"cuts": [30, 40, 50, 60, 70]}, "Tenure": {"cuts": [20, 35, 50]}},
        "antecedent": {"length": 3, "literals": {"Age": {"cut": 3}, "Tenure": {"cut": 2}, **nominal}},
        "succedent": {"literals": {"Ill": {"categories": ["yes"]}}},
        "quantifier": {"base": 30, "lift": 1.2},
        "knowledge": [{"formula": "Age raises Ill(yes)", "high": "Age(>=60)"}],
    }
    return ff.Study(**keys | changes)


def awkward_table():
    return table().select(
        pl.col("Age").alias(MARKUP),
        pl.col("Smoker").replace({"yes": SCRIPT, "no": FORMULA}).alias(FORMULA),
        pl.col("Region").replace({"north": CONTROL, "east": MARKUP}).alias(SCRIPT),
        pl.col("Shift").alias("@shift"),
        pl.col("Ill").replace({"yes": MARKUP}),
    )


def awkward():
    nominal = {name: {"subset": 1} for name in (FORMULA, SCRIPT, "@shift")}
    return plain(
        attributes={},
        antecedent={"length": 2, "literals": {MARKUP: {"cut": 2}, **nominal}},
        succedent={"literals": {"Ill": {"categories": [MARKUP]}}},
        knowledge=[f"{quote_name(MARKUP)} raises Ill({quote_category(MARKUP)})"],
    )
