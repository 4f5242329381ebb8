"""Whatever is printed parses back, whatever parses keeps its meaning, and nothing else crashes."""

from contextlib import suppress
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from fourfold.errors import TextError
from fourfold.language.attributes import Attribute
from fourfold.language.categories import bin_names
from fourfold.language.formulas import Formula
from fourfold.language.parsing import mentions, parse_cedent, parse_formula, parse_rule
from fourfold.language.syntax import Cedent, Literal, Rule

PIECES = [
    *'()&|~,/"\\=<>∧∨¬↑→+-. \n\t\x00\x1b\u202eaAé1',
    *["=>", "..", "..<", ">=", "raises", "independent", " of", "yes", "1.0", "😀"],
]
awkward = st.lists(st.sampled_from(PIECES), max_size=4).map("".join) | st.text(max_size=4)
edge_values = st.one_of(
    st.lists(kind, min_size=1, max_size=4, unique=True)
    for kind in [st.integers(), st.floats(allow_nan=False, allow_infinity=False), st.dates()]
)


@st.composite
def attributes(draw, name):
    hidden = draw(st.booleans())
    if draw(st.booleans()):
        categories = draw(st.lists(awkward, min_size=1, max_size=5, unique=True))
        return Attribute(name, tuple(categories), draw(st.booleans()), hidden=hidden)
    edges = tuple(map(str, sorted(draw(edge_values))))
    closed = draw(st.sampled_from(["left", "right"]))
    labels = st.lists(awkward, min_size=len(edges) + 1, max_size=len(edges) + 1, unique=True).map(tuple)
    return Attribute(name, draw(st.just(bin_names(edges, closed)) | labels), True, edges, closed, hidden)


@st.composite
def vocabularies(draw):
    names = draw(st.lists(awkward, min_size=2, max_size=3, unique=True))
    return {name: draw(attributes(name)) for name in names}


def cedents(choices, min_size=0):
    def literals_of(attribute):
        masks = st.integers(1, (1 << len(attribute.categories)) - 1)
        positive = masks.map(lambda mask: Literal(attribute, mask))
        return positive | positive.map(Literal.__invert__)

    clauses = st.lists(st.one_of(map(literals_of, choices)), min_size=1, max_size=3).map(tuple)
    return st.lists(clauses, min_size=min_size, max_size=2).map(tuple).map(Cedent)


@given(vocabularies(), st.data())
def test_rules(vocabulary, data):
    rule = Rule(*(data.draw(cedents(vocabulary.values())) for _ in range(3)))
    assert str(rule).isprintable()
    assert parse_rule(str(rule), vocabulary) == rule
    assert set(mentions(str(rule))) == set((rule.antecedent & rule.succedent & rule.condition).attributes)


@given(vocabularies(), st.data())
def test_formulas(vocabulary, data):
    cause, *others = vocabulary.values()
    relation = data.draw(st.sampled_from(["determines", "affects", "independent of"]))
    formula = Formula(cause, relation, data.draw(cedents(others, min_size=1)))
    assert parse_formula(str(formula), vocabulary) == formula


BOOLEANS = {name: Attribute(name, ("no", "yes")) for name in "ABC"}
expressions = st.recursive(
    st.sampled_from("ABC"),
    lambda inner: st.tuples(st.just("~"), inner) | st.tuples(st.sampled_from("&|"), inner, inner),
    max_leaves=7,
)


def written(expression):
    match expression:
        case ("~", operand):
            return f"~{written(operand)}"
        case (operator, left, right):
            return f"({written(left)} {operator} {written(right)})"
    return expression


def value_of(expression, row):
    match expression:
        case ("~", operand):
            return 1 - value_of(operand, row)
        case (operator, left, right):
            return (min if operator == "&" else max)(value_of(left, row), value_of(right, row))
    return row[expression]


@given(expressions)
def test_multiplying_out_keeps_the_three_valued_meaning(expression):
    cedent = parse_cedent(written(expression), BOOLEANS)
    for values in product([0, 0.5, 1], repeat=3):
        row = dict(zip("ABC", values, strict=True))
        clauses = [
            [
                row[literal.attribute.name] if literal.mask == 0b10 else 1 - row[literal.attribute.name]
                for literal in clause
            ]
            for clause in cedent.clauses
        ]
        assert min(map(max, clauses)) == value_of(expression, row)


@given(st.lists(st.sampled_from([*PIECES, "A", "B(", "C(yes)"]), max_size=10).map("".join))
def test_any_text_parses_or_raises_a_text_error(text):
    for parse in (parse_rule, parse_cedent, parse_formula, lambda text, _: mentions(text)):
        with suppress(TextError):
            parse(text, BOOLEANS)
