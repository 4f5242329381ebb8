import json

import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest

import fourfold as ff
from fourfold import formats
from fourfold.knowledge.models import Profile, Step
from fourfold.report import pictures
from fourfold.report.explorer import most_important
from fourfold.report.notebook import render_notebook
from fourfold.report.page import render_report
from fourfold.report.relations import relation_matrix
from fourfold.report.summary import Summary
from fourfold.report.thresholds import describe_thresholds
from tests.report import studies


def test_summary_json_keeps_the_contract_and_loads_back(result):
    text = result.summary.model_dump_json()
    written = json.loads(text, parse_constant=pytest.fail)
    assert (written["format"], written["rules"], written["complete"]) == (1, len(result.rules), True)
    assert written["relevant"] >= written["work"]["verified"] > 0
    assert written["items"][0]["agreed"] == written["statuses"]["agreed"] > 0
    assert sum(written["statuses"].values()) == written["rules"]
    assert {(each["kind"], *sorted(each["attributes"])) for each in written["findings"]} == {
        ("influence", "Smoker"),
        ("rule", "Region", "Shift"),
    }
    assert "Tenure" in {each["cause"] for each in written["hypotheses"]}
    assert Summary.model_validate_json(text) == result.summary


def test_support_is_echoed_as_rows():
    assert describe_thresholds(ff.Quantifier(support=0.28, confidence=0.8), 25) == [
        "at least 7 rows (support 28%)",
        "confidence at least 80%",
    ]


@pytest.mark.parametrize("key", sorted(set(ff.Quantifier.model_fields) - {"base", "support"}))
def test_every_threshold_has_words(key):
    value = {"p": 0.25, "alpha": 0.05} if "critical" in key else {"ceiling": 25, "lift": 1.25}.get(key, 0.25)
    _, phrase = describe_thresholds(ff.Quantifier(**{key: value}), 100)
    assert "25" in phrase


def test_no_rules_comes_with_a_hint(no_rules, result):
    assert result.summary.hint is None
    assert "lower confidence from 0.99, or lower support, which asks for 200 of" in no_rules.summary.hint
    ill = (studies.table()["Ill"] == "yes").sum()
    hint = ff.run(studies.plain(quantifier={"base": ill + 1, "lift": 1.2}), data=studies.table()).summary.hint
    assert hint.startswith(f"No succedent holds in more than {ill:,} rows, so lower base")


def test_the_best_k_are_not_called_all_true_rules():
    summary = ff.run(studies.plain(top={"k": 7}), data=studies.table()).summary
    assert "7 true rules are kept: the best 7 rules by lift" in render_notebook(summary)


def test_a_capped_page_keeps_the_best_of_every_finding_and_status(result):
    kept = result.rules.take(most_important(result.rules, 60)).to_polars("rule")
    assert kept["rule"].n_unique() == 60
    assert kept["p_adjusted"].is_sorted()

    def best(table):
        return set(table.group_by("finding", "status").agg(pl.col("p_adjusted").min()).iter_rows())

    assert best(kept) == best(result.rules.to_polars())


def test_adjusting_flattens_a_proxy_and_spares_a_cause(result):
    def spreads(cause):
        hypothesis = next(each for each in result.hypotheses if each.cause == cause)
        charts = pictures.raw_and_adjusted(hypothesis.profile, result.summary)
        return [np.ptp([point["rate"] for point in chart["points"]]) for chart in charts]

    raw, adjusted = spreads("Tenure")
    assert adjusted < raw / 4
    raw, adjusted = spreads("Smoker")
    assert adjusted > raw * 3 / 4


@pytest.mark.parametrize(("hits", "rows"), [(0, 5), (32, 102), (7, 7)])
def test_intervals_are_wilsons(result, hits, rows):
    profile = Profile(cause="Age", effect="", steps=[Step(category="x", rows=rows, hits=hits)])
    (point,) = pictures.raw(profile, result.summary)["points"]
    expected = binomtest(hits, rows).proportion_ci(method="wilson")
    assert (point["low"], point["high"]) == pytest.approx(tuple(expected), abs=1e-4)


def test_the_matrix_tells_known_from_contradicted_and_new(result):
    kinds = {cause: link.kind for (cause, _), link in relation_matrix(result.summary).links.items()}
    assert kinds == {"Age": "known", "Smoker": "new", "Region": "new", "Shift": "new", "Tenure": "proposed"}
    wrong = ff.run(studies.plain(knowledge=["Smoker(yes) lowers Ill(yes)"]), data=studies.table())
    assert relation_matrix(wrong.summary).link("Smoker", "Ill").kind == "contradicted"
    assert "Strongest" in render_report(wrong.summary, wrong.rules)


def test_the_page_names_the_file_but_holds_neither_its_folder_nor_its_rows(tmp_path):
    path = tmp_path / "private" / "patients.csv"
    path.parent.mkdir()
    studies.table(500).with_columns(Name=pl.format("patient-{}", pl.int_range(500))).write_csv(path)
    result = ff.run(studies.plain(), data=path)
    page = render_report(result.summary, result.rules)
    assert "patients.csv" in page
    assert str(tmp_path.name) not in page
    assert "patient-1" not in page


def test_the_notebook_view_escapes_text(awkward, incomplete):
    view = render_notebook(awkward.summary)
    assert view.count("<li>") == len(awkward.findings) > 0
    assert "&lt;img" in view
    assert "<img" not in view
    assert "Incomplete" in render_notebook(incomplete.summary)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (formats.share(1, 100_000), "0.0010%"),
        (formats.share(997, 10_000), "10%"),
        (formats.share(999, 1000), "99.90%"),
        (formats.share(5, 5), "100%"),
        (formats.roughly(296_490), "296,490"),
        (formats.roughly(4_312_000_000), "4.3 billion"),
        (formats.roughly(31 * 10**400), "3.1e401"),
        (formats.listed(["a", "b", "c"]), "a, b and c"),
        (formats.tally("xyz", [1, 2000, 3], most=2), "x (1), y (2,000) and 1 more"),
    ],
)
def test_formats(written, expected):
    assert written == expected


def test_no_row_shows_through_names_or_remarks():
    table = (
        studies.table(600)
        .with_row_index()
        .with_columns(
            Name=pl.format("person {}", "index"),
            Remark=pl.when(pl.col("index") % 8 == 0)
            .then(pl.format("person {} is ill", "index"))
            .otherwise(pl.lit("-")),
            Text=pl.format("{} {}", pl.Series(["person", "Person"] * 300), pl.col("index") // 2),
        )
    )
    result = ff.discover(table, "Ill", known=["Name affects Ill", "Name determines Smoker"])
    assert "erson " not in result.summary.model_dump_json()
    (remark,) = (column for column in result.summary.columns if column.name == "Remark")
    assert (remark.categories, remark.frequencies) == (["-", "(75 rare values)"], [525, 75])
