"""Seeded tables, knowledge of every kind, and rules of every form around it."""

import random

import polars as pl

from fourfold.errors import StudyError
from fourfold.knowledge.items import resolve, write_out
from fourfold.language.syntax import Cedent, Literal, Rule
from fourfold.logic.deduction import is_plain
from fourfold.matrix.building import build_matrix
from fourfold.rules.collection import Rules
from fourfold.study.model import Study

SIZES = {"A": 4, "B": 3, "C": 3, "D": 2, "E": 2}
QUANTIFIERS = [
    {},
    {"ceiling": 25},
    {"confidence": 0.4},
    {"confidence": 0.6},
    {"confidence": 0.8},
    {"lower_critical_implication": {"p": 0.3, "alpha": 0.1}},
    {"double_implication": 0.2},
    {"equivalence": 0.5},
    {"lift": 1.1},
    {"fisher": 0.2},
    {"confidence": 0.4, "lift": 1.1},
    {"below_average": 0.1},
    {"outside_average": 0.1},
]
CAUSES = ["A", "A", "A", "C", "A(2, 3)", "E(1)", "A(3) & E(1)", "A(0) | E(0)"]
EFFECTS = ["B", "B", "B(2)", "B(0, 1)", "D(1)", "B(2) & D(1)", "B(2) | D(1)"]
ZONES = [
    {},
    {"high": ["A(2, 3)", "B(2)"]},
    {"low": ["A(0)", "B(0, 1)"], "high": ["A(1, 2, 3)", "B(2)"]},
    {"low": ["A(0)", "B(0)"], "medium": ["A(1, 2)", "B(1)"], "high": ["A(3)", "B(1, 2)"]},
]


def table(rng, rows):
    common = [rng.random() for _ in range(rows)]
    columns = {}
    for name, size in SIZES.items():
        noise, gaps = rng.choice([0.3, 0.9]), rng.choice([0, 0.05])
        column = [
            None if rng.random() < gaps else int(size * ((x + rng.random() * noise) % 1)) for x in common
        ]
        columns[name] = [*range(size), *column[size:]]
    return pl.DataFrame(columns)


def knowledge(rng):
    relation = rng.choice(
        ["raises", "raises", "raises", "lowers", "lowers", "affects", "determines", "independent of"]
    )
    cause, effect = ("A", "B") if relation == "determines" else (rng.choice(CAUSES), rng.choice(EFFECTS))
    written = {"formula": f"{cause} {relation} {effect}"}
    if relation in ("raises", "lowers"):
        for level, zones in rng.choice(ZONES).items():
            written[level] = [zone for zone in zones if zone[0] in (cause, effect)]
    options = {
        "neutral": rng.sample("CDE", rng.randint(0, 2)),
        "premise": "any",
        "quantifier": rng.choice([{"base": 8}, {"confidence": 0.6}, {"lift": 1.3}]),
        "consequences": ["A(1, 2) => B(1)"] if (cause[0], effect[0]) == ("A", "B") else [],
    }
    return written | {key: value for key, value in options.items() if rng.random() < 0.25}


def cedent(rng, literals):
    clauses = []
    for literal in literals:
        opened = clauses.pop() if clauses and rng.random() < 0.4 else ()
        clauses.append((*opened, literal))
    return Cedent(tuple(clauses))


def rule(rng, attributes, item):
    """Mostly near one of the item's rectangles, so that every status is common."""
    literals = {name: Literal(each, rng.randrange(1, each.full)) for name, each in attributes.items()}
    start = [Cedent(), Cedent()]
    for place, side in enumerate(rng.choice(item.rectangles() * 2 + item.against)):
        if isinstance(side, Literal):
            mask = rng.choice([side.mask, side.mask & literals[side.attribute.name].mask])
            side = Cedent.of(Literal(side.attribute, mask)) if 0 < mask < side.attribute.full else None
        if not side or rng.random() < 0.25 or len(side) > len(side.attributes):
            side = cedent(rng, [literals[name] for name in (item.causes, item.effects)[place]])
        start[place] = side
    left, right = start
    left, right = rng.choice([(left, right)] * 6 + [(right, left), (Cedent(), right | ~left)])
    sides = [left, right, Cedent()]
    for name in sorted(attributes.keys() - {*item.causes, *item.effects}):
        place, more = rng.choice([0, 0, 1, 1, 2, None, None, None, None]), Cedent.of(literals[name])
        if place is not None:
            is_or = len(sides[place].clauses) == 1 and rng.random() < (0.2, 0.7, 0.2)[place]
            sides[place] = sides[place] | more if is_or else sides[place] & more
    return Rule(*sides)


def example(seed, count=60, rows=60):
    """Rules, true and false, on a study whose zones are written out, and its items."""
    rng = random.Random(seed)
    data = table(rng, rows)
    for _ in range(100):
        try:
            study = Study(
                missing=rng.choice(["delete", "secured", "optimistic", "ignore"]),
                antecedent=[{"literals": {name: {"subset": 1} for name in "ACDE"}}],
                succedent=[{"literals": {"B": {"subset": 1}}}],
                quantifier={"base": rng.randint(1, 5), **rng.choice(QUANTIFIERS)},
                knowledge=[knowledge(rng) for _ in range(rng.choice([1, 1, 2]))],
            )
            matrix = build_matrix(study, data)
            items = resolve(study, matrix)
        except StudyError:
            continue
        rules = [rule(rng, matrix.attributes, rng.choice(items)) for _ in range(count)]
        rules = filter(is_plain, rules)
        return Rules.from_text(rules, write_out(study, items), matrix), items
    raise AssertionError("Every random study was refused.")
