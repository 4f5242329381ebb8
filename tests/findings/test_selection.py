import numpy as np
import polars as pl
import pytest
from scipy import stats

import fourfold as ff
from benchmarks import findings as worlds
from fourfold.findings.questions import Evidence, Question
from fourfold.knowledge.items import resolve
from fourfold.rules.relevant import relevant_rules
from tests.findings import naive

ONE = {"subset": 1}
EVENT = {"literals": {"Event": {"categories": ["yes"]}}}


def world(rows=4000, seed=0):
    return worlds.World(np.random.default_rng(seed), rows, null=False)


def study(*names, **keys):
    antecedent = {"length": 2, "literals": dict.fromkeys(names, ONE)}
    return ff.Study(**{"antecedent": antecedent, "succedent": EVENT, "quantifier": {"base": 10}, **keys})


def reported(result):
    return [set(finding.attributes) for finding in result.findings]


def verdicts(result):
    return {hypothesis.cause: hypothesis for hypothesis in result.hypotheses}


@pytest.fixture(scope="module")
def town():
    made = world(6000)
    age = made.number("Age", gaps=0.05)
    made.know("Age", 0.9 * age)
    made.add("Tenure", (age + made.noise(0.5)).round(2))
    made.plant("Salt", 0.5 * made.number("Salt"))
    made.plant(
        "Team Shift", 1.6 * ((made.category("Team", "abc") == "a") & (made.category("Shift", "abc") == "b"))
    )
    table = made.table()
    table = table.with_columns(Billed=pl.col("Event").replace({"yes": "full", "no": "none"}))
    return table, ff.discover(table, worlds.TARGET, made.known)


@pytest.mark.parametrize("name", worlds.SCENARIOS)
def test_planted_effects_are_found_and_nothing_else(name):
    planted, found, others = worlds.trial(worlds.SCENARIOS[name], seed=0, rows=10_000, null=False)
    assert (found, others) == (planted, 0)
    assert worlds.trial(worlds.SCENARIOS[name], seed=0, rows=10_000, null=True) == (0, 0, 0)


def test_a_findings_counts_are_those_of_the_table(town):
    table, result = town
    assert sorted(map(sorted, reported(result))) == [["Salt"], ["Shift", "Team"]]
    pocket = next(finding for finding in result.findings if finding.kind == "rule")
    rows = table.filter(pl.col("Age").is_not_null(), Team="a", Shift="b")
    assert (pocket.rows, pocket.observed) == (len(rows), (rows["Event"] == "yes").sum())
    assert pocket.interval[0] < np.exp(1.6) < pocket.interval[1]
    assert pocket.text.startswith(f"Among {len(rows):,} rows with Team(a) & Shift(b), {pocket.observed} (")
    assert f"left out of the tests ({table['Age'].null_count()})" in result.summary.finding_notes[0]


def test_proxies_and_restatements_are_told_apart(town):
    judged = verdicts(town[1])
    assert judged["Salt"].verdict == "new"
    assert judged["Tenure"].verdict_text == "Tenure: accounted for by Age"
    assert judged["Billed"].verdict == "restates"
    assert judged["Team"].accounted_for_by == ["Team(a) & Shift(b)"]
    for step in judged["Tenure"].profile.steps:
        assert step.hits == pytest.approx(step.expected, abs=4 * step.expected**0.5)


def test_rules_are_put_under_what_accounts_for_them(town):
    result = town[1]
    labels = dict(result.rules.select("antecedent", "finding").iter_rows())
    pocket = next(finding for finding in result.findings if finding.kind == "rule")
    assert labels[pocket.group] == labels["Team(a) & Shift(b) & Batch1(p)"] == pocket.label
    assert {label for text, label in labels.items() if text.startswith("Tenure(") and "&" not in text} == {
        "Age raises Event(yes)"
    }
    assert [each.rules for each in result.findings] == [
        len(result.rules.filter(finding=each.label)) for each in result.findings
    ]


def test_rule_columns_agree_with_a_dense_score_test():
    made = world()
    made.know("Age", 0.8 * made.number("Age"))
    made.add("Tenure", made.columns["Age"] + made.noise(0.4))
    made.plant("Tenure", 0.5 * made.columns["Tenure"])
    rules = ff.run(study("Tenure", "Batch1", knowledge=made.known), made.table()).rules
    question = Question(
        Evidence(rules.matrix, rules.matrix, resolve(rules.study, rules.matrix), rules.study.findings),
        rules[0].succedent,
    )
    relevant, compared = relevant_rules(rules.study, rules.attributes), 0
    for i, row in enumerate(rules.to_polars().iter_rows(named=True)):
        expected, deviate = naive.score_test(question.known_fit.design, question.hits, rules.covers(i))
        assert row["expected"] == pytest.approx(expected, rel=0.005)
        assert row["observed_over_expected"] == pytest.approx(row["a"] / row["expected"])
        if row["p_adjusted"] < 1:
            tests = 2 * len(relevant) * relevant[len(rules[i].antecedent)]
            assert stats.norm.isf(row["p_adjusted"] / tests / 2) == pytest.approx(abs(deviate), abs=0.3)
            compared += 1
    assert compared


def test_without_knowledge_observed_over_expected_is_the_lift():
    table = ff.run(study("Batch1", "Reading1"), world().table()).rules.to_polars()
    assert table["observed_over_expected"].to_numpy() == pytest.approx(table["lift"].to_numpy())


def test_only_relevant_rules_can_show_a_pocket_that_the_quantifier_hides():
    made = world(8000)
    old = made.flag("Old", 0.5)
    made.know("Old", 3.0 * old)
    made.plant("Old Job", 1.3 * (~old & (made.category("Job", "abcd") == "a")))
    young = {"literals": {"Old": {"categories": ["no"]}, "Job": ONE}}
    narrow, wide = (
        ff.run(
            study(antecedent=young, quantifier={"lift": 1.2}, findings={"among": among}),
            made.table(),
            made.known,
        )
        for among in ("true", "relevant")
    )
    assert (reported(narrow), reported(wide)) == ([], [{"Old", "Job"}])
    assert "Only true rules" in narrow.summary.finding_notes[0]


@pytest.mark.parametrize("among", ["true", "relevant"])
def test_a_condition_joins_the_pocket_and_lends_no_surprise_of_its_own(among):
    made = world(8000)
    made.know("Age", 0.5 * made.number("Age"))
    male = made.flag("Male", 0.5)
    made.plant("Male", 1.0 * male)
    made.plant("Male Job", 1.5 * (male & (made.category("Job", "abcd") == "a")))
    keys = {"condition": {"literals": {"Male": ONE}}, "knowledge": made.known, "findings": {"among": among}}
    result = ff.run(study("Job", "Batch1", **keys), made.table())
    assert sorted(map(sorted, reported(result))) == [["Job", "Male"], ["Male"]]
    innocent = result.rules.filter(pl.col("antecedent").str.contains(r"^Batch1\(.\)$"))
    assert len(innocent) == 8
    assert innocent["p_adjusted"].min() > 0.05


def test_a_disjunction_can_be_a_finding():
    made = world(8000)
    made.plant("A B", 1.8 * (made.flag("A", 0.25) | made.flag("B", 0.25)))
    either = {"join": "or", "literals": {name: {"categories": ["yes"]} for name in "AB"}}
    result = ff.run(study(antecedent=either), made.table())
    assert [finding.group for finding in result.findings] == ["A(yes) | B(yes)"]


def test_gaps_in_a_compound_succedent_make_no_finding():
    made = world(8000)
    remote = made.flag("Remote", 0.5)
    made.add("Fall", np.where(made.noise() > 0.5, "yes", "no"), gaps=0.7 * remote)
    both = {
        "join": "or",
        "length": [2, 2],
        "literals": {name: {"categories": ["yes"]} for name in ("Event", "Fall")},
    }
    result = ff.run(study("Remote", succedent=both), made.table())
    assert result.rules["lift"].max() > 1.15
    assert not result.findings
    assert result.rules["p_adjusted"].min() > 0.05


def test_ranges_of_one_effect_share_a_finding():
    made = world()
    made.add("Pressure", made.number("Salt") + made.noise(2))
    assert reported(ff.discover(made.table(), "Pressure")) == [{"Salt"}]


def test_separation_gives_a_finite_finding():
    made = world()
    made.plant("Cured", -40 * made.flag("Cured", 0.05) + 0.0)
    made.log_odds -= made.log_odds.max() + 0.5
    (finding,) = ff.discover(made.table(), worlds.TARGET).findings
    assert (finding.group, finding.observed) == ("Cured(yes)", 0)
    assert 0 < finding.interval[0] < finding.interval[1] < 0.2


def test_a_significant_but_slight_effect_is_no_finding():
    made = world(60_000)
    made.plant("Male", 0.13 * made.flag("Male", 0.5))
    table = made.table()
    assert verdicts(ff.run(study("Male"), table))["Male"].verdict == "too small"
    assert reported(ff.run(study("Male", findings={"min_influence": 1}), table)) == [{"Male"}]


def test_no_rules_keep_their_columns():
    result = ff.run(study("Batch1", quantifier={"confidence": 0.99}), world().table())
    assert (len(result.rules), list(result.findings)) == (0, [])
    assert {"expected", "observed_over_expected", "p_adjusted", "finding"} <= set(
        result.rules.to_polars().columns
    )


def test_a_stopped_search_is_owned_up_to():
    made = world()
    made.plant("Male", 1.0 * made.flag("Male", 0.5))
    result = ff.run(
        study("Male", "Batch1", "Batch2", max_rules=5, findings={"among": "relevant"}), made.table()
    )
    assert reported(result) == [{"Male"}]
    assert "stopped" in result.summary.finding_notes[0]


def test_a_pocket_in_the_middle_of_a_scale_is_reported_as_that_band():
    made = world(10_000)
    worlds.bands(made)
    groups = [finding.group for finding in ff.discover(made.table(), worlds.TARGET, made.known).findings]
    assert "Ward(2) & Night(yes)" in groups


def test_the_rare_categories_of_a_known_cause_are_allowed_for():
    made = world(12_000)
    clinic = made.rng.integers(0, 300, made.rows)
    quality = made.noise(0.8)[clinic]
    made.add("Clinic", np.char.add("c", clinic.astype(str)))
    made.know("Clinic", quality, "affects")
    made.add("Wait", quality.round(2))
    assert not ff.run(study("Wait", knowledge=made.known), made.table()).findings


def test_causes_that_add_to_the_risk_make_no_pockets():
    made = worlds.World(np.random.default_rng(0), 60_000, null=True)
    worlds.risks(made)
    result = ff.discover(made.table(), worlds.TARGET, made.known, exclude=["Reading1", "Reading2", "Salt"])
    assert not result.findings
    assert "not exactly multiplicative" in result.summary.finding_notes[0]


def test_only_one_of_two_nearly_equal_scales_is_an_influence():
    made = world(8000)
    rate = made.number("Rate")
    made.plant("Rate", 2.0 * rate)
    made.plant("Index", -1.2 * made.add("Index", (rate + made.noise(0.36)).round(2)))
    assert reported(ff.run(study("Rate", "Index"), made.table())) == [{"Rate"}]


def test_a_flag_cut_from_the_target_restates_it_at_every_cut():
    result = ff.discover(ff.nhanes().select("Systolic", "Hypertension", "Age"), "Systolic")
    assert reported(result) == [{"Age"}]
    assert verdicts(result)["Hypertension"].verdict == "restates"


def test_every_influence_can_be_added_to_the_knowledge():
    table = ff.nhanes().select("Diabetes", "Age", "Lead")
    result = ff.discover(table, "Diabetes", "Age raises Diabetes")
    judged = {hypothesis.formula: hypothesis.verdict for hypothesis in result.hypotheses}
    assert judged["Lead lowers Diabetes(yes)"] == "new"
    assert not ff.run(result.study, table, known=result.findings[0].label).findings


def test_columns_that_nearly_cancel_out_get_no_huge_effects():
    """Three indicators are fixed for each period, so together they could spell out any period's rate."""
    made, random = world(30_000), np.random.default_rng(4)
    period = random.integers(24, size=30_000)
    for name in "ABC":
        made.add(name, random.normal(size=24).cumsum().round(2)[period])
    made.log_odds += random.normal(0, 0.7, 24)[period]
    findings = ff.discover(made.table(), worlds.TARGET).findings
    assert findings
    for finding in findings:
        assert 1 / 20 < finding.odds_ratio < 20
        assert (finding.observed > finding.expected) == (finding.odds_ratio > 1)
