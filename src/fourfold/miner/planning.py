"""From one side of a study to the arrays that the kernel walks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourfold.jit import Records
from fourfold.language.syntax import Literal
from fourfold.matrix.matrix import Matrix
from fourfold.miner.layout import LITERAL, PART, Plan
from fourfold.rules.cedents import Cedents
from fourfold.rules.coefficients import generate
from fourfold.rules.counting import spell
from fourfold.rules.relevant import side_length
from fourfold.study.model import Part, Side, Study


@dataclass(frozen=True, eq=False)
class Planned:
    plan: Plan
    literals: tuple[Literal, ...]
    """In the study's order, which `LITERAL.code` refers to."""
    clauses: NDArray[np.int32]
    strings: NDArray[np.int64]
    """Which string of the matrix each of the plan's strings is."""

    def cedents(self, codes: NDArray[np.signedinteger]) -> Cedents:
        return Cedents(self.literals, self.clauses, codes)


def plan_side(study: Study, matrix: Matrix, side: Side) -> Planned:
    parts: list[Part] = getattr(study, side)
    numbers = {name: number for number, name in enumerate(matrix.attributes)}
    literals: list[Literal] = []
    attributes, sizes = [], []
    for number, part in enumerate(parts, start=1):
        classes = [wanted.class_ for wanted in part.literals.values()]
        for name, wanted in part.literals.items() if part.bounds[1] else ():
            generated = generate(matrix.attributes[name], wanted)
            group = 1 + classes.index(wanted.class_) if wanted.class_ else 0
            span = matrix.span(name)
            attributes.append((numbers[name], number, group, wanted.role == "basic", span.start, span.stop))
            sizes.append(len(generated))
            literals += generated

    table = np.zeros(len(literals), LITERAL)
    *fields, first, stop = np.repeat(np.array(attributes, np.int64).reshape(-1, 6), sizes, axis=0).T
    table["attribute"], table["part"], table["group"], table["basic"] = fields
    spans, spelt = spell(matrix, tuple(literals))
    strings, renumbered = np.unique(spelt, return_inverse=True)
    table["code"], table["first"] = np.arange(len(table)), np.searchsorted(strings, first)
    table["start"], table["true"], table["possible"] = spans.T
    table["siblings"] = _sums(matrix.frequencies > 0, first, stop)

    bounds = _bounds(parts)
    order = _search_order(table, _sums(matrix.frequencies[spelt], table["start"], table["true"]))
    plan = Plan(table[order], bounds, renumbered.astype(np.uint32), *side_length(study, side))
    clauses = (table["part"] * bounds["disjunctive"][table["part"]]).astype(np.int32)
    return Planned(plan, tuple(literals), clauses, strings)


def _sums(values: NDArray[Any], starts: NDArray[Any], stops: NDArray[Any]) -> NDArray[np.int64]:
    before = np.concatenate([[0], np.cumsum(values)])
    return np.array(before[stops] - before[starts])


def _search_order(literals: Records, rows: NDArray[np.int64]) -> NDArray[np.intp]:
    """The order of the attributes within a part decides much of the speed, and none of the rules.

    Basic ones must come first, so that a part is valid exactly if it opens with one. Those whose literals
    overlap go last, where a literal costs only a sum. Otherwise the rarer literals go first, so that
    strings are short by the time branches are many.
    """
    attribute = literals["attribute"]
    count, total, squares = (
        np.bincount(attribute, weights)[attribute] for weights in (None, rows, rows**2.0)
    )
    overlap = np.maximum(count / np.maximum(literals["siblings"], 1), 1)
    typical_rows = squares / np.maximum(total, 1)
    return np.lexsort((typical_rows, overlap, literals["basic"] == 0, literals["part"]))


def _bounds(parts: list[Part]) -> NDArray[np.void]:
    lengths = [(0, 0), *(part.bounds for part in parts)]
    joins = ["and", *(part.join for part in parts)]
    rows = []
    for number, (shortest, longest) in enumerate(lengths):
        needed, room = (sum(length[end] for length in lengths[number + 1 :]) for end in (0, 1))
        rows.append((shortest, longest, joins[number] == "or" and longest > 1, needed, room))
    return np.array(rows, PART)
