"""From one side of a study to the arrays that the kernel walks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourfold.language.syntax import Literal
from fourfold.matrix.matrix import Matrix
from fourfold.miner.layout import LITERAL, PART, Plan
from fourfold.rules.cedents import Cedents
from fourfold.rules.coefficients import generate
from fourfold.rules.counting import spell
from fourfold.rules.relevant import Side, side_length
from fourfold.study.model import Part, Study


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
    bounds = _bounds(parts)
    numbers = {name: number for number, name in enumerate(matrix.attributes)}
    literals: list[Literal] = []
    attributes, sizes, evenness = [], [], []
    for number, part in enumerate(parts, start=1):
        classes = [wanted.class_ for wanted in part.literals.values()]
        for name, wanted in part.literals.items() if bounds["longest"][number] else ():
            generated = generate(matrix.attributes[name], wanted)
            first = matrix.first[name]
            rows = matrix.frequencies[first : first + len(matrix.attributes[name].categories) + 1].tolist()
            group = classes.index(wanted.class_) if wanted.class_ else -1
            siblings = len(rows) - rows.count(0)
            attributes.append(
                (0, numbers[name], number, group, wanted.role == "basic", 0, 0, 0, first, siblings)
            )
            sizes.append(len(generated))
            evenness.append(sum(count * count for count in rows))
            literals += generated

    table = np.repeat(np.array(attributes, LITERAL), sizes)
    spans, spelt = spell(matrix, tuple(literals))
    strings, renumbered = np.unique(spelt, return_inverse=True)
    table["code"], table["first"] = np.arange(len(table)), np.searchsorted(strings, table["first"])
    table["start"], table["true"], table["possible"] = spans.T
    # Attributes that cut the rows finest go first, so that strings are short by the time branches are many.
    # Basic ones precede the remaining ones, so a part is valid exactly if it opens with a basic literal.
    order = np.lexsort((np.repeat(evenness, sizes), -table["basic"], table["part"]))
    clauses = (table["part"] * bounds["disjunctive"][table["part"]]).astype(np.int32)
    plan = Plan(table[order], bounds, renumbered, *side_length(study, side))
    return Planned(plan, tuple(literals), clauses, strings)


def _bounds(parts: list[Part]) -> NDArray[np.void]:
    lengths = [(0, 0), *(part.bounds for part in parts)]
    joins = ["and", *(part.join for part in parts)]
    rows = []
    for number, (shortest, longest) in enumerate(lengths):
        needed, room = (sum(length[end] for length in lengths[number + 1 :]) for end in (0, 1))
        rows.append((shortest, longest, joins[number] == "or" and longest > 1, needed, room))
    return np.array(rows, PART)
