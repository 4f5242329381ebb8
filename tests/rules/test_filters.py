import random
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import polars as pl
import pytest

from fourfold.errors import StudyError
from fourfold.language.attributes import Attribute
from fourfold.language.parsing import parse_rule
from fourfold.logic.deduction import entails
from fourfold.logic.quantifiers import classes_of
from fourfold.matrix.building import build_matrix
from fourfold.miner.mining import mine
from fourfold.rules import containment, prime
from fourfold.rules.collection import Rules
from fourfold.rules.relevant import relevant_rules
from fourfold.study.model import Study
from tests.logic import naive as logic
from tests.miner import random_studies
from tests.miner.naive import fisher
from tests.rules import naive

QUANTIFIERS = [
    {},
    {"ceiling": 9},
    {"confidence": 0.5},
    {"double_implication": 0.3},
    {"equivalence": 0.5},
    {"lift": 1.1},
    {"below_average": 0.1},
    {"outside_average": 0.1},
    {"confidence": 0.5, "lift": 1.1},
    {"confidence": 0.5, "equivalence": 0.5},
    {"confidence": 0.5, "ceiling": 9},
]


@cache
def mined(seed, sizes=range(20, 60)):
    """The first random study from this seed on that gives a number of rules in range."""
    for attempt in range(1000):
        study, table = random_studies.example(f"{seed}/{attempt}", rows=30, gaps=3)
        matrix = build_matrix(study, table)
        if relevant_rules(study, matrix.attributes).total() < 3000:
            rules = mine(study, matrix, progress=False)
            if len(rules) in sizes:
                return rules
    raise AssertionError("no study of that size")


def study_of(quantifier, names="AB", **part):
    part = [{"literals": {name: {"subset": 1} for name in names}, **part}]
    return Study(antecedent=part, succedent=part, quantifier=quantifier)


def counted(texts, quantifier, **columns):
    study = study_of(quantifier, columns)
    return Rules.from_text(texts, study, build_matrix(study, pl.DataFrame(columns)))


def with_reasons(kept, column):
    dropped = kept.dropped
    return [
        (parse_rule(text, kept.attributes), rule) for text, rule in zip(dropped[column], dropped, strict=True)
    ]


def assert_prime_as_defined(rules):
    kept = rules.prime()
    expected = naive.prime(rules)
    assert list(kept) == [rule for rule in rules if rule in expected]
    assert len(kept) + len(kept.dropped) == len(rules)
    for premise, rule in with_reasons(kept, "follows_from"):
        assert premise in expected
        assert naive.simplicity(premise) < naive.simplicity(rule)
        assert entails(premise, rule, classes_of(rules.study.quantifier))
    return len(kept.dropped)


def test_prime_rules_of_random_studies(monkeypatch):
    monkeypatch.setattr(prime, "_RULES_AT_ONCE", 12)
    assert sum(assert_prime_as_defined(mined(seed)) > 0 for seed in range(20)) >= 5


@pytest.mark.parametrize("quantifier", QUANTIFIERS, ids=str)
def test_prime_rules_where_attributes_may_stand_anywhere(quantifier, monkeypatch):
    """Rules of any build, all with one table, so that nothing but their form can tell them apart."""
    monkeypatch.setattr(containment, "_SEEKERS_AT_ONCE", 7)
    monkeypatch.setattr(prime, "_RULES_AT_ONCE", 7)
    rng, dropped = random.Random(str(quantifier)), 0
    attributes = [Attribute(name, tuple("xyz"[: 2 + (name == "A")])) for name in "ABCD"]
    study = study_of(quantifier)
    table = [2, 4, 4, 2] if "below_average" in quantifier else [4, 2, 2, 4]
    two_sided = classes_of(study.quantifier) & {"F", "BA", "OA"}
    for _ in range(6):
        seed = logic.random_rule(rng, attributes, plain=True)
        family = dict.fromkeys(logic.related_rule(rng, seed, attributes, plain=True) for _ in range(40))
        family = [rule for rule in family if not two_sided or (rule.antecedent and rule.succedent)]
        dropped += assert_prime_as_defined(naive.uncounted(family, study, attributes, table))
    assert dropped or {"I", "F"} <= classes_of(study.quantifier)


def test_equivalence_carries_a_rule_into_disjunctions_across_its_sides():
    vocabulary = {name: Attribute(name, ("x", "y")) for name in "ABCD"}
    texts = ["A(x) & C(x) => B(x) | D(x)", "A(x) | B(y) => C(x) | D(y)"]
    parsed = [parse_rule(text, vocabulary) for text in texts]
    rules = naive.uncounted(parsed, study_of({"equivalence": 0.5}), vocabulary.values(), [4, 2, 2, 4])
    assert rules.prime().dropped.select("follows_from", "rule").rows() == [tuple(texts)]


def test_prime_reasons_once_for_each_shape(monkeypatch):
    calls = []
    monkeypatch.setattr("fourfold.rules.shapes.entails", lambda *pair: calls.append(pair) or entails(*pair))
    table = pl.DataFrame(list(product(range(12), repeat=3)), list("ABC"), orient="row")
    antecedent, succedent = (
        [{"literals": {name: {"interval": 4} for name in names}}] for names in ("AB", "C")
    )
    study = Study(antecedent=antecedent, succedent=succedent, quantifier={"confidence": 0.1})
    kept = mine(study, build_matrix(study, table), progress=False).prime()
    assert len(kept.dropped) > 30_000
    assert len(calls) == 2


def test_prime_keeps_what_it_cannot_compare(caplog):
    texts = ["A(0) => B(1)", "A(0) => B(1, 2)", "A(1) => B(1)", "A(1) & A(1, 2) => B(1, 2)"]
    rules = counted(texts, {"confidence": 0.6}, A=[0, 0, 1, 2], B=[0, 2, 1, 0])
    assert (prime.premises(rules) < 0).all()
    assert "repeat an attribute" in caplog.text


@pytest.mark.parametrize("by", ["confidence", "lift", "chi_square"])
def test_improving_rules_beat_every_more_general_one(by):
    dropped = 0
    for seed in range(8):
        rules = mined(seed)
        kept = rules.improving(by)
        assert set(kept) == naive.improving(rules, by)
        assert all(
            r in set(kept) and naive.more_general(r, rule) for r, rule in with_reasons(kept, "no_better_than")
        )
        dropped += len(kept.dropped)
    assert dropped


def test_improving_looks_downward_where_smaller_is_better():
    texts = ["A(0) => C(1)", "A(0) & B(0) => C(1)", "A(0) & B(1) => C(1)"]
    columns = {"A": [0, 0, 0, 0, 1, 1], "B": [0, 0, 1, 1, 0, 1], "C": [1, 1, 1, 0, 0, 0]}
    rules = counted(texts, {}, **columns)
    assert rules.improving()["rule"].to_list() == texts[:2]
    assert counted(texts, {"below_average": 0.1}, **columns).improving()["rule"].to_list() == texts[::2]
    assert rules.improving("fisher")["rule"].to_list() == texts[:1]


def test_of_rules_with_the_same_rows_the_simplest_stays():
    dropped = 0
    for seed in range(20):
        rules = mined(seed)
        kept, rows = rules.without_same_rows(), naive.rows_of(rules)
        assert set(kept) == naive.kept_unless(rules, lambda one, other, rows=rows: rows[one] == rows[other])
        assert all(r in set(kept) and rows[r] == rows[rule] for r, rule in with_reasons(kept, "same_rows_as"))
        dropped += len(kept.dropped)
    assert dropped


def test_equal_counts_are_not_equal_rows():
    rules = counted(["A(0) => C(1)", "B(0) => C(1)"], {}, A=[0, 1, 1], B=[1, 0, 1], C=[1, 1, 0])
    assert len(rules.without_same_rows()) == 2
    with pytest.raises(StudyError, match="saved run"):
        replace(rules, matrix=None).without_same_rows()


def test_of_mirror_images_one_stays():
    study = study_of({"lift": 1.1, "base": 5}, "ABC", length=2)
    study = study.replace(condition=[{"length": [0, 1], "literals": {"D": {"subset": 1}}}])
    rules = mine(study, build_matrix(study, random_studies.table(random.Random(0), 60, 3)), progress=False)
    kept = rules.without_mirrors()
    assert set(kept) == naive.kept_unless(rules, naive.mirrored)
    assert 2 * len(kept) == len(rules) > 0
    assert all(naive.mirrored(*pair) for pair in with_reasons(kept, "mirror_of"))
    with pytest.raises(StudyError, match="different things"):
        replace(rules, study=study_of({"confidence": 0.5})).without_mirrors()


@pytest.mark.parametrize("key", ["above_average", "below_average", "outside_average"])
def test_significance_is_corrected_for_all_relevant_rules(key):
    study = study_of({key: 0.05}, "ABCD", length=1)
    matrix = build_matrix(study, random_studies.table(random.Random(1), 150, 0))
    rules, tests = mine(study, matrix, progress=False), relevant_rules(study, matrix.attributes).total()
    above, below = (
        np.array([float(fisher(*table)) for table in rules.counts[:, cells].tolist()])
        for cells in ([0, 1, 2, 3], [1, 0, 3, 2])
    )
    p_values = {"above_average": above, "below_average": below}.get(key, 2 * np.minimum(above, below))
    for alpha in 0.001, 0.05, 0.5:
        assert list(rules.significant(alpha)) == list(rules[naive.holm(p_values, alpha, tests)])
    kept = rules.significant(method="bonferroni")
    assert 0 < len(kept) < len(rules) < tests
    assert kept["p_corrected"].to_list() == pytest.approx(p_values[p_values * tests <= 0.05] * tests)
    assert (kept.dropped["p_corrected"] > 0.05).sum() == len(rules) - len(kept)
    assert len(rules.significant(tests=10**400)) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"alpha": 5}, "between 0 and 1"), ({"method": "holms"}, "'holm'"), ({"tests": 1}, "at least these")],
)
def test_wrong_arguments_of_significant(arguments, message):
    with pytest.raises(StudyError, match=message):
        mined(0).significant(**arguments)


@pytest.mark.parametrize(
    "name", ["prime", "improving", "without_same_rows", "without_mirrors", "significant"]
)
def test_filters_take_no_rules(name):
    for rules in counted([], {}, A=[0, 1], B=[0, 1]), counted(["A(0) => B(0)"], {}, A=[0, 1], B=[0, 1])[:0]:
        kept = getattr(rules, name)()
        assert len(kept) == len(kept.dropped) == 0
