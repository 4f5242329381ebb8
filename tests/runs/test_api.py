from pathlib import Path

import polars as pl
import pytest

import fourfold as ff


def test_every_public_name_exists_and_is_documented():
    assert {name for names in ff._HOMES.values() for name in names} < set(ff.__all__)
    assert all(getattr(ff, name).__doc__ for name in ff.__all__)
    with pytest.raises(AttributeError):
        ff.absent  # noqa: B018


def test_a_frame_replaces_only_the_path(clinic):
    study = ff.Study.load("study.toml").replace(data={"path": "clinic.csv", "where": "Age >= 40"})
    rules = ff.mine(study, clinic)
    assert rules == ff.mine(study) == ff.mine("study.toml", clinic.filter(pl.col("Age") >= 40))
    assert rules.study.data == ff.Data(where="Age >= 40")


def test_reading_options_add_to_the_study(clinic):
    study = ff.Study.load("study.toml").replace(data={"path": "clinic.csv", "na": "north"})
    rules = ff.mine(study, na="south", order={"Diabetes": ["yes", "no"]})
    assert rules.attributes["Region"].categories == ("=east",)
    assert rules.attributes["Diabetes"].categories == ("yes", "no")
    with pytest.raises(ff.StudyError, match="Did you mean 'separator'"):
        ff.mine(study, seperator=";")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda table: ff.run(table), "`study` takes a Study"),
        (lambda table: ff.run("study.toml", known=[3]), "`known` takes a text"),
        (lambda table: ff.discover(table, ["Stroke"]), "`target` takes a text"),
        (lambda table: ff.discover(table, "Stroke", order=["Smoking=a,b"]), "`order` takes a dict"),
        (lambda table: ff.describe(table, order={"Smoking": "a,b"}), "order of Smoking.*Expected a list"),
        (lambda table: ff.describe(table)["Strok"], "Did you mean 'Stroke'"),
        (lambda table: ff.filter_rules(["BMI(>=30) => Stroke"]), "from `count`"),
        (lambda table: ff.export(table, "rules.csv"), "`rules` takes Rules"),
        (lambda table: ff.validate(table, table), "`result` takes a Result"),
    ],
)
def test_a_wrong_argument_is_named(clinic, call, message):
    with pytest.raises(ff.StudyError, match=message):
        call(clinic)


def test_the_steps_alone_agree_with_the_whole_run(clinic):
    result = ff.run("study.toml", known="Smoking raises Stroke(yes)")
    mined = ff.mine("study.toml")
    filtered = ff.filter_rules(mined, known="Smoking raises Stroke(yes)")
    assert filtered.select("rule", "status", "item").equals(result.rules.select("rule", "status", "item"))
    assert filtered["item"].drop_nulls().n_unique() == 2
    assert "Smoking raises Stroke(yes)" in [hypothesis.formula for hypothesis in ff.synthesise(mined)]


def test_prime_comes_before_top(clinic):
    study = ff.Study.load("study.toml")
    expected = ff.mine(study).prime().best(5, "confidence")
    rules = ff.mine(study.replace(prime=True, top={"k": 5, "by": "confidence"}))
    assert rules["rule"].equals(expected["rule"])
    assert not rules["rule"].equals(ff.mine(study).best(5, "confidence")["rule"])


def test_rules_given_as_text_are_counted_and_filtered(clinic):
    texts = "# From elsewhere\nBMI(>=30) => Diabetes\n\nAge(>60) & Region(north) => Stroke(yes)"
    rules = ff.filter_rules(ff.count("study.toml", texts))
    assert rules["a"].to_list() == [
        clinic.filter(pl.col("BMI") >= 30, Diabetes="yes").height,
        clinic.filter(pl.col("Age") > 60, Region="north", Stroke="yes").height,
    ]
    assert rules.select("holds", "status").rows() == [(True, "atomic"), (False, "unexplained")]
    with pytest.raises(ff.TextError, match=r"Rule 2: .*edges are 22, 26, 30"):
        ff.count("study.toml", ["BMI(>=30) => Diabetes", "BMI(>=31) => Diabetes"])


def test_consequences_use_the_zones_of_the_study(clinic):
    item = ff.Knowledge(formula="BMI ↑+ Diabetes", high="BMI(>=26)")
    listed = ff.consequences(
        ff.Study.load("study.toml").replace(knowledge=[item]), "BMI raises Diabetes(yes)"
    )
    assert set(listed["antecedent"]) == {"BMI(26..<30)", "BMI(>=30)", "BMI(>=26)"}


def test_why_finds_a_rule_in_any_order_or_counts_it(clinic):
    result = ff.run("study.toml")
    result.save("run")
    for source in (result, "run"):
        found = ff.why(source, "Region(north) & BMI(>=30) => Diabetes")
        assert found.status == "agreed"
        assert "p_adjusted" in found.rules.columns
        assert ff.why(source, "BMI(<22) => Diabetes").reasons[0].startswith("It is false")
        assert "does not search it" in repr(ff.why(source, "Age(>=50) => Diabetes"))


def test_why_asks_for_data_only_if_it_needs_them(clinic):
    ff.run("study.toml", clinic).save("run")
    assert ff.why("run", "BMI(>=30) => Diabetes").status == "atomic"
    with pytest.raises(ff.StudyError, match="give the data"):
        ff.why("run", "BMI(<22) => Diabetes")
    assert ff.why("run", "BMI(<22) => Diabetes", clinic).status == "unexplained"


@pytest.mark.parametrize("has_data", [True, False])
def test_follows(clinic, has_data):
    if not has_data:
        Path("clinic.csv").unlink()
    assert ff.follows("study.toml", "Smoking(daily) => BMI(>=30)", "Smoking(daily) => BMI(>=26)")
    assert not ff.follows("study.toml", "Smoking(daily) => BMI(>=26)", "Smoking(daily) => BMI(>=30)")


def test_follows_without_data_allows_for_gaps_and_names_what_it_lacks(clinic):
    study = ff.Study.load("study.toml").replace(data={})
    rules = "Smoking(daily) => ~BMI(<30)", "Smoking(daily) => BMI(>=30)"
    assert ff.follows(study, *rules)
    assert not ff.follows(study.replace(missing="ignore"), *rules)
    with pytest.raises(ff.StudyError, match="categories of Stroke are not known"):
        ff.follows(study, "Smoking(daily) => Stroke(yes)", "Smoking(daily) => BMI(>=30)")


def test_describe(clinic):
    description = ff.describe(clinic, order={"Smoking": ["never", "former", "daily"]})
    assert description["Smoking"].categories == ["never", "former", "daily"]
    assert "Region" in repr(description)


def test_a_result_shows_itself(clinic):
    result = ff.discover(clinic, "Stroke(yes)")
    assert [finding.attributes for finding in result.findings] == [["Smoking"]]
    assert "Smoking" in repr(result)
    assert "Smoking" in result._repr_html_()
    assert ff.validate(result, clinic).findings[0].verdict == "held"


def test_na_holds_in_one_column_or_in_any_letter_case():
    table = pl.DataFrame({"x": [0, 1, 2], "y": [0, 1, 1], "z": ["Unknown", "unknown", "<=5"]})
    described = ff.describe(table, na=["x=0", "UNKNOWN", "<=9"])
    assert [column.gaps for column in described.columns] == [1, 0, 2]


def test_a_where_that_changes_nothing_is_pointed_out(clinic):
    assert "leaves out no row" in ff.describe(clinic, where="Region != 'North'").notes[0]
    assert not ff.describe(clinic, where="Region != 'north'").notes


def test_covered_rows_line_up_with_the_table_under_where(clinic):
    covered = ff.mine("study.toml", clinic, where="Age >= 50").covers("Smoking(daily) => Stroke")
    assert covered.tolist() == ((clinic["Age"] >= 50) & (clinic["Smoking"] == "daily")).to_list()


def test_findings_print_and_make_a_table(clinic):
    findings = ff.discover(clinic, "Stroke").findings
    assert repr(findings).startswith(f"1. {findings[0].text}")
    table = findings.to_pandas()
    assert (table["lower"][0], table["upper"][0]) == findings[0].interval
