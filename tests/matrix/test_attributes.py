from datetime import date, timedelta
from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourfold.errors import FourfoldError
from fourfold.matrix.binning import choose_cuts
from fourfold.matrix.building import build_matrix
from fourfold.matrix.schemes import MAX_CATEGORIES
from tests.matrix.naive import build, cells, study_of

PEOPLE = pl.DataFrame(
    {
        "Age": [20, 30, 40, None],
        "Grade": ["A", "b", "C", "A"],
        "Born": [date(2000, 1, 1), date(1990, 6, 1), None, date(1989, 12, 31)],
        "Fit": [True, False, None, True],
    }
)


@pytest.mark.parametrize(
    ("definition", "right"),
    [
        ({"column": "Age", "cuts": [30, 40]}, ["<30", "30..<40", ">=40", None]),
        ({"column": "Age", "cuts": [30], "closed": "right"}, ["<=30", "<=30", ">30", None]),
        ({"column": "Age", "cuts": [25.5], "labels": ["young", "old"]}, ["young", "old", "old", None]),
        (
            {"column": "Age", "groups": {"edge": [20, 40.0], "middle": ["30"]}},
            ["edge", "middle", "edge", None],
        ),
        ({"column": "Grade", "order": ["C", "B", "A"]}, ["A", "B", "C", "A"]),
        ({"column": "Fit", "order": [True, False]}, ["true", "false", None, "true"]),
        (
            {"column": "Born", "cuts": [date(1990, 1, 1)]},
            [">=1990-01-01", ">=1990-01-01", None, "<1990-01-01"],
        ),
        ({"expression": "Age / 8"}, ["2.5", "3.75", "5", None]),
        ({"expression": "Age > 25 AND NOT Fit"}, ["false", "true", None, "false"]),
        ({"expression": "CASE WHEN Grade = 'A' THEN 'select' END"}, ["select", None, None, "select"]),
        ({"expression": "EXTRACT(year FROM Born)"}, ["2000", "1990", None, "1989"]),
        ({"expression": "Age - AVG(Age)"}, ["-10", "0", "10", None]),
    ],
)
def test_a_definition(definition, right):
    assert cells(build(PEOPLE, attributes={"x": definition})) == {"x": right}


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ({"column": "Aeg"}, "Did you mean 'Age'"),
        ({"column": "Grade", "order": ["A", "B"]}, "holds 'C', not listed in its `order`"),
        ({"column": "Age", "groups": {"young": [20, 30]}}, "holds '40', not listed in its `groups`"),
        ({"column": "Grade", "cuts": [1]}, "holds text.*`order`"),
        ({"column": "Grade", "bins": 3}, "holds text.*`order`"),
        ({"column": "Born", "cuts": [1990]}, "must be dates"),
        ({"column": "Age", "bins": 10**9}, "the limit is"),
        ({"expression": "Aeg + 1"}, "Did you mean 'Age'"),
        ({"expression": "Age +"}, "not a Polars SQL expression"),
        ({"expression": "Age + Grade"}, "cannot be computed"),
        ({"expression": " + ".join(["Age"] * 1000)}, "past the limit"),
        ({"expression": "(" * 900 + "1" + ")" * 900}, "not a Polars SQL expression"),
    ],
)
def test_a_wrong_definition_is_explained(definition, message):
    with pytest.raises(FourfoldError, match=message):
        build(PEOPLE, attributes={"x": definition})


@pytest.mark.parametrize(
    ("where", "grades"),
    [
        ("Age BETWEEN 25 AND 40", ["b", "C"]),
        ("Born >= '1990-06-01'", ["A", "b"]),
        ("Born < DATE '1990-01-01'", ["A"]),
        ("Born = '2000-01-01'", ["A"]),
        ("Fit", ["A", "A"]),
        ("1 = 1", ["A", "b", "C", "A"]),
        ("\"Grade\" IN ('b', 'it''s -- select') OR Age IS NULL", ["b", "A"]),
    ],
)
def test_where_sees_cleaned_values(where, grades):
    for data in (PEOPLE, PEOPLE.cast(pl.String).select(pl.all().fill_null("NA") + " ")):
        assert cells(build(data, ["Grade"], where=where)) == {"Grade": grades}


@pytest.mark.parametrize(("where", "message"), [("Age > 99", "no row satisfies"), ("Age", "true or false")])
def test_a_wrong_where_is_explained(where, message):
    with pytest.raises(FourfoldError, match=message):
        build(PEOPLE, where=where)


@pytest.mark.parametrize(
    "query",
    [
        "Age IN (SELECT Age FROM read_csv('{}'))",
        "Age = (sElEcT max(Age) FROM \"read_csv\"('{}'))",
        "Age IN (SELECT Age FROM '{}')",
        "EXISTS (FROM '{}')",
        "EXISTS (FROM read_csv('{}'))",
        "Age IN (WITH t AS (SELECT * FROM read_csv('{}')) TABLE t)",
        "/* ' */ Age IN (SELECT Age FROM read_csv('{}')) /* ' */",
        "Grade = $$'$$ OR Age IN (SELECT Age FROM read_csv($${}$$)) OR Grade = $$'$$",
        "Grade = E'\\'' OR Age IN (SELECT Age FROM read_csv($${}$$)) OR Grade = E'\\''",
    ],
)
def test_sql_cannot_read_another_file(tmp_path, monkeypatch, query):
    PEOPLE.write_csv(tmp_path / "other.csv")
    query = query.format(tmp_path / "other.csv")
    monkeypatch.setattr(pl, "sql_expr", lambda _: pytest.fail("Polars opens files as it parses"))
    with pytest.raises(FourfoldError, match=r"own columns|outside quotes"):
        build(PEOPLE, ["Age"], where=query)
    with pytest.raises(FourfoldError, match=r"own columns|outside quotes"):
        build(PEOPLE, attributes={"x": {"expression": query}})


def test_too_many_categories_are_refused():
    frame = pl.DataFrame({"id": [f"p{i}" for i in range(MAX_CATEGORIES + 1)]})
    with pytest.raises(FourfoldError, match="2,001 categories, and the limit is 2,000"):
        build(frame)
    assert len(build(frame[1:]).attributes["id"].categories) == MAX_CATEGORIES


def test_too_many_rows_are_refused_unread():
    with pytest.raises(FourfoldError, match="2,147,483,648 rows, and the limit is 2,147,483,647"):
        build(pl.select(x=pl.repeat(True, 2**31)))


def test_twelve_numbers_stand_and_thirteen_are_binned():
    twelve, thirteen = (build(pl.DataFrame({"x": range(n)})).attributes["x"] for n in (12, 13))
    assert (twelve.categories, twelve.ordinal) == (tuple(map(str, range(12))), True)
    assert len(thirteen.edges) == 4


@pytest.mark.parametrize(
    ("values", "definition", "cuts"),
    [
        (range(100), {"bins": 4}, [25, 50, 75]),
        (range(18, 81), {"bins": 6}, [30, 40, 50, 60, 70]),
        (np.arange(1000) / 1000, {}, [0.2, 0.4, 0.6, 0.8]),
        ([0] * 900 + list(range(100, 1100, 10)), {"bins": 3}, [1, 600]),
        ([0] * 900 + list(range(100, 1100, 10)), {"bins": 3, "closed": "right"}, [0, 600]),
        ([*range(20)] + [999] * 900, {"bins": 2}, [500]),
        ([1, 1, 1, 1, 1, 1, 2, 3], {"bins": 3}, [2, 3]),
        ([0, 1, 2, 3, 99], {"bins": 4, "method": "width"}, [25, 50, 75]),
        ([date(2020, 1, 5) + timedelta(day) for day in range(720)], {"bins": 2}, [date(2021, 1, 1)]),
        (
            [date(2020, 1, 5), date(2020, 2, 1), date(2021, 12, 1)],
            {"bins": 2, "method": "width"},
            [date(2021, 1, 1)],
        ),
    ],
)
def test_automatic_cuts(values, definition, cuts):
    assert build(pl.DataFrame({"x": values}), attributes={"x": definition}).definitions["x"].cuts == cuts


@pytest.mark.parametrize("bins", [2, 3, 5, 10])
@pytest.mark.parametrize("shape", ["normal", "lognormal", "standard_cauchy"])
def test_bins_hold_about_equal_shares(shape, bins):
    frame = pl.DataFrame({"x": getattr(np.random.default_rng(bins), shape)(size=5000)})
    shares = build(frame, attributes={"x": {"bins": bins}}).counts("x")[:-1] / 5000 * bins
    assert len(shares) == bins
    assert 0.6 < shares.min() <= shares.max() < 1.4


@given(st.dictionaries(st.floats(allow_nan=False), st.integers(1, 1000), min_size=1), st.integers(2, 12))
def test_cuts_rise_and_leave_no_bin_empty(tally, bins):
    values, counts = map(np.array, zip(*sorted(tally.items()), strict=True))
    cuts = choose_cuts(values, counts, bins)
    assert set(np.searchsorted(cuts, values, "right")) == set(range(len(cuts) + 1))
    for cuts in (choose_cuts(values, counts, bins, method) for method in ("frequency", "width")):
        assert len(cuts) < bins
        assert all(low < high for low, high in pairwise(cuts))


def test_written_out_definitions_give_the_same_matrix():
    frame = PEOPLE.with_columns(Level=pl.col("Grade").cast(pl.Enum(["b", "C", "A"])), Day=date(2020, 1, 1))
    matrix = build(frame, frame.columns, {"Age": {"bins": 2, "method": "width"}})
    written = {name: definition.model_dump() for name, definition in matrix.definitions.items()}
    again = build(frame.cast(pl.String), attributes=written)
    assert again.attributes == matrix.attributes
    assert cells(again) == cells(matrix)


def test_other_data_take_the_same_categories_and_report_the_unseen():
    study = study_of(["Age", "Grade", "Born"], {"Age": {"bins": 2}})
    old = build_matrix(study, PEOPLE)
    other = pl.DataFrame({"Age": [99, 5, 99], "Grade": ["B", "D", "D"], "Born": [None, None, None]})
    new = build_matrix(study, other, like=old.attributes)
    assert new.attributes == old.attributes
    assert [new.codes(name).tolist() for name in other.columns] == [[1, 0, 1], [1, -1, -1], [-1, -1, -1]]
    assert new.unseen == {"Grade": {"D": 2}}


@pytest.mark.parametrize(
    ("values", "definition", "rows"),
    [
        (["1.1", "1.10", "1.2", "1.1"], {"order": ["1.1", "1.2", "1.10"]}, [2, 1, 1]),
        (["a", "A", "a", "b"], {"groups": {"x": ["a"], "y": ["A", "b"]}}, [2, 2]),
        (["EU", "NA", "EU", "AS"], {"groups": {"west": ["EU", "NA"], "east": ["AS"]}}, [3, 1]),
        (pl.Series(["EU", "NA", "NA"], dtype=pl.Enum(["NA", "EU"])), {}, [2, 1]),
    ],
)
def test_declared_values_win_over_guesses(values, definition, rows):
    matrix = build(pl.DataFrame({"x": values}), ["x"], {"x": definition})
    assert matrix.counts("x").tolist() == [*rows, 0]
