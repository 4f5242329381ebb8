import random
from fractions import Fraction

import numpy as np
import pytest

from fourfold.logic.quantifiers import Thresholds, simplest_fraction
from fourfold.logic.tails import fisher
from fourfold.study.model import Quantifier
from tests.miner import naive, random_studies

PAPER = (32, 70, 187, 1118)


def holds(table, rows=0, **quantifier):
    return Thresholds.of(Quantifier(**quantifier), rows, "delete").holds(np.array([table]))[0]


@pytest.mark.parametrize("missing", random_studies.MODES)
@pytest.mark.parametrize("seed", range(40))
def test_verdicts_match_trying_every_filling(missing, seed):
    rng = random.Random(f"{missing}{seed}")
    quantifier = Quantifier(**random_studies.quantifier(rng, missing))
    tables = [
        (
            *(rng.randint(0, rng.choice([3, 25])) for _ in range(4)),
            *rng.choices([0, 0, 1], k=4),
            rng.randint(0, 4),
        )
        for _ in range(40)
    ]
    expected = [naive.holds(quantifier, 50, missing, table) for table in tables]
    assert Thresholds.of(quantifier, 50, missing).holds(np.array(tables)).tolist() == expected


@pytest.mark.parametrize(
    ("key", "passing", "failing"),
    [
        ("confidence", 0.313725, 0.313726),
        ("double_implication", 0.110726, 0.110727),
        ("equivalence", 0.817341, 0.817342),
        ("lift", 2.015578, 2.015580),
        ("fisher", 2.336499e-5, 2.336497e-5),
        ("chi_square", 4.82e-6, 4.81e-6),
        ("simple_deviation", 1.005428, 1.005430),
        ("lower_critical_implication", {"p": 0.25, "alpha": 0.087276}, {"p": 0.25, "alpha": 0.087274}),
        ("upper_critical_implication", {"p": 0.4, "alpha": 0.045233}, {"p": 0.4, "alpha": 0.045235}),
    ],
)
def test_the_table_of_the_2013_paper_sits_between_thresholds(key, passing, failing):
    assert holds(PAPER, **{key: passing})
    assert not holds(PAPER, **{key: failing})


def test_ties_pass():
    assert holds((3, 2, 2, 3), lift=1.2)
    assert holds((3, 2, 2, 3), above_average=0.2)
    assert holds((7, 0, 0, 18), rows=25, support=0.28)
    assert holds((5, 14, 0, 0), confidence=5 / 19)
    assert holds((3, 0, 0, 3), fisher=0.05)


def test_huge_tables_do_not_overflow():
    table = np.array([3, 2, 2, 3]) * 200_000_000
    assert holds(table, lift=1.2)
    assert not holds(table, lift=1.2000000000000002)
    assert holds(table, confidence=1e-300)
    assert not holds(table, lift=1e9)


def test_a_float_is_read_as_the_simplest_fraction():
    for denominator in range(1, 60):
        for numerator in range(2 * denominator):
            assert simplest_fraction(numerator / denominator) == Fraction(numerator, denominator)


def test_fisher_p_values():
    tables = np.random.default_rng(0).integers(0, [8, 40, 8, 60], (300, 4))
    assert fisher(tables) == pytest.approx([float(naive.fisher(*table)) for table in tables.tolist()])
