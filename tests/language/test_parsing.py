import pytest

from fourfold.errors import TextError
from fourfold.language.attributes import Attribute
from fourfold.language.categories import bin_names, category_mask, positive_category
from fourfold.language.parsing import mentions, parse_cedent, parse_formula, parse_rule
from fourfold.language.syntax import Cedent


def binned(name, *edges, closed="left", labels=None):
    return Attribute(name, labels or bin_names(edges, closed), True, edges, closed)


VOCABULARY = {
    attribute.name: attribute
    for attribute in [
        binned("BMI", "22", "25", "28"),
        binned("Age", "25", "45", "65", closed="right"),
        binned("Change", "-5", "-0.5", "1e-05"),
        binned("Seen", "2020-01-01", "2021-01-01"),
        binned("Salary", "10", "20", labels=("low", "avg", "high")),
        Attribute("Diet", ("poor", "fair", "good", "very good"), ordinal=True),
        Attribute("Visits", ("0", "1", "2", "5"), ordinal=True),
        Attribute("Flag", ("0", "1"), ordinal=True),
        Attribute("Smoking", ("daily", "former", "never"), hidden=True),
        Attribute("Sex", ("female", "male")),
        Attribute("Diabetes", ("no", "yes")),
        Attribute("Stroke", ("No", "Yes")),
        Attribute("income", ("<=50K", ">50K")),
        Attribute("veil color", ("w", "a, b")),
    ]
}


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("BMI(22..<25,25..<28)", "BMI(22..<28)"),
        ("BMI( ≥ 28.0 , <22)", "BMI(<22, >=28)"),
        ("BMI(<25, >=25)", "BMI(<22, >=22)"),
        ("Age(25<..<=45, 45<..65)", "Age(25<..65)"),
        ("Age(≤25, >65)", "Age(<=25, >65)"),
        ("Change(-5..<0.00001)", "Change(-5..<1e-05)"),
        ("Seen(2020-01-01..<2021-01-01)", "Seen(2020-01-01..<2021-01-01)"),
        ("Salary(>=10)", "Salary(avg, high)"),
        ("Diet(fair..very good)", "Diet(fair, good, very good)"),
        ("Diet(<good)", "Diet(poor, fair)"),
        ("Visits(>1.5, 0.0)", "Visits(0, 2, 5)"),
        ("income(>50K)", 'income(">50K")'),
        ('veil color ("a, b")', '"veil color"("a, b")'),
        ("Diabetes(YES) ∧ ¬Stroke", "Diabetes(yes) & ~Stroke(Yes)"),
        ("~~Smoking(never)", "Smoking(never)"),
        ("~(Flag ∨ Smoking(never))", "~Flag(1) & ~Smoking(never)"),
        ("~(Flag & Sex(male))", "~Flag(1) | ~Sex(male)"),
        ("Flag | Sex(male) & Diabetes", "(Flag(1) | Sex(male)) & (Flag(1) | Diabetes(yes))"),
        ("((Flag)) & (Sex(male) | Diabetes)", "Flag(1) & (Sex(male) | Diabetes(yes))"),
        ("", ""),
    ],
)
def test_cedents_print_in_one_spelling(written, printed):
    assert str(parse_cedent(written, VOCABULARY)) == printed


@pytest.mark.parametrize(
    "text",
    [
        "BMI(>=28) & Smoking(former, never) => Diabetes(yes)",
        "Age(25<..65) & (~Flag(1) | Diet(poor)) => Diabetes(yes) | Stroke(Yes) / Sex(male)",
        "=> Diabetes(yes)",
        "Diabetes(yes) => / Sex(male)",
    ],
)
def test_rules_print_as_written(text):
    assert str(parse_rule(text, VOCABULARY)) == text


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("BMI ↑↑ Age", "BMI raises Age"),
        ("BMI↑↓Diet", "BMI lowers Diet"),
        ("BMI ↑+ Diabetes(yes)", "BMI raises Diabetes(yes)"),
        ("BMI ↑- Diabetes", "BMI lowers Diabetes(yes)"),
        ("BMI ↑− Flag", "BMI lowers Flag(1)"),
        ("BMI →+ Diabetes | Stroke", "BMI raises Diabetes(yes) | Stroke(Yes)"),
        ("Smoking(daily) & Sex(male) →- Stroke", "Smoking(daily) & Sex(male) lowers Stroke(Yes)"),
        ("BMI determines Diabetes", "BMI determines Diabetes"),
        ("veil color affects income", '"veil color" affects income'),
        ("Sex independent  of Stroke", "Sex independent of Stroke"),
    ],
)
def test_formulas_in_both_spellings(written, plain):
    formula = parse_formula(written, VOCABULARY)
    assert str(formula) == plain
    assert parse_formula(plain, VOCABULARY) == formula


def test_a_bare_yes_no_attribute_is_boolean_only_where_a_direction_is_needed():
    assert isinstance(parse_formula("BMI raises Flag", VOCABULARY).effect, Cedent)
    assert parse_formula("BMI affects Flag", VOCABULARY).effect == VOCABULARY["Flag"]


@pytest.mark.parametrize(
    ("parse", "text", "fault", "mend"),
    [
        (parse_rule, "Flag & BMX(>=28) => Diabetes", "BMX", "Did you mean 'BMI'"),
        (parse_rule, "Smoking(daily, nevre) => Diabetes", "nevre", "Did you mean 'never'"),
        (parse_rule, "BMI(>=27) => Diabetes", ">=27", "Its edges are 22, 25, 28"),
        (parse_rule, "BMI(22..28) => Diabetes", "22..28", "write 22..<28"),
        (parse_rule, "Age(>=45) => Diabetes", ">=45", "write >45"),
        (parse_rule, "BMI(28..<22) => Diabetes", "28..<22", "holds no category"),
        (parse_rule, "BMI(30) => Diabetes", "30", "such as >=28"),
        (parse_rule, "Sex(>female) => Diabetes", ">female", "needs an `order`"),
        (parse_rule, "Sex => Diabetes", "Sex", "as in Sex(male)"),
        (parse_rule, "Sex(male => Diabetes(yes)", "(", "not closed"),
        (parse_rule, 'Flag & "Sex(male) => Diabetes', '"', "quote is not closed"),
        (parse_rule, r'Sex("m\ale") => Diabetes', r'"m\ale"', "backslash"),
        (parse_rule, "Sex(male,) => Diabetes", ")", "Expected a category"),
        (parse_rule, "Sex() => Diabetes", ")", "Expected a category"),
        (parse_rule, "Sex(male) and Flag => Diabetes", "and Flag", "Write &"),
        (parse_rule, "not Flag => Diabetes", "not Flag", "Write ~"),
        (parse_rule, "Sex(male) -> Diabetes", "-", "Write =>"),
        (parse_rule, "BMI >= 28 => Diabetes", ">", "in brackets"),
        (parse_rule, "Flag => (Stroke | Diabetes", "", "closing bracket"),
        (parse_rule, "Flag & Diabetes", "", "A rule looks like"),
        (parse_rule, "Flag & => Diabetes", "=>", "not expected"),
        (parse_formula, "BMI rises Diabetes(yes)", "rises", "Did you mean 'raises'"),
        (parse_formula, "BMI", "", "Knowledge looks like"),
        (parse_formula, "BMI increases Diabetes", "increases", "Did you mean 'raises'"),
        (parse_formula, "mg/dl raises Diabetes", "/", "double quotes"),
        (parse_formula, "Smoking raises Diabetes", "Smoking", "give their order"),
        (parse_formula, "BMI raises BMI(>=28)", "BMI raises BMI(>=28)", "both sides"),
    ],
)
def test_errors_mark_the_fault_and_offer_the_mend(parse, text, fault, mend):
    with pytest.raises(TextError) as raised:
        parse(text, VOCABULARY)
    message, shown, underline = str(raised.value).split("\n")
    assert mend in message
    assert shown[underline.index("^") : len(underline)] == fault


def test_errors_show_a_window_of_a_long_text_without_control_characters():
    with pytest.raises(TextError) as raised:
        parse_cedent("Flag & " * 500 + "\x1b[2J" + " & Flag" * 500, VOCABULARY)
    assert len(str(raised.value)) < 400
    assert "\x1b" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("~" * 5000 + "Flag", "nested at most 100"),
        ("(Flag & " * 3000 + "Flag" + ")" * 3000, "nested at most 100"),
        (" | ".join(["Flag & Diabetes & Stroke"] * 30), "more than 2,000 literals"),
        ("Flag & " * 20_000, "limit is 100,000"),
    ],
    ids=["negations", "brackets", "multiplied out", "length"],
)
def test_limits(text, limit):
    with pytest.raises(TextError, match=limit):
        parse_cedent(text, VOCABULARY)


def test_mentions_needs_no_vocabulary():
    assert mentions('"a b"(1..<2, >=5) & C(">50K") => D / E(<2020-01-01)') == {
        "a b": ["1", "2", "5"],
        "C": [],
        "D": [],
        "E": ["2020-01-01"],
    }
    assert mentions("A independent of B(>=0)") == {"A": [], "B": ["0"]}
    with pytest.raises(TextError, match="raises"):
        mentions("A rises B", "formula")


def test_categories_given_as_values():
    assert category_mask(VOCABULARY["Visits"], 2.0) == 0b100
    assert category_mask(Attribute("A", ("false", "true")), True) == 0b10
    assert category_mask(Attribute("A", ("7", "007")), "007") == 0b10


def test_positive_category():
    assert positive_category(Attribute("A", ("Yes", "No"))) == 0b01
    assert positive_category(VOCABULARY["Flag"]) == 0b10
    assert positive_category(VOCABULARY["Visits"]) is None
    assert positive_category(VOCABULARY["Sex"]) is None
