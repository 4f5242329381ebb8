import json
import zipfile
from functools import partialmethod
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import fourfold as ff
from fourfold.runs import exports

READERS = {
    "csv": pl.read_csv,
    "json": lambda path: pl.DataFrame(json.loads(Path(path).read_text("utf-8"))),
    "parquet": pl.read_parquet,
    "xlsx": lambda path: pl.concat(pl.read_excel(path, sheet_id=0).values(), how="vertical_relaxed"),
}
FORMULAS = ["=1+1", "{=1+1}", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1"]


@pytest.fixture
def rules(clinic, monkeypatch):
    monkeypatch.setattr(ff.Rules, "slices", partialmethod(ff.Rules.slices, 7))
    monkeypatch.setattr(exports, "RULES_PER_SHEET", 20)
    return ff.filter_rules(ff.mine("study.toml"))


@pytest.mark.parametrize("ending", READERS)
def test_every_rule_is_exported_across_slices_and_sheets(rules, ending):
    assert len(rules) > 40
    ff.export(rules, f"rules.{ending}")
    table, expected = READERS[ending](f"rules.{ending}"), rules.to_polars()
    assert table.columns == expected.columns
    some = ["antecedent", "succedent", "a", "d", "lift", pl.col("status").cast(pl.String)]
    assert_frame_equal(table.select(some), expected.select(some), check_dtypes=False)


@pytest.mark.parametrize("ending", READERS)
def test_no_rules_and_infinite_measures(rules, ending):
    certain = ff.count("study.toml", ["Stroke => Stroke"])
    assert certain["odds_ratio"].is_infinite().all()
    for some in (rules.head(0), certain):
        ff.export(some, f"rules.{ending}")
        assert len(READERS[ending](f"rules.{ending}")) == len(some)


def test_formulas_stay_text(rules):
    noted = rules.head(len(FORMULAS)).with_columns(pl.Series("note", FORMULAS))
    ff.export(noted, "rules.csv")
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in pl.read_csv("rules.csv")["note"])
    ff.export(noted, "rules.xlsx")
    assert b"<f" not in zipfile.ZipFile("rules.xlsx").read("xl/worksheets/sheet1.xml")
    assert pl.read_excel("rules.xlsx")["note"].to_list() == FORMULAS


@pytest.mark.parametrize("ending", READERS)
def test_only_an_earlier_export_is_replaced(rules, clinic, ending):
    table = Path(f"table.{ending}")
    getattr(clinic, "write_excel" if ending == "xlsx" else f"write_{ending}")(table)
    before = table.read_bytes()
    with pytest.raises(ff.DataError, match="is no export"):
        ff.export(rules, table)
    assert table.read_bytes() == before


def test_a_failed_export_leaves_the_earlier_file(rules):
    ff.export(rules, "rules.xlsx")
    earlier = Path("rules.xlsx").read_bytes()
    with pytest.raises(ff.DataError, match="32,767"):
        ff.export(rules.with_columns(note=pl.lit("x" * 40_000)), "rules.xlsx")
    assert Path("rules.xlsx").read_bytes() == earlier
    with pytest.raises(ff.DataError, match=r"Did you mean '\.xlsx'"):
        ff.export(rules, "rules.xls")
    with pytest.raises(ff.DataError, match="Cannot write"):
        ff.export(rules, "absent/rules.csv")
