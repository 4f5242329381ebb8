import numpy as np
import pytest

from fourfold.errors import FourfoldError, StudyError
from fourfold.knowledge.consequences import atomic_consequences
from fourfold.knowledge.items import write_out
from fourfold.knowledge.tables import crosstab, trend
from fourfold.knowledge.zones import propose_zones, zone_texts
from fourfold.language.attributes import Attribute
from fourfold.language.formulas import Formula
from fourfold.language.syntax import Cedent, Literal, Rule
from tests.knowledge import naive, random_knowledge
from tests.knowledge.studies import men, mined, resolved

RAISES, LOWERS = "BMI raises Diabetes(yes)", "BMI lowers Diabetes(yes)"


@pytest.mark.parametrize(
    ("relation", "hits", "low", "high"),
    [
        ("raises", [10, 10, 10, 10, 50, 50], "A(0, 1, 2, 3)", "A(4, 5)"),
        ("raises", [10, 10, 30, 31, 50, 50], "A(0, 1)", "A(4, 5)"),
        ("raises", [10, 40, 10, 50, 20, 60], "A(0, 1, 2)", "A(3, 4, 5)"),
        ("lowers", [50, 10, 10, 10, 10, 10], "A(0)", "A(1, 2, 3, 4, 5)"),
        ("lowers", [10, 10, 10, 10, 10, 50], "A(0, 1)", "A(4, 5)"),
        ("raises", [0, 0, 0, 0, 0, 0], "A(0, 1)", "A(4, 5)"),
    ],
)
def test_zones_follow_the_rates_or_else_are_the_outer_thirds(relation, hits, low, high):
    cause, effect = Attribute("A", tuple("012345"), True), Cedent.of(Literal(Attribute("B", ("x", "y")), 2))
    table = np.array([[100 - hit, hit] for hit in hits])
    assert zone_texts(propose_zones(Formula(cause, relation, effect), table)) == {
        "low": [low],
        "high": [high],
    }


def test_the_trend_is_the_correlation_of_positions():
    matrix, _ = resolved(men("BMI raises Diastolic"))
    x, y = matrix.codes("BMI"), matrix.codes("Diastolic")
    known = (x >= 0) & (y >= 0)
    table = crosstab(matrix, matrix.attributes["BMI"], matrix.attributes["Diastolic"])
    assert trend(table) == pytest.approx(np.corrcoef(x[known], y[known])[0, 1] * np.sqrt(known.sum()))


@pytest.mark.parametrize("missing", ["delete", "ignore"])
def test_zones_written_out_give_the_same_rules(missing):
    unused = {"formula": "Absent raises Stroke(yes)", "requires": ["women"]}
    study = men("BMI ↑+ Diabetes(yes)", unused, "Age lowers Stroke", "BMI ↑↑ Diastolic", missing=missing)
    rules, items = mined(study)
    again, saved = mined(rules.study)
    assert again == rules
    assert [item.proposed for item in items + saved] == [True] * 3 + [False] * 3
    assert [item.zones for item in saved] == [item.zones for item in items]
    assert write_out(study, items).knowledge[1] == study.knowledge[1]


def test_an_item_applies_only_with_its_features():
    known = {"formula": RAISES, "requires": ["men only"]}
    assert not resolved(men(known))[1]
    assert resolved(men(known, features=["men only"]))[1]
    assert len(resolved(men(known, LOWERS))[1]) == 1


@pytest.mark.parametrize(
    ("knowledge", "words"),
    [
        ([RAISES, LOWERS], [RAISES, LOWERS]),
        ([RAISES, "BMI raises Diabetes(no)"], [RAISES, "Diabetes(no)"]),
        ([RAISES, "BMI(>=35) lowers Diabetes(yes)"], [RAISES, "BMI(>=35) lowers"]),
        (["Sport(no) raises Stroke", "Sport(yes) raises Stroke"], ["Sport(no)", "Sport(yes)"]),
        (["BMI raises Diastolic", "BMI ↑↓ Diastolic"], ["BMI raises Diastolic", "BMI ↑↓ Diastolic"]),
        ([RAISES, "Diabetes independent of BMI"], [RAISES, "independent"]),
        (["Marital affects Stroke", "Marital independent of Stroke"], ["affects", "independent"]),
        ([{"formula": RAISES, "high": "BMI(>=28)", "consequences": "BMI(>=35) => Diabetes(no)"}], ["itself"]),
        ([{"formula": RAISES, "low": "BMI(<30)", "high": "BMI(>=28)"}], ["BMI(<30)", "BMI(>=28)", "overlap"]),
        ([{"formula": RAISES, "low": "BMI(>=30)", "high": "BMI(<25)"}], ["Swap"]),
        ([{"formula": RAISES, "high": "Age(>=60)"}], [RAISES, "Age(>=60)"]),
        ([{"formula": RAISES, "high": "BMI(>=30) & Age(>=60)"}], ["a literal or a list"]),
        ([{"formula": RAISES, "high": "BMI(>=29)"}], [RAISES, "28", "30"]),
        ([{"formula": "BMI raises Diastolic", "high": "BMI(>=30)"}], ["Name zones for both"]),
        ([{"formula": "BMI affects Stroke", "high": "BMI(>=30)"}], ["has zones"]),
        ([{"formula": RAISES, "consequences": "Age(>=60) => Diabetes(yes)"}], ["item of its own"]),
        (["BMI(<22) & BMI(>=30) raises Stroke"], ["always true or always false"]),
        (["Sport(yes, no) raises Stroke"], ["always true or always false"]),
    ],
)
def test_mistakes_are_named(knowledge, words):
    with pytest.raises(FourfoldError) as caught:
        resolved(men(*knowledge))
    assert all(word in str(caught.value) for word in words), caught.value


@pytest.mark.parametrize(
    "knowledge",
    [
        [{"formula": RAISES, "high": "BMI(>=30)"}, {"formula": LOWERS, "low": "BMI(<22)"}],
        [RAISES, "BMI affects Diabetes", "BMI determines Diabetes", "BMI lowers Stroke", RAISES],
        [
            {
                "formula": "BMI raises Diastolic",
                "low": ["BMI(<25)", "Diastolic(<70)"],
                "medium": ["BMI(25..<30)", "Diastolic(70..<90)"],
                "high": ["BMI(>=30)", "Diastolic(>=90)"],
                "consequences": ["BMI(<28) => Diastolic(80..<90)", "BMI(<30) => Diastolic(>=70)"],
            }
        ],
    ],
)
def test_compatible_items_are_accepted(knowledge):
    assert len(resolved(men(*knowledge))[1]) == len(knowledge)


def test_listed_consequences_are_those_of_the_definition():
    for seed in range(40):
        rules, (item, *_) = random_knowledge.example(seed, count=0)
        twin = naive.Filter(rules.study, rules.matrix)
        listed = atomic_consequences(item, rules.study, rules.matrix)
        directions = [False, True] if "OA" in twin.classes else ["BA" in twin.classes]
        assert set(listed) == {Rule(*pair) for below in directions for pair in twin.pairs(0, below)}
        for rule, counts, holds in zip(listed, listed.counts, listed["holds"], strict=True):
            has_form = (rule.antecedent, rule.succedent) in twin.pairs(0, twin.is_below(counts))
            quantifiers = rules.study.quantifier, item.written.quantifier
            assert holds == (has_form and all(twin.is_true(rule, each) for each in quantifiers))


def test_too_many_consequences_are_refused():
    study = men("BMI affects Diabetes", attributes={"BMI": {"cuts": list(range(18, 48))}})
    matrix, (item,) = resolved(study)
    with pytest.raises(StudyError, match="too many to list"):
        atomic_consequences(item, study, matrix)
