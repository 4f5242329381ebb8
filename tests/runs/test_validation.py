import numpy as np
import polars as pl
import pytest

import fourfold as ff
from benchmarks.findings import TARGET, World


def table(seed, rows=5000, salt=0.6, pocket=1.6, male=0.8):
    world = World(np.random.default_rng(seed), rows, null=False)
    world.know("Age", 0.7 * world.number("Age"))
    world.plant("Salt", salt * world.number("Salt", gaps=0.1))
    world.plant("Male", male * world.flag("Male", 0.5))
    world.plant("Team Shift", pocket * ((world.category("Team", "abc") == "a") & world.flag("Shift", 0.3)))
    return world.table()


@pytest.fixture(scope="module")
def result():
    return ff.discover(table(0), TARGET, f"Age raises {TARGET}")


def verdicts(validated):
    return {each.finding.attributes[0]: each.verdict for each in validated.findings}


def test_the_same_data_bear_everything_out(result):
    validated = ff.validate(result, table(0))
    assert validated.summary.rules_held == len(result.rules)
    assert np.array_equal(validated.rules.counts, result.rules.counts)
    for outcome in validated.findings:
        assert (outcome.rows, outcome.observed) == (outcome.finding.rows, outcome.finding.observed)
        assert outcome.odds_ratio == pytest.approx(outcome.finding.odds_ratio, rel=0.25)


def test_findings_hold_fade_or_turn(result):
    changed = ff.validate(result, table(1, pocket=0, male=-0.8))
    assert verdicts(changed) == {"Salt": "held", "Team": "not confirmed", "Male": "reversed"}


def test_a_smaller_table_is_not_failed_for_its_size(result):
    summary = ff.validate(result, table(2, rows=1000)).summary
    assert summary.rules_held > summary.rules / 2
    assert "scaled from 5,000 rows to 1,000" in summary.notes[0]


def test_unseen_categories_are_reported(result):
    renamed = table(3).with_columns(pl.col("Team").replace({"a": "z"}))
    validated = ff.validate(result, renamed)
    assert validated.summary.unseen == {"Team": {"z": (renamed["Team"] == "z").sum()}}
    assert verdicts(validated)["Team"] == "too few rows"


def test_new_data_without_any_hit(result):
    validated = ff.validate(result, table(4).with_columns(Event=pl.lit("no")))
    assert set(verdicts(validated).values()) == {"too few rows"}


def test_findings_are_tested_on_a_site_that_is_new():
    first = table(0).with_columns(Site=pl.Series(["a", "b"] * 2500))
    result = ff.discover(first, TARGET, [f"Age raises {TARGET}", "Site affects Event"])
    validated = ff.validate(result, table(1).with_columns(Site=pl.lit("c")))
    assert set(verdicts(validated).values()) == {"held"}
    assert "Site is empty here or has mostly new values" in " ".join(validated.summary.notes)
