from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import fourfold as ff
from fourfold.matrix.building import build_matrix
from fourfold.matrix.reading import open_table
from fourfold.rules.relevant import relevant_rules
from fourfold.runs.proposal import propose

ROWS = 1500


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    weight = rng.normal(80, 15, ROWS).round(1)
    return pl.DataFrame(
        {
            "Row": range(ROWS),
            "PatientId": rng.integers(10**6, size=ROWS),
            "Remark": [f"seen on day {i}" for i in range(ROWS)],
            "Clinic": ["main"] * ROWS,
            "Weight": weight,
            "Wage": np.exp(rng.normal(10, 1, ROWS)).round(),
            "Joined": [date(2015, 1, 1) + timedelta(int(day)) for day in rng.integers(3000, size=ROWS)],
            "Diet": rng.choice(["poor", "fair", "good"], ROWS),
            "Grade": rng.integers(0, 5, ROWS),
            "Blood pressure (top)": (60 + 0.8 * weight + rng.normal(0, 15, ROWS)).round(),
            "Ill": np.where(rng.logistic(size=ROWS) < (weight - 95) / 12, "yes", "no"),
        }
    )


def succedents(result):
    return set(result.rules["succedent"])


def test_identifiers_constants_and_free_text_are_set_aside(table):
    study, notes = propose(open_table(table), "Ill", [], ["Joined"], {})
    assert [note.split()[0] for note in notes] == ["Row", "PatientId", "Remark", "Clinic"]
    assert list(study.antecedent[0].literals) == ["Weight", "Wage", "Diet", "Grade", "Blood pressure (top)"]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("Ill", {"Ill(yes)"}),
        ("~Ill(yes)", {"Ill(no)"}),
        ("Weight(>=91.5)", {"Weight(>=91.5)"}),
        ("Weight(>91.5)", {"Weight(>91.5)"}),
        ("Weight(70..<90)", {"Weight(70..<90)"}),
        ("Grade(>=3)", {"Grade(>=3)"}),
        ("Joined(>=2021-03-01)", {"Joined(>=2021-03-01)"}),
        ("Diet", {"Diet(poor)", "Diet(fair)", "Diet(good)"}),
        ("Ill | Diet(poor)", {"Ill(yes) | Diet(poor)"}),
        ("Ill & Diet(poor, fair)", {"Ill(yes) & Diet(fair, poor)"}),
    ],
)
def test_every_kind_of_target(table, target, expected):
    assert succedents(ff.discover(table, target)) == expected


def test_a_bare_number_is_cut_and_needs_no_quotes(table):
    result = ff.discover(table, "Blood pressure (top)")
    assert len(succedents(result)) == 2
    assert [finding.attributes for finding in result.findings] == [["Weight"]]


def test_ranges_in_the_knowledge_become_cuts(table):
    known = ["Weight(>=88.5) raises Ill", "Diet lowers Ill"]
    study, _ = propose(
        open_table(table), "Ill", known, [], {"Diet": ff.Definition(order=["poor", "fair", "good"])}
    )
    assert 88.5 in study.attributes["Weight"].cuts
    assert study.antecedent[0].literals["Diet"].cut


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "Clinic"}, "only one value"),
        ({"target": "Weight(>=500)"}, "No row has"),
        ({"target": "Wieght(>=90)"}, "Did you mean 'Weight'"),
        ({"target": "Ill(yess)"}, "Did you mean 'yes'"),
        ({"target": "Remark"}, "Name the ones you want"),
        ({"target": "Ill", "exclude": ["Diat"]}, "Did you mean 'Diet'"),
        ({"target": "Ill", "exclude": ["Ill"]}, "also excluded"),
        ({"target": "Ill", "known": ["Height raises Ill"]}, "'Height'"),
        ({"target": "Joined(>=5)"}, "must end at dates"),
    ],
)
def test_mistakes_are_named(table, arguments, message):
    with pytest.raises(ff.FourfoldError, match=message):
        ff.discover(table, **arguments)


def test_a_wide_table_gets_shorter_pockets():
    wide = pl.DataFrame(np.random.default_rng(0).normal(size=(1000, 120)))
    study, notes = propose(open_table(wide), "column_0(>=1)", [], [], {})
    assert relevant_rules(study, build_matrix(study, wide).attributes).total() < 2_000_000
    assert "at most 2" in notes[0]


def test_the_saved_study_gives_the_same_result(table, tmp_path):
    table.write_csv(tmp_path / "table.csv")
    first = ff.discover(tmp_path / "table.csv", "Ill", known="Wage lowers Ill")
    first.study.save(tmp_path / "study.toml")
    again = ff.run(tmp_path / "study.toml")
    assert first.findings
    assert (again.rules, again.findings, again.hypotheses) == (first.rules, first.findings, first.hypotheses)


def test_an_ambiguous_column_stops_the_run_until_it_is_settled(clinic):
    clinic = clinic.with_columns(BMI=clinic["BMI"].cast(pl.String).scatter(7, "refused"))
    with pytest.raises(ff.DataError, match=r"(?s)'refused' in row 8.*`exclude`"):
        ff.discover(clinic, "Diabetes")
    assert ff.discover(clinic, "Diabetes", na="refused").findings[0].attributes == ["BMI"]


def test_the_side_that_a_bare_target_takes_is_said(clinic):
    clinic = clinic.with_columns(pl.col("Stroke").replace({"yes": "present", "no": "absent"}))
    assert "The target is Stroke(present)." in ff.discover(clinic, "Stroke").summary.notes[0]
