from collections import Counter
from dataclasses import replace

import polars as pl
import pytest

from fourfold.knowledge.filtering import filter_rules, unexplained
from fourfold.knowledge.models import ItemSummary
from fourfold.knowledge.sensitivity import threshold_settings, zone_settings
from fourfold.knowledge.summary import summarise
from fourfold.rules.work import Work
from fourfold.study.model import Quantifier
from tests.knowledge import random_knowledge
from tests.knowledge.studies import YES, men, mined, table
from tests.miner.random_studies import THRESHOLDS

KNOWN = {"formula": "BMI raises Diabetes(yes)", "low": "BMI(<25)", "high": "BMI(>=28)"}
EITHER = [{"length": 2, "join": "or", "literals": {"Diabetes": YES, "Stroke": YES}}]


def summary_of(*knowledge, **changes):
    return summarise(*mined(men(*knowledge, **changes)))[0]


def test_the_counts_are_those_of_the_filtered_rules():
    rules, items = mined(men(KNOWN, succedent=EITHER, quantifier={"base": 20, "confidence": 0.25}))
    (summary,) = summarise(rules, items)
    left = rules.filter(status="unexplained")
    counts = {"atomic": summary.atomic, "agreed": summary.agreed, "logical": summary.logical}
    assert Counter(rules["status"]) == counts | {"unexplained": summary.outside}
    assert summary.left_by_succedent == Counter(left["succedent"])
    assert summary.left_by_attribute == Counter(
        name for rule in left.mentioning("Diabetes") for name in rule.antecedent.attributes
    )
    assert summary.linking == len(rules.mentioning("BMI", "Diabetes"))
    assert ItemSummary.model_validate_json(summary.model_dump_json()) == summary


def test_a_rule_counts_for_every_item_that_it_follows_from():
    alone = summary_of("Age raises Diabetes")
    rules, items = mined(men(KNOWN, "Age raises Diabetes"))
    assert summarise(rules, items)[1].consequences == alone.consequences
    assert len(rules.filter(item=items[1].name)) < alone.consequences


def test_the_profile_counts_rows_where_both_are_known():
    steps = summary_of(KNOWN).profile.steps
    heaviest = table().filter(pl.col("BMI") >= 35)["Diabetes"].drop_nulls()
    assert (steps[-1].rows, steps[-1].hits) == (len(heaviest), (heaviest == "yes").sum())
    assert [step.zone for step in steps] == ["low", "low", None, "high", "high", "high"]


ONLY_DIABETES = {"succedent": [{"literals": {"Diabetes": YES}}]}
ONLY_BMI = {"antecedent": [{"literals": {"BMI": {"right_cut": 3}}}]}


@pytest.mark.parametrize(
    ("known", "changes", "conclusion", "borne_out"),
    [
        (KNOWN, {}, "some left", True),
        (KNOWN, ONLY_BMI | ONLY_DIABETES, "nothing new", True),
        ("BMI lowers Diabetes(yes)", ONLY_BMI, "suspicious", False),
        (KNOWN, ONLY_BMI | ONLY_DIABETES | {"top": {"k": 2}}, "undecided", True),
        (KNOWN, ONLY_BMI | ONLY_DIABETES | {"top": {"k": 20}}, "nothing new", True),
        (KNOWN, {"quantifier": {"confidence": 0.99, "base": 50}}, "undecided", True),
        ("Diastolic raises Hypertension", {}, "not searched", True),
        ("Diastolic determines Hypertension", {}, "not searched", False),
        ("BMI independent of Diabetes", {}, "no consequences", False),
        ("Age affects Diabetes", {}, "some left", True),
        (KNOWN | {"requires": ["women"]}, {}, "not applied", None),
    ],
)
def test_conclusions(known, changes, conclusion, borne_out):
    summary = summary_of(known, **changes)
    assert (summary.conclusion, summary.borne_out) == (conclusion, borne_out)


def test_a_stopped_search_concludes_nothing():
    rules, items = mined(men(KNOWN, **ONLY_BMI, **ONLY_DIABETES))
    (summary,) = summarise(replace(rules, work=Work(stopped_by="max_seconds")), items)
    assert {summary.conclusion, *(variant.conclusion for variant in summary.sensitivity)} == {"undecided"}


def test_rows_that_break_a_function_are_counted():
    known = table().drop_nulls(["Diastolic", "Hypertension"])
    broken = known.filter(pl.col("Diastolic") < 90, Hypertension="yes").height
    evidence = summary_of("Diastolic determines Hypertension").evidence
    assert f"{broken} of {known.height:,} rows" in evidence
    middling = known.filter(pl.col("Diastolic").is_between(70, 80, closed="left"), Hypertension="yes")
    assert f"{middling.height} have Diastolic(70..<80) with Hypertension(yes)" in evidence


def test_contradictions_come_with_their_comparison():
    summary = summary_of("BMI lowers Diabetes(yes)")
    strongest = summary.strongest_contradictions
    assert summary.contradictions >= len(strongest) > 0
    assert [each.p_value for each in strongest] == sorted(each.p_value for each in strongest)
    assert all(each.hits / each.rows > each.other_hits / each.other_rows for each in strongest)


def test_each_variant_is_what_a_new_run_gives():
    quantifier = {"base": 20, "confidence": 0.22}
    variants = summary_of(KNOWN, succedent=EITHER, quantifier=quantifier).sensitivity
    assert len({variant.consequences for variant in variants}) > 4
    for variant in variants:
        if variant.setting == "confidence":
            known, changed = KNOWN, quantifier | {"confidence": float(variant.value)}
        else:
            known, changed = KNOWN | {variant.setting.split()[0]: variant.value}, quantifier
            known |= {"BMI(>=22)": {"low": "BMI(<22)"}, "BMI(<30)": {"high": "BMI(>=30)"}}.get(
                variant.value, {}
            )
        again = summary_of(known, succedent=EITHER, quantifier=changed)
        assert (again.rules, again.consequences) == (variant.rules, variant.consequences), variant


def test_moving_a_zone_counts_like_filtering_again():
    changed = 0
    for seed in range(25):
        rules, (item, *_) = random_knowledge.example(seed, count=40)
        (summary, *_) = summarise(rules, [item])
        for setting, variant in zip(zone_settings(item), summary.sensitivity, strict=False):
            assert variant.consequences == sum(~unexplained(filter_rules(rules, [setting.item]))), seed
            changed += variant.consequences != summary.consequences
    assert changed > 10


@pytest.mark.parametrize("key", [key for key in THRESHOLDS if key != "ceiling"])
def test_every_threshold_is_tightened(key):
    rules, (item,) = mined(men(KNOWN, quantifier={key: THRESHOLDS[key][0]}, antecedent_length=2))
    current, *stricter = threshold_settings(item, rules.study.quantifier)
    assert current.name == key
    sizes = [len(rules)]
    for setting in stricter:
        Quantifier(**setting.stricter.model_dump())
        sizes.append(len(mined(rules.study.replace(quantifier=setting.stricter))[0]))
    assert sizes == sorted(sizes, reverse=True)
