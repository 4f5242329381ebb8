import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourfold.errors import DataError
from fourfold.language.syntax import Cedent, Literal
from fourfold.matrix import batches, columns, parquet, tallies
from fourfold.matrix.bitstrings import count, ones, pack, unpack
from fourfold.matrix.profile import describe
from fourfold.matrix.reading import open_table
from tests.matrix import naive


def random_table(random, rows):
    def with_gaps(values):
        return pl.Series(values).set(pl.Series(random.random(rows) < 0.1), None).scatter(0, values[0])

    words = [f"a rather long word {i}" for i in range(random.choice([2, 30, 900]))]
    return pl.DataFrame(
        {
            "word": with_gaps(random.choice(words, rows).tolist()),
            "real": with_gaps(random.normal(size=rows).round(random.integers(5)).tolist()),
            "whole": random.integers(-3, 4, rows),
            "flag": random.random(rows) < 0.3,
            "bit": (random.random(rows) < 0.9).astype(np.int8),
            "late": np.where(np.arange(rows) == 100, -1, random.integers(0, 2, rows)).astype(np.int16),
        }
    )


@pytest.fixture
def small_batches(monkeypatch):
    def shrink():
        monkeypatch.setattr(columns, "BATCH_CELLS", 1600)
        monkeypatch.setattr(columns, "BATCH_ROWS", 168)
        monkeypatch.setattr(parquet, "BATCH_ROWS", 168)
        monkeypatch.setattr(batches, "_WORTH_THREADS", 50)

    return shrink


@given(st.lists(st.booleans(), min_size=1, max_size=200))
def test_packing(flags):
    words = pack(np.array(flags))
    assert naive.number_of(words) == naive.bit_string(flags)
    assert unpack(words, len(flags)).tolist() == flags
    assert count(words) == sum(flags)
    assert naive.number_of(ones(len(flags))) == 2 ** len(flags) - 1


@pytest.mark.parametrize("closed", ["left", "right"])
@pytest.mark.parametrize("rows", [1, 3, 63, 64, 65, 130, 2000])
def test_bit_strings_match_the_cells(rows, closed):
    table, cuts = random_table(np.random.default_rng(rows), rows), [-1, 0, 0.5]
    matrix = naive.build(table, table.columns, {"real": {"cuts": cuts, "closed": closed}})
    right = {
        "real": [-1 if value is None else naive.bin_of(value, cuts, closed) for value in table["real"]],
        **{
            name: [sorted(set(table[name])).index(value) for value in table[name]]
            for name in ("whole", "flag", "bit", "late")
        },
        "word": [
            -1 if word is None else matrix.attributes["word"].categories.index(word) for word in table["word"]
        ],
    }
    for name, codes in right.items():
        places = [*range(len(matrix.attributes[name].categories)), -1]
        strings = [naive.bit_string(code == place for code in codes) for place in places]
        assert list(map(naive.number_of, matrix.strings(name))) == strings
        assert matrix.counts(name).tolist() == list(map(codes.count, places))
        assert matrix.codes(name).tolist() == codes


@pytest.mark.parametrize("missing", ["delete", "ignore"])
def test_truth_follows_three_valued_logic(missing):
    random = np.random.default_rng(0)
    matrix = naive.build(random_table(random, 100).select("real", "whole"), missing=missing)
    assert [attribute.hidden for attribute in matrix.attributes.values()] == [missing == "ignore", False]
    rows = pl.DataFrame({name: matrix.codes(name) for name in matrix.attributes}).to_dicts()

    def literal():
        attribute = matrix.attributes[random.choice(list(matrix.attributes))]
        return Literal(attribute, int(random.integers(1, attribute.full)))

    for _ in range(50):
        clauses = (
            tuple(literal() for _ in range(size)) for size in random.integers(1, 3, random.integers(3))
        )
        cedent = Cedent(tuple(clauses))
        values = [naive.truth(cedent, row, missing == "ignore") for row in rows]
        true, possible = map(naive.number_of, matrix.truth(cedent))
        assert true == naive.bit_string(value == 1 for value in values)
        assert possible == naive.bit_string(value > 0 for value in values)


@pytest.mark.parametrize("where", [None, "whole > 0 OR real < -1", "real > AVG(real)"])
@pytest.mark.parametrize("form", ["frame", "parquet", "small files", "csv", "untidy"])
def test_batches_give_what_one_batch_gives(tmp_path, small_batches, form, where):
    data = table = random_table(np.random.default_rng(1), 1000)
    names, attributes = [*table.columns, "sum"], {"sum": {"expression": "real + whole"}}
    whole = naive.build(table, names, attributes, where=where)
    if form == "parquet":
        table.write_parquet(data := tmp_path / "t.parquet", row_group_size=300)
    elif form == "small files":
        data = tmp_path
        for number, part in enumerate(table.iter_slices(130)):
            part.write_parquet(tmp_path / f"{number}.parquet")
    elif form != "frame":
        (data := tmp_path / "t.csv").write_text("A title\n" * (form == "untidy") + table.write_csv())
    small_batches()
    matrix = naive.build(data, names, attributes, where=where)
    assert matrix.attributes == whole.attributes
    assert np.array_equal(matrix.bits, whole.bits)
    assert np.array_equal(matrix.numbers("sum"), whole.numbers("sum"), equal_nan=True)
    assert matrix.columns == whole.columns


def test_a_sample_keeps_rows_together(small_batches):
    small_batches()
    table = random_table(np.random.default_rng(2), 1000).with_row_index("row")
    matrix = naive.build(table, where="whole <> 0")
    sample = matrix.take(np.arange(1, matrix.rows, 3)).take(np.arange(5, 145, 2))
    rows = np.searchsorted(matrix.numbers("row"), sample.numbers("row"))
    assert len(set(rows)) == sample.rows == 70
    assert all(np.array_equal(sample.codes(name), matrix.codes(name)[rows]) for name in table.columns)
    assert np.array_equal(sample.frequencies, count(sample.bits))
    assert sample.numbers("word") is None


def test_bins_of_many_values_do_not_depend_on_batches(monkeypatch, small_batches):
    monkeypatch.setattr(tallies, "MOST_VALUES", 300)
    table = pl.DataFrame({"x": np.random.default_rng(3).normal(50, 10, 5000)})
    whole = naive.build(table)
    small_batches()
    assert naive.build(table.sort("x")).columns == naive.build(table).columns == whole.columns
    assert 800 < whole.counts("x")[:-1].min() < whole.counts("x").max() < 1200


def test_a_tall_column_of_identifiers_is_refused_but_counted(monkeypatch, small_batches):
    monkeypatch.setattr(tallies, "MOST_VALUES", 2100)
    small_batches()
    (column,) = describe(open_table(pl.DataFrame({"x": [f"p{row}" for row in range(5000)]})))
    assert column.rows == 5000
    assert "over 2,100 categories" in column.problem


def test_a_word_late_in_a_tall_column_is_not_lost(monkeypatch, small_batches):
    small_batches()
    table = pl.DataFrame({"x": [*map(str, range(2500)), "refused"]})
    with pytest.raises(DataError, match="'refused' in row 2501"):
        naive.build(table)
    monkeypatch.setattr(columns, "MOST_VALUES", 100)
    with pytest.raises(DataError, match="'refused'"):
        naive.build(table)
