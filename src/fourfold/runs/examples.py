"""The bundled table, and the demonstration on it."""

from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

if TYPE_CHECKING:
    from fourfold.runs.result import Result

NHANES = Path(__file__).parents[1] / "data" / "nhanes.csv"
INTRODUCTION = """\
What goes with diabetes, beyond age and BMI, which are known to raise it?
Data: US health survey NHANES 2017-2018 (CDC/NCHS, public domain), unweighted.
"""

_ORDER = {
    "Education": ["basic", "some high school", "high school", "some college", "college"],
    "Smoking": ["never", "former", "some days", "daily"],
    "Diet": ["poor", "fair", "good", "very good", "excellent"],
    "Snoring": ["never", "rarely", "occasionally", "frequently"],
}


def nhanes() -> pl.DataFrame:
    """The health and habits of 5,265 adults in the United States.

    From the National Health and Nutrition Examination Survey 2017-2018 (CDC/NCHS, public domain).
    Its weights are not included, so shares in this table are not estimates for the population.
    """
    return pl.read_csv(NHANES, infer_schema_length=None, glob=False)


def demo() -> "Result":
    """What goes with diabetes in the bundled table, given that age and BMI are known to raise it."""
    from fourfold.runs.jobs import discover

    known = ["Age raises Diabetes(yes)", "BMI raises Diabetes(yes)"]
    return discover(NHANES, "Diabetes(yes)", known, order=_ORDER)
