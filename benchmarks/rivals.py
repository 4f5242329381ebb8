"""The same study put to pyfim and to CleverMiner. Each gets its data already encoded."""

import io
from collections.abc import Callable, Sized
from contextlib import redirect_stdout
from typing import Any

import numpy as np
import pandas as pd

from fourfold.language.attributes import members
from fourfold.logic.quantifiers import Thresholds
from fourfold.matrix.matrix import Matrix
from fourfold.rules.coefficients import generate
from fourfold.rules.relevant import side_length
from fourfold.study.model import Part, Study

Miners = dict[str, Callable[[], Sized]]


def _simple(study: Study, matrix: Matrix, keys: set[str]) -> bool:
    """Whether the study stays within what the rivals and fourfold define alike."""
    two_valued = study.missing == "ignore" or all(
        (matrix.codes(name) >= 0).all() for name in matrix.attributes
    )
    one_part = len(study.antecedent) == len(study.succedent) == 1 and not (study.condition or study.top)
    given = study.quantifier.model_dump(exclude_none=True)
    return two_valued and one_part and set(given) <= {"base", "support", *keys}


def pyfim(study: Study, matrix: Matrix) -> Miners:
    import fim

    if not _simple(study, matrix, {"confidence"}) or side_length(study, "succedent") != (1, 1):
        return {}
    roles: dict[Any, str] = {}
    for role, (part,) in [("a", study.antecedent), ("c", study.succedent)]:
        for name, wanted in part.literals.items():
            for literal in generate(matrix.attributes[name], wanted):
                if literal.mask.bit_count() > 1 or part.join == "or":
                    return {}
                item = matrix.first[name] + members(literal.mask)[0]
                roles[item] = "x" if item in roles else role

    codes = {name: matrix.codes(name).astype(int) for name in matrix.attributes}
    items = np.column_stack(
        [np.where(codes[name] < 0, -1, codes[name] + matrix.first[name]) for name in codes]
    )
    transactions = [[item for item in row if item in roles] for row in items.tolist()]
    shortest, longest = side_length(study, "antecedent")
    options = {
        "target": "r",
        "mode": "o",
        "supp": -Thresholds.of(study.quantifier, matrix.rows, study.missing).base,
        "conf": 100 * (study.quantifier.confidence or 0),
        "zmin": shortest + 1,
        "zmax": longest + 1,
        "appear": {None: "n", **roles},
        "report": "ab",
    }
    return {
        "pyfim fpgrowth": lambda: fim.fpgrowth(transactions, **options),
        "pyfim eclat": lambda: fim.eclat(transactions, **options),
    }


def cleverminer(study: Study, matrix: Matrix) -> Miners:
    with redirect_stdout(io.StringIO()):
        from cleverminer import cleverminer

    sides = study.antecedent[0], study.succedent[0]
    if not _simple(study, matrix, {"confidence", "lift"}) or set(sides[0].literals) & set(sides[1].literals):
        return {}
    frame = pd.DataFrame(
        {
            name: pd.Categorical.from_codes(matrix.codes(name), attribute.categories, ordered=True)
            for name, attribute in matrix.attributes.items()
        }
    )
    quantifiers: dict[str, float] = {"Base": Thresholds.of(study.quantifier, matrix.rows, study.missing).base}
    if study.quantifier.confidence:
        quantifiers["conf"] = study.quantifier.confidence
    if study.quantifier.lift:
        quantifiers["aad"] = study.quantifier.lift - 1

    def run() -> Sized:
        with redirect_stdout(io.StringIO()):
            done = cleverminer(
                df=frame.copy(),
                proc="4ftMiner",
                quantifiers=quantifiers,
                ante=_cedent(sides[0]),
                succ=_cedent(sides[1]),
                opts={"no_automatic_data_conversions": True, "progressbar": False},
            )
        return range(done.get_rulecount())

    return {"CleverMiner": run}


def _cedent(part: Part) -> dict[str, Any]:
    attributes = []
    for name, wanted in part.literals.items():
        if wanted.categories:
            attributes.append({"name": name, "type": "one", "value": str(wanted.categories[0])})
        else:
            shortest, longest = wanted.subset or wanted.interval
            kind = "subset" if wanted.subset else "seq"
            attributes.append({"name": name, "type": kind, "minlen": shortest, "maxlen": longest})
    shortest, longest = part.bounds
    return {
        "attributes": attributes,
        "minlen": shortest,
        "maxlen": longest,
        "type": "dis" if part.join == "or" else "con",
    }
