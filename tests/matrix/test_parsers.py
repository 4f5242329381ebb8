from datetime import date, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fourfold.errors import FourfoldError
from fourfold.matrix.dates import parse_dates
from fourfold.matrix.numerals import parse_numbers
from fourfold.matrix.profile import describe
from fourfold.matrix.reading import open_table
from tests.matrix.naive import build

STYLES = [
    ("", "."),
    (",", "."),
    (" ", "."),
    ("'", "."),
    ("", ","),
    (".", ","),
    ("\u00a0", ","),
    ("\u202f", ","),
]
DATE_FORMATS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d. %m. %Y", "%d-%m-%y", "%m/%d/%y"),
    *("%d %b %Y", "%d-%b-%y", "%d%b%Y", "%d %B %Y", "%B %d, %Y", "%b %d %Y", "%A, %d %B %Y"),
    *("%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S.%f+02:00", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p"),
]


@pytest.mark.parametrize(("group", "point"), STYLES)
@settings(max_examples=10)
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=30))
def test_a_column_of_numbers_reads_back(group, point, cents):
    numbers = [amount / 100 for amount in cents]
    texts = [f"{number:_.2f}".replace(".", point).replace("_", group) for number in numbers]
    assert build(pl.DataFrame({"x": texts})).numbers("x").tolist() == numbers


@given(st.lists(st.floats(allow_nan=False), min_size=1))
def test_floats_keep_every_digit(numbers):
    texts = pl.Series([repr(number).replace(".", ",") for number in numbers])
    assert parse_numbers(texts, ",").to_list() == numbers


@pytest.mark.parametrize(
    "text", ["1,23", "12,34,567", "1,2345", "0,123", "1.2.3", "1 2", "5-", "0x10", "<5", "%"]
)
def test_what_is_not_a_number(text):
    assert parse_numbers(pl.Series([text]), ".").to_list() == [None]


@pytest.mark.parametrize("form", DATE_FORMATS)
def test_a_column_of_dates_reads_as_strptime_reads_it(form):
    seconds = np.random.default_rng(0).integers(0, 59 * 365 * 86400, 200).tolist()
    texts = [(datetime(1970, 1, 1) + timedelta(seconds=second)).strftime(form) for second in seconds]
    right = [(datetime.strptime(text, form) - datetime(1970, 1, 1)) / timedelta(1) for text in texts]
    assert build(pl.DataFrame({"x": texts})).numbers("x") == pytest.approx(right, abs=1e-7)


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 32), st.integers(0, 13), st.integers(1000, 2999)), min_size=1))
def test_only_days_that_exist_are_dates(triples):
    def days(day, month, year):
        try:
            return (date(year, month, day) - date(1970, 1, 1)).days
        except ValueError:
            return None

    texts = pl.Series([f"{day}/{month}/{year}" for day, month, year in triples])
    assert parse_dates(texts, day_first=True).to_list() == [days(*triple) for triple in triples]


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*',,;;\t""\n\n\n\r 1109.-/ax\0é', "NA", "Total", "1/2/2024"]), max_size=40))
def test_any_text_is_read_or_explained(tmp_path, pieces):
    (tmp_path / "t.csv").write_bytes("".join(pieces).encode())
    try:
        columns = describe(open_table(tmp_path / "t.csv"))
    except FourfoldError:
        return
    assert all(
        sum(column.frequencies) + column.gaps == column.rows for column in columns if not column.problem
    )
