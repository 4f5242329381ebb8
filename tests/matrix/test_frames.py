import subprocess
import sys
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from importlib.resources import files

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from fourfold.errors import DataError
from fourfold.matrix.profile import describe
from fourfold.matrix.reading import open_table
from tests.matrix.naive import build, cells

NHANES = files("fourfold") / "data" / "nhanes.csv"


def test_a_file_and_the_frames_read_from_it_agree():
    frame, from_file = pl.read_csv(NHANES, infer_schema_length=None), build(NHANES)
    for data in (frame, frame.lazy(), frame.to_arrow(), pd.read_csv(NHANES), frame.cast(pl.String)):
        matrix = build(data)
        assert matrix.attributes == from_file.attributes
        assert np.array_equal(matrix.bits, from_file.bits)


def test_categories_do_not_depend_on_the_order_of_rows():
    frame = pl.DataFrame({"x": ["b10", "Yes", "a", "yes", "b2", "C"]})
    assert build(frame).attributes["x"].categories == ("a", "b2", "b10", "C", "yes")
    assert build(frame.reverse()).attributes == build(frame).attributes


@pytest.mark.parametrize(
    ("column", "right"),
    [
        (pd.Series(["a", None, np.nan, pd.NA], dtype=object), ["a", None, None, None]),
        (pd.Series(["a", None], dtype="str"), ["a", None]),
        (pd.Series([1, pd.NA], dtype="Int64"), ["1", None]),
        (pd.Series([0.5, pd.NA], dtype="Float64"), ["0.5", None]),
        (pd.Series([True, pd.NA], dtype="boolean"), ["true", None]),
        (pd.Series([1, "2", 1.0, None], dtype=object), ["1", "2", "1", None]),
        (pd.Series([2, None, 1], dtype="category"), ["2", None, "1"]),
        (pd.Series([[1], [2]]), ["[1]", "[2]"]),
        (pd.Series([date(2024, 1, 31), None]), ["2024-01-31", None]),
        (
            pd.Series(pd.to_datetime(["2024-01-31 23:30", None]).tz_localize("US/Pacific")),
            ["2024-01-31", None],
        ),
        (pd.cut(pd.Series([1, 9]), [0, 5, 10]), ["(0, 5]", "(5, 10]"]),
        (pl.Series([0.7, None, float("nan")], dtype=pl.Float32), ["0.7", None, None]),
        (pl.Series([0.0, -0.0]), ["0", "0"]),
        (pl.Series([Decimal("1.50"), None]), ["1.5", None]),
        (pl.Series([2**60, 2**60 + 1]), [str(2**60), str(2**60 + 1)]),
        (pl.Series([3, None], dtype=pl.UInt8), ["3", None]),
        (pl.Series(["b", None, "a"], dtype=pl.Categorical), ["b", None, "a"]),
        (pl.Series([datetime(1969, 12, 31, 12), None]), ["1969-12-31", None]),
        (pl.Series([time(6, 30), None]), ["6.5", None]),
        (pl.Series([timedelta(hours=36), None]), ["1.5", None]),
    ],
)
def test_a_column_of_each_type(column, right):
    assert cells(build(column.to_frame("x"))) == {"x": right}


def test_ordered_categories_keep_their_order():
    order = ["low", "middle", "high"]
    frame = pd.DataFrame({"x": pd.Categorical(["high", None, "low"], order, ordered=True)})
    enum = pl.DataFrame({"x": pl.Series(["high", None, "low"], dtype=pl.Enum(order))})
    for data in (frame, pa.Table.from_pandas(frame), enum):
        matrix = build(data)
        assert (list(matrix.attributes["x"].categories), matrix.attributes["x"].ordinal) == (order, True)
        assert cells(matrix) == {"x": ["high", None, "low"]}


def test_a_frame_is_not_modified():
    frame = pd.DataFrame({"x": [" Yes", "yes", "NA"], 7: [1.0, 999.0, np.nan]})
    before = frame.copy(deep=True)
    assert cells(build(frame, na="999")) == {"x": ["yes", "yes", None], "7": ["1", None, None]}
    pd.testing.assert_frame_equal(frame, before)


def test_odd_columns_can_be_described():
    odd = {"list": [[1], [2]], "struct": [{"a": 1}, {"a": 2}], "bytes": [b"a", b"b"], "null": [None, None]}
    frame = pl.DataFrame(odd | {"object": pl.Series([object(), object()], dtype=pl.Object)})
    assert [column.distinct for column in describe(open_table(frame))] == [2, 2, 2, 0, 2]


def test_pandas_without_pyarrow():
    script = """if True:
        import sys
        sys.modules["pyarrow"] = None
        import pandas as pd
        from fourfold.matrix.profile import describe
        from fourfold.matrix.reading import open_table
        frame = pd.DataFrame({"x": ["a", None], "y": pd.array([1, None]), "z": pd.Categorical(["b", "a"])})
        print([column.categories for column in describe(open_table(frame))])
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "[['a'], ['1'], ['a', 'b']]", done.stderr


@pytest.mark.parametrize("data", [pl.DataFrame(), pl.DataFrame({"x": []}), pd.DataFrame(), [1, 2]])
def test_what_is_no_table_is_refused(data):
    with pytest.raises(DataError, match=r"empty|not a list"):
        open_table(data)
