from collections import Counter

import polars as pl
import pytest

from fourfold.knowledge import shapes
from fourfold.knowledge.filtering import filter_rules
from fourfold.knowledge.items import resolve
from fourfold.language.parsing import mentions, parse_rule
from fourfold.matrix.building import build_matrix
from fourfold.miner.mining import mine
from fourfold.rules.collection import Rules
from tests.knowledge import naive, random_knowledge
from tests.knowledge.studies import counted, men
from tests.miner import random_studies


def is_past_the_limits(rule, twin):
    """The cases in which docs/knowledge.md says that a premise may be missed."""
    if twin.classes != {"Base"}:
        return not rule.antecedent and twin.classes & {"D", "E"}
    clauses = [{x.attribute.name for x in clause} for clause in (rule.antecedent & rule.succedent).clauses]
    for written in twin.study.knowledge:
        own, neutral = set(mentions(written.formula)), twin.neutral(written)
        if written.quantifier or any(c & neutral and c - neutral and not c & own for c in clauses):
            return True
    return False


def compare(seed):
    rules, items = random_knowledge.example(seed)
    twin = naive.Filter(rules.study, rules.matrix)
    columns = filter_rules(rules, items).select("status", "item", "premise").rows()
    for rule, counts, (status, item, premise) in zip(rules, rules.counts, columns, strict=True):
        label, number, premises = twin.judge(rule, counts)
        if status == "logical":
            found = [name for name in range(len(items)) if items[name].name == item]
            sound = [each for name in found for _, each in twin.labels(rule, counts, name)]
            assert parse_rule(premise, rules.attributes) in sound, (seed, rule)
        if not (label.startswith("from") and is_past_the_limits(rule, twin)):
            assert status == ("logical" if label.startswith("from") else label), (seed, rule, premises)
            assert item == (None if number is None else items[number].name), (seed, rule)
            yield label


def test_statuses_agree_with_listing_all_consequences():
    seen = Counter(label for seed in range(45) for label in compare(seed))
    assert min(seen[label] for label in naive.ORDER) > 10


def test_marks_agree_with_testing_each_rule(monkeypatch):
    monkeypatch.setattr("fourfold.knowledge.marks.ALPHA", 1.01)  # So that many tests pass, and many fail.
    seen = Counter()
    for seed in range(30):
        rules, (item, *_) = random_knowledge.example(seed, rows=120)
        if item.formula.relation != "independent of":
            twin = naive.Filter(rules.study, rules.matrix)
            tests = [twin.suspicion(rule, counts) for rule, counts in zip(rules, rules.counts, strict=True)]
            level = 1.01 / max(1, sum(map(bool, tests)))
            marks = [test[0] if test and test[1] < level else None for test in tests]
            assert filter_rules(rules, [item])["mark"].to_list() == marks, seed
            seen.update((test[0], mark is not None) for test, mark in zip(tests, marks, strict=True) if test)
    assert len(seen) == 4


def test_mined_rules_in_slices_are_judged_like_their_texts(monkeypatch):
    explained = 0
    for seed in range(40):
        study, table = random_studies.example(seed, rows=60, gaps=3)
        cause, effect = next(iter(study.antecedent[0].literals)), next(iter(study.succedent[0].literals))
        if cause != effect:
            study = study.replace(knowledge=[f"{cause} affects {effect}"])
            matrix = build_matrix(study, table)
            rules, items = mine(study, matrix, progress=False), resolve(study, matrix)
            rules = rules[:: len(rules) // 100 + 1]
            expected = filter_rules(Rules.from_text(rules, study, matrix), items)
            with monkeypatch.context() as patch:
                patch.setattr(shapes, "_SLICE", 17)
                assert filter_rules(rules, items) == expected, seed
            explained += len(expected.filter(pl.col("status") != "unexplained"))
    assert explained > 100


KNOWN = {"formula": "BMI raises Diabetes(yes)", "high": "BMI(>=28)"}


@pytest.mark.parametrize(
    ("text", "changes", "status", "premise"),
    [
        ("BMI(>=30) => Diabetes(yes)", {}, "atomic", None),
        ("BMI(>=25) => Diabetes(yes)", {}, "unexplained", None),
        ("BMI(<25) => Diabetes(no)", {}, "unexplained", None),
        ("BMI(<25) => Diabetes(no)", {"low": "BMI(<25)"}, "atomic", None),
        ("BMI(>=30) & Sport(no) => Diabetes(yes)", {}, "agreed", "BMI(>=30) => Diabetes(yes)"),
        ("BMI(>=30) => Diabetes(yes) / Sport(no)", {}, "agreed", "BMI(>=30) => Diabetes(yes)"),
        ("BMI(>=30) & Sport(no) => Diabetes(yes)", {"neutral": ["Age"]}, "unexplained", None),
        ("BMI(>=30) | Sport(no) => Diabetes(yes)", {}, "unexplained", None),
        ("BMI(>=30) => Diabetes(yes) | Stroke(yes)", {}, "logical", "BMI(>=30) => Diabetes(yes)"),
        ("BMI(28..<30) => Diabetes(yes) | Hypertension(yes)", {}, "unexplained", None),
        (
            "BMI(28..<30) => Diabetes(yes) | Hypertension(yes)",
            {"premise": "any"},
            "logical",
            "BMI(28..<30) => Diabetes(yes)",
        ),
        ("BMI(>=30) => Diabetes(yes)", {"quantifier": {"confidence": 0.5}}, "unexplained", None),
        ("BMI(25..<28) => Diabetes(yes)", {"consequences": "BMI(25..<28) => Diabetes(yes)"}, "atomic", None),
    ],
)
def test_statuses_under_founded_implication(text, changes, status, premise):
    rules, items = counted([text], men(KNOWN | changes, quantifier={"confidence": 0.25}))
    assert filter_rules(rules, items).select("status", "premise").row(0) == (status, premise)


@pytest.mark.parametrize(
    ("quantifier", "text", "premise"),
    [
        ({"base": 20}, "BMI(>=30) => Diabetes(no) | Sport(no)", "BMI(>=30) & Sport(no) => Diabetes(yes)"),
        (
            {"confidence": 0.36},
            "BMI(>=30) => Diabetes(yes) | Age(<60)",
            "BMI(>=30) & ~Age(<60) => Diabetes(yes)",
        ),
    ],
)
def test_a_premise_may_borrow_a_neutral_alternative(quantifier, text, premise):
    rules, items = counted([text], men(KNOWN, quantifier=quantifier))
    assert filter_rules(rules, items).select("status", "premise").row(0) == ("logical", premise)


def test_a_symmetric_quantifier_allows_the_mirror_image():
    rules, items = counted(["Diabetes(yes) => Sport(no) & BMI(>=30)"], men(KNOWN))
    assert filter_rules(rules, items)["premise"][0] == "BMI(>=30) & Sport(no) => Diabetes(yes)"


def test_a_rule_below_average_follows_from_the_opposite_rectangle():
    texts = ["BMI(>=30) => Diabetes(no)", "BMI(>=30) => Diabetes(yes)"]
    rules, items = counted(texts, men(KNOWN, quantifier={"below_average": 0.05}))
    assert filter_rules(rules, items)["status"].to_list() == ["atomic", "unexplained"]


def test_form_alone_does_not_contradict():
    texts = ["BMI(>=30) => Diabetes(no)", "BMI(>=30) => Diabetes(yes)"]
    for relation, marks in ("raises", [None, None]), ("lowers", [None, "contradicts"]):
        known = KNOWN | {"formula": f"BMI {relation} Diabetes(yes)"}
        rules, items = counted(texts, men(known, quantifier={"confidence": 0.25}))
        assert filter_rules(rules, items)["mark"].to_list() == marks


def test_only_a_true_relative_rule_on_just_the_two_contradicts_independence():
    texts = [
        "BMI(>=30) => Diabetes(yes)",
        "Diabetes(yes) => BMI(>=30)",
        "BMI(>=30) & Sport(no) => Diabetes(yes)",
        "BMI(<25) => Diabetes(yes)",
    ]
    for quantifier, marked in ({"lift": 1.1}, 2), ({"confidence": 0.1}, 0):
        rules, items = counted(texts, men("BMI independent of Diabetes", quantifier=quantifier))
        assert filter_rules(rules, items)["mark"].to_list() == ["contradicts"] * marked + [None] * (
            4 - marked
        )


def test_no_rules_and_no_knowledge_give_the_usual_columns():
    for texts, study in ([], men(KNOWN)), (["BMI(>=30) => Diabetes(yes)"], men()):
        columns = filter_rules(*counted(texts, study)).columns
        assert columns.columns == ["status", "item", "premise", "mark", "marked_item"]
        assert columns["status"].to_list() == ["unexplained"] * len(texts)
