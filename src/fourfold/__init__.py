"""Rule mining that lets you say what you already know, and read only what is new.

import fourfold as ff

result = ff.discover(ff.nhanes(), target="Diabetes(yes)", known=["BMI raises Diabetes(yes)"])
"""

from importlib import import_module
from typing import TYPE_CHECKING

from fourfold.errors import ClusterError, DataError, FourfoldError, StudyError, TextError

# Each name is imported at its first use, so that `fourfold --help` waits for neither Numba nor Polars.
_HOMES = {
    "findings.summary": ["Finding"],
    "knowledge.models": ["Hypothesis"],
    "rules.collection": ["Rules"],
    "runs.examples": ["nhanes"],
    "runs.exports": ["export"],
    "runs.jobs": ["discover", "mine", "run"],
    "runs.questions": ["consequences", "describe", "follows"],
    "runs.result": ["Result", "load", "validate", "why"],
    "runs.steps": ["count", "filter_rules", "synthesise"],
    "study.model": ["Data", "Definition", "Knowledge", "Literals", "Part", "Quantifier", "Study"],
}

if TYPE_CHECKING:
    from fourfold.findings.summary import Finding
    from fourfold.knowledge.models import Hypothesis
    from fourfold.rules.collection import Rules
    from fourfold.runs.examples import nhanes
    from fourfold.runs.exports import export
    from fourfold.runs.jobs import discover, mine, run
    from fourfold.runs.questions import consequences, describe, follows
    from fourfold.runs.result import Result, load, validate, why
    from fourfold.runs.steps import count, filter_rules, synthesise
    from fourfold.study.model import Data, Definition, Knowledge, Literals, Part, Quantifier, Study
else:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


__all__ = [
    "ClusterError",
    "Data",
    "DataError",
    "Definition",
    "Finding",
    "FourfoldError",
    "Hypothesis",
    "Knowledge",
    "Literals",
    "Part",
    "Quantifier",
    "Result",
    "Rules",
    "Study",
    "StudyError",
    "TextError",
    "consequences",
    "count",
    "describe",
    "discover",
    "export",
    "filter_rules",
    "follows",
    "load",
    "mine",
    "nhanes",
    "run",
    "synthesise",
    "validate",
    "why",
]
