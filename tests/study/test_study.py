import tomllib
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourfold.errors import StudyError
from fourfold.study.model import Definition, Literals, Part, Quantifier, Study

TIDY = """\
data = { path = "tables/patients.csv", where = "Sex = 'male'" }
missing = "delete"
top = { k = 100, by = "confidence" }

[attributes]
BMI = { cuts = [22, 25.5, 28] }
"Loan status" = { column = "status", groups = { good = ["A", "C"], bad = ["B"] } }

[[antecedent]]
name = "Social"
length = [1, 2]
literals.BMI = { interval = [1, 4] }
literals.Marital = { subset = 1, sign = "both", class = "family" }

[[succedent]]
literals.Diabetes = { categories = ["yes"] }

[quantifier]
base = 30
confidence = 0.8

[[knowledge]]
formula = "BMI ↑+ Diabetes(yes)"
high = ["BMI(>=28)"]
"""
SIDES = {
    "antecedent": [{"literals": {"A": {"subset": 1}}}],
    "succedent": [{"literals": {"B": {"subset": 1}}}],
}


def load(folder, text):
    (folder / "study.toml").write_text(text, encoding="utf-8")
    return Study.load(folder / "study.toml")


def test_a_tidy_file_is_written_back_as_it_was(tmp_path):
    study = load(tmp_path, TIDY)
    assert study.data.path == tmp_path / "tables" / "patients.csv"
    assert study.to_toml(tmp_path) == TIDY
    assert study.attribute_names == ["BMI", "Marital", "Diabetes", "Loan status"]


def test_the_data_path_is_rewritten_for_another_folder(tmp_path):
    study = load(tmp_path, TIDY)
    (tmp_path / "run").mkdir()
    study.save(tmp_path / "run" / "study.toml")
    assert 'path = "../tables/patients.csv"' in (tmp_path / "run" / "study.toml").read_text(encoding="utf-8")
    assert Study.load(tmp_path / "run" / "study.toml") == study


@given(st.text(), st.lists(st.text() | st.integers(-9, 9) | st.dates() | st.booleans(), unique_by=str))
def test_any_name_and_category_survives_the_file(name, order):
    part = Part(name=name, literals={name: Literals(subset=1, class_=name)})
    study = Study(attributes={name: Definition(order=order)}, antecedent=[part], succedent=[part])
    assert Study(**tomllib.loads(study.to_toml())) == study


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("confidence = 0.8", "confidence = 80", 20, "quantifier.confidence: Expected a share.*write 0.8"),
        ("confidence = 0.8", "confidense = 0.8", 20, "Did you mean 'confidence'"),
        ("confidence = 0.8", "confidence = nan", 20, "Expected a share"),
        ("confidence = 0.8", 'missing = "secured"', 20, "top of the study"),
        ("confidence = 0.8", "ceiling = 10", 20, "below base"),
        ("confidence = 0.8", "lift = 0.8", 20, "below_average"),
        ("confidence = 0.8", "fisher = 5", 20, "write 0.05"),
        ("base = 30", "base = 0.01", 19, "use `support`"),
        ("base = 30", "base = true", 19, "whole number"),
        ('missing = "delete"', "support = 0.1", 2, r"under \[quantifier\]"),
        ('missing = "delete"', 'missing = "drop"', 2, "'secured'"),
        ('missing = "delete"', "antecedent_length = [3, 5]", 2, "its parts give 1 to 2"),
        ("[22, 25.5, 28]", "[\n22,\n28, 25]", 6, r"Did you mean \[22, 25, 28\]"),
        ("[22, 25.5, 28]", '[22, "x"]', 6, r"cuts\[2\]: Expected a number or a date"),
        ("[22, 25.5, 28]", "[22, inf]", 6, "finite"),
        ("[22, 25.5, 28]", '[22], labels = ["low"]', 6, "2 bins, but there are 1"),
        ("[22, 25.5, 28]", "[22], bins = 4", 6, "only one of cuts and bins"),
        ('bad = ["B"]', 'bad = ["A"]', 7, "\"Loan status\".groups: 'A' is listed 2 times"),
        ("length = [1, 2]", "length = [2, 1]", 11, "min <= max"),
        ("length = [1, 2]", "length = [3, 4]", 11, "asks for 3 literals"),
        ("interval = [1, 4]", "", 12, r"antecedent\[1\].literals.BMI: Give one of subset"),
        ("interval = [1, 4]", "interval = 2, cut = 1", 12, "only one of interval and cut"),
        ("{ interval = [1, 4] }", "4", 12, "Expected a table"),
        (
            "[[succedent]]",
            "[[antecedent]]\nliterals.BMI = { cut = 1 }\n[[succedent]]",
            16,
            "antecedent already",
        ),
        ("[[succedent]]", "[[succedents]]", 15, "Did you mean 'succedent'"),
        ('["yes"] }', '["yes"], role = "remaining" }', 16, "basic"),
        ("↑+", "rises", 23, "Did you mean 'raises'"),
        ('"BMI(>=28)"', '"BMI(>=28"', 24, "not closed"),
    ],
)
def test_a_mistake_gets_one_message_with_its_line_and_mend(tmp_path, old, new, line, message):
    with pytest.raises(StudyError, match=message) as raised:
        load(tmp_path, TIDY.replace(old, new))
    assert str(raised.value).startswith(f"{tmp_path / 'study.toml'}, line {line}: ")


def test_all_mistakes_are_reported_at_once(tmp_path):
    wrong = TIDY.replace("0.8", "80").replace("subset", "subsets").replace("k = 100", "k = 0")
    with pytest.raises(StudyError, match=r"(?s)3 mistakes.*line 3.*line 13.*line 20"):
        load(tmp_path, wrong)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a = ", "not valid TOML"),
        (b"prime = true\nmissing = delete\n", 'missing = delete\n.*go in "quotes"'),
        (b'data = "C:\\data.csv"\n', "single quotes"),
        (b"\xff\xfe", "UTF-8"),
    ],
)
def test_unreadable_files(tmp_path, content, message):
    (tmp_path / "study.toml").write_bytes(content)
    with pytest.raises(StudyError, match=message):
        Study.load(tmp_path / "study.toml")
    with pytest.raises(StudyError, match="Cannot read"):
        Study.load(tmp_path / "absent.toml")


@pytest.mark.parametrize("key", ["ceiling", "below_average", "outside_average"])
def test_optimistic_is_refused_where_it_would_miss_rules(key):
    with pytest.raises(StudyError, match=key):
        Study(missing="optimistic", quantifier={key: 1}, **SIDES)


def test_python_gets_the_same_checks():
    with pytest.raises(StudyError, match=r"write 0\.8"):
        Quantifier(confidence=80)
    with pytest.raises(StudyError, match="succedent: This key is required"):
        Study(antecedent=SIDES["antecedent"])
    with pytest.raises(StudyError, match="Unknown key"):
        Study.model_validate({"extra": 1, **SIDES})
    with pytest.raises(StudyError, match="takes keywords"):
        Study("study.toml")
    study = Study(**SIDES)
    with pytest.raises(StudyError, match="replace"):
        study.prime = True
    with pytest.raises(StudyError, match="Did you mean 'prime'"):
        study.replace(prim=True)
    assert study.replace(prime=True).prime


def test_shorthands_and_numpy_numbers():
    study = Study(
        data={"path": "a.csv", "na": -99},
        attributes={"A": {"cuts": list(np.arange(2))}, "B": {"cuts": ["2020-01-01"]}},
        quantifier={"base": np.int64(5), "support": np.float64(0.5)},
        knowledge="A raises B",
        **SIDES,
    )
    assert (study.data.path, study.data.na) == (Path.cwd() / "a.csv", ["-99"])
    assert study.attributes["B"].cuts == [date(2020, 1, 1)]
    assert "cuts = [0, 1]" in study.to_toml()
    assert study.knowledge[0].formula == "A raises B"


def test_knowledge_files_are_merged_and_checked(tmp_path):
    shared = tmp_path / "medicine.toml"
    shared.write_text(
        '[[knowledge]]\nformula = "Age raises Diabetes"\n'
        '[[knowledge]]\nformula = "Births raises BMI"\nrequires = "women only"\n'
    )
    study = load(tmp_path, 'knowledge_files = ["medicine.toml"]\n' + TIDY)
    assert [item.formula.split()[0] for item in study.replace(prime=True).knowledge] == [
        "Age",
        "Births",
        "BMI",
    ]
    assert "Age" in study.attribute_names
    assert "Births" not in study.attribute_names
    shared.write_text('[[knowledge]]\nformula = "Age raises Diabetes"\nhihg = "Age(>=60)"\n')
    with pytest.raises(StudyError, match=r"medicine.toml, line 3: .*Did you mean 'high'"):
        Study.load(tmp_path / "study.toml")
