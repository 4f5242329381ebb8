"""Models on a sample, against the same models on all rows."""

import numpy as np
import polars as pl
import pytest

import fourfold as ff
from benchmarks import findings as worlds
from fourfold.findings import sampling


def registry(log_odds, seed=0):
    made = worlds.World(np.random.default_rng(seed), 150_000, null=False, log_odds=log_odds)
    age = made.number("Age", gaps=0.05)
    made.know("Age", 0.9 * age)
    made.add("Tenure", (age + made.noise(0.5)).round(2))
    made.plant("Male", 0.6 * made.flag("Male", 0.5))
    pocket = (made.category("Team", "abc") == "a") & (made.category("Shift", "abc") == "b")
    made.plant("Team Shift", -1.3 * np.sign(log_odds) * pocket)
    return made.table().drop("Reading1", "Reading2"), made.known


def odds(part, whole):
    return part / (whole - part)


@pytest.mark.parametrize(
    ("log_odds", "kind"), [(-5.7, "case-control"), (5.7, "case-control"), (-1, "random")]
)
def test_a_sample_gives_the_findings_and_counts_of_the_whole_table(monkeypatch, log_odds, kind):
    table, known = registry(log_odds)
    study = ff.discover(table.head(20_000), worlds.TARGET, known).study.replace(quantifier={"base": 30})
    whole = ff.run(study, table)
    monkeypatch.setattr(sampling, "MOST_ROWS", 10_000)
    sampled = ff.run(study, table)
    assert f"{kind} sample of 10,000 of the 150,000 rows" in sampled.summary.finding_notes[0]
    assert sampled.summary.finding_notes[1:] == whole.summary.finding_notes

    findings = {finding.group: finding for finding in sampled.findings}
    assert set(findings) == {"Male(yes)", "Team(a) & Shift(b)"}
    for exact in whole.findings:
        finding = findings[exact.group]
        assert finding.odds_ratio == pytest.approx(exact.odds_ratio, rel=0.15)
        for mine, theirs in zip([finding, *finding.levels], [exact, *exact.levels], strict=True):
            assert (mine.rows, mine.observed) == (theirs.rows, theirs.observed)
            assert odds(mine.expected, mine.rows) == pytest.approx(
                odds(theirs.expected, theirs.rows), rel=0.15
            )

    proxy, exact = (next(h for h in each.hypotheses if h.cause == "Tenure") for each in (sampled, whole))
    assert proxy.accounted_for_by == ["Age"]
    for mine, theirs in zip(proxy.profile.steps, exact.profile.steps, strict=True):
        assert (mine.rows, mine.hits) == (theirs.rows, theirs.hits)
        assert odds(mine.expected, mine.rows) == pytest.approx(odds(theirs.expected, theirs.rows), rel=0.3)

    expected_odds = odds(pl.col("expected"), pl.col("a") + pl.col("b"))
    mine, theirs = (each.rules.to_polars().select(expected_odds).to_series() for each in (sampled, whole))
    assert (mine / theirs).log().abs().median() < 0.1


def test_a_rare_outcome_is_validated_on_all_its_rows(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 10_000)
    (table, known), (later, _) = registry(-5.7), registry(-5.7, seed=1)
    validation = ff.validate(ff.discover(table, worlds.TARGET, known), later).summary
    assert [outcome.verdict for outcome in validation.findings] == ["held", "held"]
    pocket = next(outcome for outcome in validation.findings if outcome.finding.kind == "rule")
    rows = later.filter(pl.col("Age").is_not_null(), Team="a", Shift="b")
    assert (pocket.rows, pocket.observed) == (len(rows), (rows["Event"] == "yes").sum())
    assert "case-control" in validation.notes[-1]
