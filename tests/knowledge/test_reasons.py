from dataclasses import replace

import pytest

from fourfold.knowledge.filtering import filter_rules
from fourfold.knowledge.reasons import reasons
from fourfold.knowledge.relevance import why_irrelevant
from fourfold.language.syntax import Cedent, Literal, Rule
from fourfold.matrix.building import build_matrix
from tests.knowledge import random_knowledge
from tests.knowledge.studies import counted, men
from tests.miner import naive, random_studies

KNOWN = {"formula": "BMI raises Diabetes(yes)", "high": "BMI(>=28)", "neutral": ["Sport"]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("BMI(>=30) => Diabetes(yes)", ["It is true", "atomic consequence", "BMI(>=28) is high"]),
        ("BMI(>=30) & Sport(no) => Diabetes(yes)", ["agreed", "is BMI(>=30) => Diabetes(yes)"]),
        ("BMI(>=30) => Diabetes(yes) | Stroke(yes)", ["logical", "premise is BMI(>=30) =>", "not search"]),
        ("BMI(<22) => Diabetes(yes)", ["false", "base = 20 and confidence = 0.25", "outside"]),
        ("BMI(25..<28) => Diabetes(yes)", ["does not meet confidence = 0.25."]),
        ("BMI(>=30) & Age(>=60) => Diabetes(yes)", ["adds Age", "neutral"]),
        ("BMI(<22) => Diabetes(no)", ["form BMI(>=28) => Diabetes(yes)", "names no low zone"]),
        ("Age(>=60) => Diabetes(yes)", ["does not mention BMI"]),
        ("BMI(28..<30) => Diabetes(yes) | Stroke(yes)", ["would follow from BMI(28..<30) => Diabetes(yes)"]),
        ("BMI(>=22) => Diabetes(yes)", ["BMI(>=22) is not among the literals"]),
        ("Stroke(yes) => Diabetes(yes)", ["Stroke is not listed in the antecedent"]),
    ],
)
def test_reasons_need_no_data(text, words):
    rules = filter_rules(*counted([text], men(KNOWN, quantifier={"base": 20, "confidence": 0.25})))
    chain = reasons(rules)
    assert all(word in " ".join(chain) for word in words), chain
    assert reasons(replace(rules, matrix=None)) == chain


def test_items_with_one_formula_are_told_apart():
    study = men(KNOWN, {"formula": "BMI ↑+ Diabetes", "low": "BMI(<25)"})
    rules = filter_rules(*counted(["BMI(<22) => Diabetes(no)"], study))
    assert rules["item"].to_list() == ["BMI raises Diabetes(yes) [2]"]
    assert "BMI(<25) is low" in reasons(replace(rules, matrix=None))[-1]


def test_every_rule_has_reasons():
    for seed in range(15):
        rules = filter_rules(*random_knowledge.example(seed, count=8))
        for index, status in enumerate(rules["status"]):
            chain = " ".join(reasons(replace(rules, matrix=None), index))
            assert status in chain or "No item" in chain
            assert "\0" not in chain


def test_a_rule_is_searched_just_if_it_is_relevant():
    outcomes = set()
    for seed in range(14):
        study, table = random_studies.example(seed, rows=20, gaps=2)
        attributes = build_matrix(study, table).attributes

        def cedent(clauses, attributes=attributes):
            literals = [
                [Literal(attributes[name], sum(1 << i for i in held)) for name, held in c] for c in clauses
            ]
            return Cedent(tuple(map(tuple, literals)))

        relevant = {Rule(*map(cedent, sides)) for sides in naive.relevant(study, attributes)}
        for rule in sorted(relevant, key=lambda rule: sorted(map(str, rule.antecedent)))[
            :: len(relevant) // 20 + 1
        ]:
            left, right, condition = rule.antecedent, rule.succedent, rule.condition
            near = [Cedent(left.clauses[1:]), Cedent.of(*left), left & right, Cedent.of(*(~x for x in left))]
            for changed in [rule, Rule(right, left), *(Rule(each, right, condition) for each in near)]:
                assert (why_irrelevant(changed, study) is None) == (changed in relevant), (seed, changed)
                outcomes.add(changed in relevant)
    assert outcomes == {True, False}
