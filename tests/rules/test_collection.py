import math
import random
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from fourfold.errors import DataError, StudyError
from fourfold.language.attributes import Attribute
from fourfold.language.syntax import Cedent, Rule
from fourfold.matrix.building import build_matrix
from fourfold.rules.cedents import Cedents
from fourfold.rules.collection import Rules
from fourfold.rules.grouping import group_rows
from fourfold.rules.measures import MEASURES, measure
from fourfold.rules.simplicity import simplest_first
from fourfold.rules.tables import SIDES
from fourfold.rules.work import Work
from fourfold.study.model import Study
from tests.logic import naive as logic
from tests.rules import naive

PART = [{"literals": {name: {"subset": 1} for name in "ABC"}}]
STUDY = Study(antecedent=PART, succedent=PART)
TABLE = pl.DataFrame({"A": [*"xxxxyy", None], "B": [*"xxxyyyx"], "C": [*"xyxyxyx"]})
TEXTS = ["A(x) => B(x)", "A(x) & C(x) => B(x)", "=> B(y)", "B(y) => A(y) / C(x)", "A(y) & B(x) => C(x)"]
AWKWARD = [
    Attribute("A", ("x", "x y", "a & b", "a | b)")),
    Attribute("(A) & B", ('"', "\\", "=> /")),
    Attribute("1", ("", "))", "\n\x1b[2J")),
    Attribute("Age", ("<2", "2..<5", ">=5"), True, ("2", "5")),
    Attribute("é", ("<b>", "y"), hidden=True),
]


@pytest.fixture(scope="module")
def rules():
    return Rules.from_text(TEXTS, STUDY, build_matrix(STUDY, TABLE))


@pytest.fixture(scope="module")
def written():
    rng = random.Random(0)
    found = []
    for _ in range(400):
        plain = rng.random() < 0.7
        rule = logic.random_rule(rng, AWKWARD if plain else AWKWARD[:-1], plain)
        condition = logic.random_rule(rng, AWKWARD[:3], plain=True).antecedent
        found.append(Rule(rule.antecedent, rule.succedent, rng.choice([condition, Cedent()])))
    return found


def texts(rules):
    return [TEXTS.index(text) for text in rules["rule"]]


@pytest.mark.parametrize("seed", range(12))
def test_grouping_is_numpys_unique(seed):
    rng = np.random.default_rng(seed)
    values = rng.integers(-1, [3, 2**15, 2**31, 2**61][seed % 4], size=4)
    table = rng.choice(values, size=(200, [1, 3, 9][seed % 3]))[::-1]
    _, first, inverse = np.unique(table, axis=0, return_index=True, return_inverse=True)
    assert [found.tolist() for found in group_rows(table)] == [first.tolist(), inverse.tolist()]


def test_grouping_without_rows_or_columns():
    assert [found.tolist() for found in group_rows(np.empty((0, 2), int))] == [[], []]
    assert [found.tolist() for found in group_rows(np.empty((3, 0), int))] == [[0], [0, 0, 0]]


def test_cedents_as_arrays_agree_with_cedents_as_objects(written):
    objects = [rule.antecedent for rule in written]
    cedents = Cedents.of(objects)
    assert [each.clauses for each in cedents] == [each.clauses for each in objects]
    assert cedents.text().to_list() == list(map(str, objects))
    assert cedents.take(slice(None, None, -3)).text().to_list() == list(map(str, objects[::-3]))
    assert cedents.lengths.tolist() == list(map(len, objects))
    assert cedents.mentions("Age").tolist() == ["Age" in each.attributes for each in objects]
    distinct, inverse = cedents.distinct()
    assert list(distinct.take(inverse)) == objects
    assert len(distinct) == len(set(map(str, objects)))


def test_text_order_and_the_way_back_from_a_table(written):
    rules = naive.uncounted(written, STUDY, AWKWARD, [1, 2, 3, 4]).with_columns(number=range(len(written)))
    assert rules["rule"].to_list() == list(map(str, written))
    assert list(rules[simplest_first(rules)]) == sorted(written, key=naive.simplicity)
    for part in rules, rules[:0], rules.filter(condition=""):
        loaded = Rules.from_table(part.to_polars("fisher"), STUDY, rules.attributes, rules.rows)
        assert loaded == part
        assert list(loaded) == list(part)
    assert rules != rules[::-1]
    assert rules != rules.with_columns(number=0)


def test_a_table_that_fourfold_did_not_print_is_refused(rules):
    edited = rules.to_polars().with_columns(antecedent=pl.lit("A(x) ∧ C(x)"))
    with pytest.raises(DataError, match="from_text"):
        Rules.from_table(edited, STUDY, rules.attributes, rules.rows)


def test_measures_of_the_table_in_the_2013_paper():
    expected = {
        "support": 32 / 1500,
        "confidence": 0.313725,
        "lift": 2.015579,
        "leverage": 32 / 1407 - 102 / 1407 * 219 / 1407,
        "conviction": (1 - 219 / 1407) / (1 - 32 / 102),
        "odds_ratio": math.exp(1.005429),
        "double_implication": 0.110727,
        "equivalence": 0.817342,
        "chi_square": 20.909262,
        "base": 32,
        "coverage": 102 / 1500,
        "recall": 32 / 219,
        "relative_risk": (32 / 102) / (187 / 1305),
        "phi": math.sqrt(20.909262 / 1407),
        "fisher": 2.336498e-5,
    }
    found = {name: measure(name, np.int32([[32, 70, 187, 1118]]), 1500)[0] for name in MEASURES}
    assert found == pytest.approx(expected, rel=1e-5)


def test_measures_keep_ties_and_do_not_overflow():
    counts = np.int32([[3, 2, 2, 3]]) * np.int32([[1], [7], [10**8]])
    assert measure("lift", counts, 1).tolist() == [1.2] * 3
    assert measure("chi_square", counts, 1) == pytest.approx([0.4, 2.8, 4e7])


def test_an_undefined_measure_is_null_and_sorts_last(rules):
    assert rules["confidence"].to_list() == [0.75, 1, 3 / 7, 1, None]
    assert rules["conviction"][1] == math.inf
    assert texts(rules.sort("confidence")) == [1, 3, 0, 2, 4]
    assert texts(rules.sort("confidence", descending=False)) == [2, 0, 1, 3, 4]


@pytest.mark.parametrize("missing", ["delete", "secured"])
def test_tables_show_the_counts_of_their_mode(missing):
    study = STUDY.replace(missing=missing)
    rules = Rules.from_text(TEXTS[:1], study, build_matrix(study, TABLE))
    counts = {"a": 3, "b": 1, "c": 0, "d": 2, "n": 6}
    counts |= {"f1x": 0, "fx1": 1, "f0x": 0, "fx0": 0, "fxx": 0} if missing == "secured" else {}
    assert rules.to_polars().select(pl.selectors.integer()).to_dicts() == [counts]
    assert Rules.from_table(rules.to_polars(), study, rules.attributes, rules.rows) == rules


def test_only_the_usual_measures_come_unasked(rules):
    assert "fisher" not in rules.to_polars()
    assert list(rules.to_pandas("fisher", "length")) == [*rules.to_polars().columns, "fisher", "length"]
    assert pl.concat(part.to_polars() for part in rules.slices(2)).equals(rules.to_polars())
    assert [part.to_polars().schema for part in rules[:0].slices()] == [rules.to_polars().schema]


def test_subsets(rules):
    status = pl.Series("status", ["new", "old", "old", None, "new"], pl.Enum(["new", "old"]))
    rules = rules.with_columns(status, twice=pl.col("a") * 2)
    assert str(rules[-1]) == TEXTS[-1]
    assert texts(rules[[3, 0]]) == [3, 0]
    assert texts(rules[rules["confidence"] > 0.8]) == texts(rules[pl.col("confidence") > 0.8]) == [1, 3]
    assert texts(rules.filter(pl.col("twice") > 2, pl.col("fisher") < 1, status="old")) == [1]
    assert texts(rules.filter(status=["new", None])) == [0, 3, 4]
    assert texts(rules.filter(status=[])) == []
    assert texts(rules.filter(pl.any_horizontal(pl.col(SIDES) == ""), length=1)) == [2]
    assert texts(rules.mentioning("A", "C")) == [1, 3, 4]
    assert texts(rules.mentioning("A", side="succedent")) == [3]
    assert rules[::-2]["twice"].to_list() == [0, 6, 6]
    assert rules.filter() == rules


def test_best_is_stable_and_knows_which_way_is_better(rules):
    assert texts(rules.best(3, "confidence")) == [1, 3, 0]
    assert texts(rules.best(1, "fisher")) == [0]
    assert texts(rules.best(9, "a")) == [0, 2, 1, 3, 4]
    assert texts(rules.sort("length", "support")) == [2, 0, 1, 3, 4]


def test_covers(rules):
    assert rules.covers(0).nonzero()[0].tolist() == [0, 1, 2, 3]
    assert rules.covers("B(x) => A(y) / C(x)").nonzero()[0].tolist() == [0, 2, 6]
    assert rules.covers(rules[2]).all()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda rules: rules.sort("confidense"), "Did you mean 'confidence'"),
        (lambda rules: rules.filter(status="new"), "no column 'status'"),
        (lambda rules: rules.with_columns(s=pl.lit("new", pl.Enum(["new"]))).filter(s="nw"), "mean 'new'"),
        (lambda rules: rules.filter("lift > 2"), "expression such as"),
        (lambda rules: rules.filter(pl.col("lift") > "x"), "Polars cannot"),
        (lambda rules: rules.filter(pl.col("a")), "true or false"),
        (lambda rules: rules[[True, False]], "mask of all 5"),
        (lambda rules: rules[[0.5]], "positions"),
        (lambda rules: rules.mentioning("a"), "Did you mean 'A'"),
        (lambda rules: rules.mentioning("A", side="antecedents"), "Did you mean 'antecedent'"),
        (lambda rules: rules.with_columns(lift=1), "computed from the rules"),
        (lambda rules: rules.with_columns(mine=np.zeros(2)), "Polars cannot"),
        (lambda rules: rules.improving("lft"), "Did you mean 'lift'"),
        (lambda rules: replace(rules, matrix=None).covers(0), "saved run"),
    ],
)
def test_mistakes(rules, mistake, message):
    with pytest.raises(StudyError, match=message):
        mistake(rules)


def test_printing(rules):
    assert str(rules[[0, 4]].with_columns(holds=[True, False], note=["\x1b[2J", None])).splitlines() == [
        "2 rules on 7 rows",
        "   a  b  c  d  confidence   lift  holds  rule",
        "0  3  1  0  2       0.750  1.500   True  A(x) => B(x)",
        "                                           note: \\x1b[2J",
        "1  0  0  3  3           -      -  False  A(y) & B(x) => C(x)",
    ]
    many = replace(rules[[0] * 11], work=Work(stopped_by="max_rules"))
    assert repr(many).startswith(
        "11 rules on 7 rows, from a search left incomplete by max_rules; the first 10"
    )
    assert repr(rules[:0]) == "0 rules on 7 rows"


def test_text_stays_text_in_a_notebook_and_a_terminal(written, capsys):
    rules = naive.uncounted(written, STUDY, AWKWARD, [1, 2, 3, 4]).with_columns(**{"<i>": "<script>"})
    page = rules.filter(pl.col("rule").str.contains("<b>"))._repr_html_()
    assert "&lt;b&gt;" in page
    assert not any(tag in page for tag in ("<b>", "<i>", "<script>"))
    rules.show()
    printed = capsys.readouterr().out
    assert printed.count("\n") == 2 + 2 * len(rules)
    assert "\x1b" not in printed
