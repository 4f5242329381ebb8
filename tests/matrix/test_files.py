import csv
import gzip
import io
import random
from datetime import date, time

import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlsxwriter

from fourfold.errors import DataError, FourfoldError
from fourfold.matrix.profile import describe
from fourfold.matrix.reading import open_table
from tests.matrix.naive import build, cells

CLEAN = """\
Town,Weight,Smokes,Code,Pain,Kids
Zürich,71.5,yes,007,None,1
Besançon,80,no,012,mild,2
Zürich,,yes,007,none of these,1
München,1250.25,yes,120,None,
"""
RIGHT = {
    "Town": ["Zürich", "Besançon", "Zürich", "München"],
    "Weight": ["71.5", "80", None, "1250.25"],
    "Smokes": ["yes", "no", "yes", "yes"],
    "Code": ["007", "012", "007", "120"],
    "Pain": ["None", "mild", "none of these", "None"],
    "Kids": ["1", "2", "1", None],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
VARIANTS = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip of an untidy file": gzip.compress(f"Title\n{EUROPEAN}".encode("utf-16")),
    "BOM": CLEAN.encode("utf-8-sig"),
    "BOM and quotes": CLEAN.replace("Town", '"Town"').encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows code page": CLEAN.encode("cp1252"),
    "separate accents": CLEAN.replace("ü", "u\u0308", 1),
    "NULs after a text": CLEAN.replace("München", "München\0\0"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title": f"Patients, 2024\n\n{CLEAN}",
    "padded title": f"Patients;;;;;\nExported;today;;;;\n{EUROPEAN}",
    "separator line": f"sep=;\n{EUROPEAN}",
    "empty rows": CLEAN.replace("\nZ", "\n,,,,,\n\n  \nZ") + "\n\n",
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "separator after each row": CLEAN.replace("\n", ",\n").replace("Kids,", "Kids"),
    "spaces": CLEAN.replace(",", " , "),
    "spaces and quotes": CLEAN.replace("mild", ' "mild" '),
    "gap marks": CLEAN.replace(",,", ",N/A,").replace("None,\n", "None,?\n"),
    "more gap marks": CLEAN.replace(",,", ",NA,").replace("None,\n", "None,.\n"),
    "case": CLEAN.replace("yes", "Yes", 1),
    "1.0": CLEAN.replace(",1\n", ",1.0\n", 1),
    "thousands commas": CLEAN.replace("1250.25", '"1,250.25"'),
    "thousands points": EUROPEAN.replace("1250", "1.250"),
    "thousands spaces": EUROPEAN.replace("1250", "1\u00a0250"),
    "totals": f"{CLEAN}Total,1401.75,,,,4\n",
    "remarks": f"{CLEAN}\nSource: the clinic\n",
    "totals and remarks": f"{EUROPEAN}Total (4);1.401,75;-;-;-;4\n;;;;;\n* as weighed;;;;;\n",
    "title as wide as the table": f"Patients, by a, b, c, d, e\n\n{CLEAN}",
    "title wider than the table": f"# by a, b, c, d, e, f, g\n# today\n{CLEAN}",
    "title nearly as wide": f"Exported,by,me,today\n{CLEAN}",
    "groups above the header": f"Who,,Health,,,Family\n{CLEAN}",
    "units": CLEAN.replace("Kids\n", "Kids\n,kg,,,,count\n"),
    "questions": CLEAN.replace(
        "Kids\n", "Kids\nWhere?,How heavy?,Do you?,Code?,Any?,How many?\nq1,q2,q3,q4,q5,q6\n"
    ),
    "German Excel": f"Übersicht; Stand: 1.1.2024\n;;;;;\n{EUROPEAN}".replace("\n", "\r\n").encode("cp1252"),
    "errors of Excel": CLEAN.replace(",,", ",#DIV/0!,").replace("None,\n", "None,#NULL!\n"),
    "gaps of Stata": CLEAN.replace(",,", ",.a,").replace("None,\n", "None,.\n"),
    "two files joined": CLEAN.replace("München", CLEAN.splitlines()[0] + "\nMünchen"),
}


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_reads_as_the_clean_file(write, variant):
    assert cells(build(write(VARIANTS[variant]))) == RIGHT


@pytest.mark.parametrize("seed", range(40))
def test_habits_in_combination_read_as_the_clean_file(write, seed):
    pick = random.Random(seed).choice
    separator, point = pick([(",", "."), (";", ","), ("\t", ","), ("\t", ".")])
    copies, gap, space = pick([1, 80]), pick(["", "NA", "?"]), pick(["", " "])
    header, *rows = (line.split(",") for line in CLEAN.splitlines())
    rows = [[(cell.replace(".", point) or gap) + space for cell in row] for row in rows] * copies
    rows.insert(2, pick([[], [""] * 6]))
    titles = pick([[], [["Übersicht, März; 2024"], []], [["Stand:", "1.1.2024", "", "", "", ""]]])
    total = ["Total", str(1401.75 * copies).replace(".", point), "", "", "", 4 * copies]
    footer = pick([[], [total], [total, [], ["Source: the clinic"]]])
    margin, text = pick([[], [""]]), io.StringIO()
    style = {"lineterminator": pick(["\n", "\r\n"]), "quoting": pick([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])}
    writer = csv.writer(text, delimiter=separator, **style)
    writer.writerows(row and margin + row for row in [*titles, header, *rows, *footer])
    content = text.getvalue().encode(pick(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    path = write(pick([bytes, gzip.compress])(content))
    assert cells(build(path)) == {name: right * copies for name, right in RIGHT.items()}


@pytest.mark.parametrize(
    ("variant", "note"),
    [
        ("semicolons and decimal commas", "semicolons"),
        ("semicolons and decimal commas", "Weight: the decimal mark is ','"),
        ("Windows code page", "cp1252"),
        ("title", "header is row 3"),
        ("empty rows", "empty: 8 rows"),
        ("gap marks", "'N/A' is a gap (1 row)"),
        ("case", "'Yes' is read as 'yes'"),
        ("totals", "'Total'"),
        ("remarks", "'Source: the clinic'"),
        ("units", "units or captions: 1 row, 'kg'"),
        ("clean", "codes such as '007'"),
    ],
)
def test_guesses_are_shown(write, variant, note):
    assert note in " ".join(build(write(VARIANTS[variant])).notes)


@pytest.mark.parametrize(
    ("text", "settings", "right"),
    [
        ("x,y\nNA,1\nEU,2\n", {"kinds": {"x": "verbatim"}}, ["NA", "EU"]),
        ("x,y\nAa,1\naa,2\n", {"kinds": {"x": "verbatim"}}, ["Aa", "aa"]),
        ("x,y\n01,1\n02,2\n", {"kinds": {"x": "number"}}, ["1", "2"]),
        ("x,y\n1.0,1\n1,2\n", {"kinds": {"x": "text"}}, ["1.0", "1"]),
        ("x,y\nunknown,1\nb,2\n", {}, ["unknown", "b"]),
        ("x,y\nunknown,1\nb,2\n", {"na": "unknown"}, [None, "b"]),
        ("x,y\n-9.0,1\n5,2\n", {"na": "-9"}, [None, "5"]),
        ("x;y\n1.234;1\n5;2\n", {"decimal": ","}, ["1234", "5"]),
        ("x;y\n1.234;1.5\n5;2\n", {}, ["1.234", "5"]),
        ("x;y\n1.234;1,5\n5;2\n", {}, ["1234", "5"]),
        ("x,y\n$5,1\n-$7.5,2\n", {}, ["5", "-7.5"]),
        ("x:y\na:1\nb:2\n", {"separator": ":"}, ["a", "b"]),
        ("p,q\nx,y\na,1\n", {"header_row": 2}, ["a"]),
        ("x,y\na,1\ntotal,1\n", {"footer_rows": 0}, ["a", "total"]),
        ("x,y\na,1\nb,1\n\n", {"footer_rows": 1}, ["a"]),
        ("x,y\na,1\nb,2\ntotal,3\n", {"footer_rows": 0}, ["a", "b", "total"]),
        ("x,y\ntotal,1\nb,2\ntotal,3\n", {}, ["total", "b", "total"]),
        ("x,y\na,1\nb,2\nTotal hip,4\n", {}, ["a", "b", "Total hip"]),
        ("x,y,z\na,1,m\nb,2,f\ntotal,3,m\n", {}, ["a", "b", "total"]),
        ("x,y,z\na,1,2\nb,1,2\n,,\na,,\n", {}, ["a", "b", "a"]),
        ("x,y,z\n1,1,2\n2,1,2\n\n3,,\n", {}, ["1", "2", "3"]),
        ("y,z,x\n1,1,a\n\n,,no: not now\n", {}, ["a", "no: not now"]),
        ("x,y\nx,\n,y\nx,y\n", {}, ["x", None, "x"]),
        ("x,y,z\na,refused,refused\nb,1,2\nc,1,2\nd,1,2\n", {}, ["a", "b", "c", "d"]),
        (",,x,y\na,1,2,3\nb,1,4,3\n", {}, ["2", "4"]),
        ('"y" "x"\n"1" 1.5 "a b"\n"2" NA "5\\" nail"\n', {}, ["a b", '5" nail']),
        ("x\ty\n1\ta\t5\n2\tb\t6\n", {}, ["a", "b"]),
        ('"";"x"\n"1";1,5e-07\n"2";NA\n', {}, ["1.5e-07", None]),
        ("x,y\nAA,1\nAa,2\naa,3\n", {}, ["AA", "Aa", "aa"]),
        ("x,y\n008.45,1\n250.00,2\n", {}, ["008.45", "250.00"]),
        ("x,y\nmuž,1\nžena,2\n".encode("cp1250"), {}, ["muž", "žena"]),
        ("x,y\nмужской,1\nженский,2\n".encode("cp1251"), {}, ["мужской", "женский"]),
        ("x,y\na,1\nb\n", {"ragged": "pad"}, ["a", "b"]),
        ("x,y\na,1\nb,2,3\nc\nd,4\n", {"ragged": "skip"}, ["a", "d"]),
        ("x,x\na,b\n", {"duplicates": "number"}, ["a"]),
        ("x,y,y,z\na,1,2,1\nb,1,2,oops\nb,1,2,3\n", {}, ["a", "b", "b"]),
        ('x,y\n5" nail,1\n"two\nlines",2\n', {}, ['5" nail', "two\nlines"]),
        ("x\na\nb c\n", {}, ["a", "b c"]),
        (",x\n0,a\n1,b\n", {}, ["a", "b"]),
        ("x,y\nTRUE,1\nFalse,2\n", {}, ["true", "false"]),
        ("x,y\nžena,1\n".encode("cp852"), {"encoding": "cp852"}, ["žena"]),
    ],
)
def test_the_column_x(write, text, settings, right):
    assert cells(build(write(text), ["x"], **settings)) == {"x": right}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,a\n\n2,b\nrefused,c\n", r"'x', 'refused' in row 3 \(line 5 .* not a number.*`na`.*`kinds"),
        ("x,y\n01/02/2024,a\n03/04/2024,b\n", r"'x', '01/02/2024' in row 1 .*`day_first`"),
        ("x,y\n2024-01-02,a\n2024-02-30,b\n2024-03-01,b\n", "'2024-02-30' in row 2 .* not a date"),
        ("x;y\n1,234;a\n5;b\n", "'1,234' in row 1 .*`decimal`"),
        ("x,y\n$5,a\n€7,b\n", "another unit"),
        ("x,y,x\n1,2,3\n", "columns 1 and 3 are both named 'x'.*`duplicates"),
        ("x,y\n1,2\n3\n", "line 3 is ragged: it has 1 cell.*`ragged"),
        ("x,y\n1,2\n71,6,2\n3,4\n", "line 3 is ragged: it has 3 cells"),
        ('x,y\n1,"a\n2,b\n3,c\n', "Line 2 .* quote left open"),
        ("1,2\n3,4\n", "looks like data.*`header_row`"),
        ("39,a,7\n50,b,8\n38,a,9\n", "Row 1 .* looks like data"),
        ("p,s\ne,s\np,y\n", "Row 1 .* looks like data"),
        ("x,y\npartial,50\nnone,61\ntotal,70\n", r"'total' in column 'x', row 3 \(line 4 .*`footer_rows`"),
        ("x,y\na,1\nb,2\nMean,1.5\n", "'Mean' .* data or a summary"),
        ("x,y\na,1\nb,2\nSource: us,\n", "'Source: us' .* line 4 .* data or a remark.*`footer_rows`"),
        ("x,y\na,1\nb,2\n\nc,\n", "'c' .* line 5 .* data or a remark"),
        ("x,y\n1,71,5\n2,80,5\n", "line 2 is ragged"),
        ('x,y,z\n1,"a,3\n2,b,4\n3,"c,5\n4,d,6\n', "Line 2 .* quote left open"),
        ("", "empty"),
        ("x,y\n", "empty"),
        ("x,y\n,1\n", "x has no values"),
        ("X ray,y\n1,2\n", "'x', which is not a column"),
        (gzip.compress(b"x,y\n1,2\n" * 99)[:-12], "cannot be read"),
        (bytes(range(256)) * 9, "not text"),
    ],
)
def test_an_ambiguous_or_broken_file_is_explained(write, text, message):
    with pytest.raises(FourfoldError, match=message):
        build(write(text), ["x"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"encoding": "utf8"}, "not utf-8 text"),
        ({"encoding": "klingon"}, "no encoding"),
        ({"separator": "::"}, "one character"),
        ({"header_row": 50}, "only 5 rows"),
        ({"kinds": {"Twon": "text"}}, "Did you mean 'Town'"),
    ],
)
def test_a_wrong_setting_is_explained(write, settings, message):
    with pytest.raises(FourfoldError, match=message):
        build(write(CLEAN.encode("cp1252")), ["Town"], **settings)


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.sav", "t.dta", "t.json"])
def test_a_file_of_the_wrong_kind_is_explained(write, name):
    with pytest.raises(DataError, match=name):
        open_table(write(CLEAN, name))


def test_day_first_decides(write):
    path = write("x\n01/02/2024\n")
    assert cells(build(path, day_first=True)) == {"x": ["2024-02-01"]}
    assert cells(build(path, day_first=False)) == {"x": ["2024-01-02"]}


def test_a_file_without_a_header(write):
    assert cells(build(write("1,a\n2,b\n"), header_row=0)) == {"column_1": ["1", "2"], "column_2": ["a", "b"]}


def test_an_accent_far_into_the_file_is_seen(write):
    path = write(("x,y\n" + f"{'a' * 200},1\n" * 6000 + "crème brûlée,2\n").encode("cp1252"))
    assert build(path).attributes["x"].categories[-1] == "crème brûlée"


def test_describe_shows_a_problem_and_carries_on(write):
    x, y = describe(open_table(write("x,y\n1,a\n2,\nrefused,a\n")))
    assert "'refused' in row 3" in x.problem
    assert (y.kind, y.categories, y.frequencies, y.gaps, y.problem) == ("text", ["a"], [2], 1, None)


def test_listed_values_settle_a_doubt(write):
    matrix = build(write("x\n1\n2\n3+\n"), attributes={"x": {"order": [1, 2, "3+"]}})
    assert cells(matrix) == {"x": ["1", "2", "3+"]}


def test_a_path_is_never_a_pattern_or_a_url(write, tmp_path):
    write("x\nother\n", "a1.csv")
    assert cells(build(write("x\nmine\n", "a[1].csv"))) == {"x": ["mine"]}
    for path in (tmp_path / "*.csv", (tmp_path / "a1.csv").as_uri()):
        with pytest.raises(DataError, match="not a URL or a pattern"):
            open_table(path)
    with pytest.raises(DataError, match=r"Did you mean 'a1\.csv'"):
        open_table(tmp_path / "a11.csv")


def test_a_folder_of_parquet_files(tmp_path):
    frame = pl.DataFrame({"x": ["a", "b", "c"], "year": [2020, 2020, 2021]})
    frame.write_parquet(tmp_path, partition_by="year")
    (tmp_path / "_SUCCESS").touch()
    assert cells(build(tmp_path)) == {"x": ["a", "b", "c"], "year": ["2020", "2020", "2021"]}


def test_parquet_from_pandas_keeps_the_order_of_categories(tmp_path):
    order, values = ["low", "unused", "middle", "high"], ["middle", "high", None, "low"]
    frame = pd.DataFrame({"x": pd.Categorical(values, order, ordered=True), "y": pd.Categorical(values)})
    frame.to_parquet(tmp_path / "t[1].parquet", row_group_size=2)
    matrix = build(tmp_path / "t[1].parquet")
    assert list(matrix.attributes["x"].categories) == order
    assert [attribute.ordinal for attribute in matrix.attributes.values()] == [True, False]
    assert cells(matrix) == {"x": values, "y": values}


def test_parquet_files_that_disagree_are_explained(tmp_path):
    pl.DataFrame({"x": [1]}).write_parquet(tmp_path / "a.parquet")
    pl.DataFrame({"x": ["one"]}).write_parquet(tmp_path / "b.parquet")
    with pytest.raises(DataError, match="cannot be read"):
        build(tmp_path)


@pytest.fixture
def workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("Read me").write(0, 0, "About this file")
        sheet = book.add_worksheet("People")
        rows = [
            ["Patients"],
            [],
            ["Dose", "Pain", None, "Code", "Seen", "Kids"],
            [1e-12, "None", None, "007", date(2024, 2, 1), 1],
            [],
            [2.5, "mild", None, "012", date(2024, 2, 1), "None"],
            [2.5, "NA", None, "012", None, 2],
            ["Total", None, None, None, None, 3],
        ]
        for number, row in enumerate(rows):
            sheet.write_row(number, 1, row)
    return tmp_path / "t.xlsx"


def test_a_workbook(workbook):
    assert cells(build(workbook, ["Dose", "Pain", "Code", "Seen"])) == {
        "Dose": ["1e-12", "2.5", "2.5"],
        "Pain": ["None", "mild", None],
        "Code": ["007", "012", "012"],
        "Seen": ["2024-02-01", "2024-02-01", None],
    }
    with pytest.raises(DataError, match=r"'None' in row 2 \(line 6 "):
        build(workbook, ["Kids"])


def test_times_of_day_and_a_sheet_after_a_cover(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", {"default_date_format": "hh:mm"}) as book:
        book.add_worksheet("Cover").write_row(0, 0, ["Author", "me"])
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["Woke", time(6, 30), time(8)])
        sheet.write_column(0, 1, ["Fit", True, False])
    assert cells(build(tmp_path / "t.xlsx")) == {"Woke": ["6.5", "8"], "Fit": ["true", "false"]}


def test_sheets_go_by_name_or_number(workbook):
    assert build(workbook, ["Pain"], sheet=2).rows == build(workbook, ["Pain"], sheet="People").rows == 3
    with pytest.raises(DataError, match="Did you mean 'People'"):
        build(workbook, sheet="Peeple")


def test_spss_labels_and_missing_codes(tmp_path):
    frame = pd.DataFrame({"diet": [2, 1, 9, 3] * 4, "age": [*range(20, 35), 999], "sex": ["m", "f"] * 8})
    labels = {
        "diet": {1: "poor", 2: "fair", 3: "good", 9: "refused"},
        "age": {34: "34 or more", 999: "refused"},
        "sex": {"m": "man", "f": "woman"},
    }
    missing = {"diet": [9], "age": [999]}
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels=labels, missing_ranges=missing)
    matrix = build(tmp_path / "t.sav")
    assert (matrix.attributes["diet"].categories, matrix.attributes["diet"].ordinal) == (
        ("poor", "fair", "good"),
        True,
    )
    assert cells(matrix)["diet"][:4] == ["fair", "poor", None, "good"]
    assert cells(matrix)["sex"][:2] == ["man", "woman"]
    assert matrix.attributes["age"].edges
    assert matrix.counts("age")[-1] == 1


def test_stata_labels_and_missing_codes(tmp_path):
    frame = pd.DataFrame({"diet": pd.Series([2, 1, "a", 3], dtype=object)})
    labels = {"diet": {1: "poor", 2: "fair", "a": "refused"}}
    pyreadstat.write_dta(
        frame, tmp_path / "t.dta", variable_value_labels=labels, missing_user_values={"diet": ["a"]}
    )
    matrix = build(tmp_path / "t.dta")
    assert matrix.attributes["diet"].categories == ("poor", "fair", "3")
    assert cells(matrix) == {"diet": ["fair", "poor", None, "3"]}


def test_a_short_float_of_stata_is_not_below_its_own_cut(tmp_path):
    pd.DataFrame({"x": [0.7, 0.1]}, dtype="float32").to_stata(tmp_path / "t.dta")
    assert cells(build(tmp_path / "t.dta", attributes={"x": {"cuts": [0.7]}})) == {"x": [">=0.7", "<0.7"]}
