import random
import re
from collections import Counter
from itertools import product

import numpy as np
import pytest

from fourfold.errors import StudyError
from fourfold.language.attributes import Attribute
from fourfold.language.parsing import parse_rule
from fourfold.language.syntax import Cedent, Literal, Rule
from fourfold.logic import moves
from fourfold.logic.classes import is_sound
from fourfold.logic.deduction import deduce, entails, is_plain, is_vacuous
from fourfold.logic.quantifiers import Thresholds, classes_of
from fourfold.study.model import Quantifier
from tests.logic import naive

MODES = ["delete", "secured", "optimistic", "ignore"]
PLACES = ["a", "b", "c", "d", "ab", "ac", "cd", "bd", "abcd", ""]
CRITICAL = {"p": 0.5, "alpha": 0.2}
QUANTIFIERS = {
    "Base": [{"base": 2}],
    "Ceil": [{"ceiling": 1}],
    "I": [
        {"confidence": 0.6},
        {"lower_critical_implication": CRITICAL},
        {"upper_critical_implication": CRITICAL},
    ],
    "D": [{"double_implication": 0.5}, {"lower_critical_double_implication": CRITICAL}],
    "E": [{"equivalence": 0.6}, {"upper_critical_equivalence": CRITICAL}],
    "F": [{"lift": 1.2}, {"fisher": 0.3}, {"chi_square": 0.3}, {"simple_deviation": 0.1}],
    "BA": [{"below_average": 0.2}],
    "OA": [{"outside_average": 0.2}],
    "I F": [{"confidence": 0.6, "lift": 1.2}],
    "I E": [{"confidence": 0.6, "equivalence": 0.6}],
}
ALL = set(QUANTIFIERS) - {"I F", "I E"}
VOCABULARY = {name: Attribute(name, ("x", "y", "z")) for name in "ABCD"}


def rule(text):
    return parse_rule(text, VOCABULARY)


def classes(names):
    return frozenset({"Base", *names.split()})


def quantifiers(missing):
    for names, examples in QUANTIFIERS.items():
        if missing != "optimistic" or names not in ("Ceil", "BA", "OA"):
            yield from (Quantifier(**example) for example in examples)


def random_pairs(seed, missing, count):
    rng = random.Random(f"{seed}{missing}")
    sizes = {"A": 3, "B": 2, "C": 2}
    hidden = missing == "ignore"
    attributes = [
        Attribute(name, tuple("xyz"[:n]), hidden=hidden and name == "B") for name, n in sizes.items()
    ]
    for _ in range(count):
        plain = rng.random() < 0.5
        premise = naive.random_rule(rng, attributes, plain)
        yield premise, naive.related_rule(rng, premise, attributes, plain), attributes


def test_numbers_of_sound_move_sets():
    every = list(product("abcd", repeat=2))
    sound = Counter()
    for chosen in product([False, True], repeat=len(every)):
        chosen_moves = frozenset(move for move, taken in zip(every, chosen, strict=True) if taken)
        if is_sound(chosen_moves, classes("")):
            sound.update(name for name in ALL if is_sound(chosen_moves, classes(name)))
        else:
            sound.update(name for name in ("F", "BA", "OA") if is_sound(chosen_moves, classes(name)))
    expected = {
        "Base": 8192,
        "Ceil": 4608,
        "I": 5120,
        "D": 5120,
        "E": 5120,
        "F": 8080,
        "BA": 11552,
        "OA": 4588,
    }
    assert sound == expected


@pytest.mark.parametrize(
    ("premise", "conclusion", "sound"),
    [
        ("A(x) => B(x)", "A(x) => B(x) | C(x)", {"Base", "I"}),
        ("A(x) => B(x) & C(x)", "A(x) => B(x)", {"Base", "I"}),
        ("A(x) & C(x) => B(x)", "A(x) => B(x) | ~C(x)", {"Base", "I"}),
        ("A(x) => B(x)", "A(x) => B(x, y)", {"Base", "I"}),
        ("A(x) => B(x)", "A(x, y) => B(x)", {"Base"}),
        ("A(x) => B(x)", "B(x) => A(x)", ALL - {"I"}),
        ("A(x) => B(x) & C(x)", "A(x) & C(x) => B(x)", {"Base", "Ceil", "I"}),
        ("A(x) & C(x) => B(x) | D(x)", "A(x) | ~B(x) => C(x) | ~D(x)", {"Base", "D", "E"}),
        ("A(x) => B(x)", "A(x) & C(x) => B(x)", set()),
        ("A(x) => B(x)", "~B(x) => ~A(x)", set()),
        ("A(x) & C(y) => B(x)", "~C(x, z) & A(x) => B(x)", ALL),
        ("=> B(x)", "C(x) => D(x)", {"F", "BA", "OA"}),
        ("A(x) => B(x) / C(x)", "A(x) => B(x, y) / ~C(y, z)", {"Base", "I"}),
        ("A(x) => B(x) / C(x)", "A(x) => B(x)", set()),
        ("A(x) => B(x)", "A(x) => B(x) / C(x)", set()),
    ],
)
@pytest.mark.parametrize("missing", MODES)
def test_known_deductions(premise, conclusion, sound, missing):
    assert {name for name in ALL if entails(rule(premise), rule(conclusion), classes(name), missing)} == sound


@pytest.mark.parametrize("conclusion", ["A(x) => B(x) & (C(x) | ~C(x))", "A(x) & C(x, y, z) => B(x)"])
def test_a_tautology_is_not_harmless_where_a_gap_makes_it_unknown(conclusion):
    pair = rule("A(x) => B(x)"), rule(conclusion)
    assert [missing for missing in MODES if entails(*pair, classes("I"), missing)] == ["optimistic", "ignore"]


def test_the_hidden_category_takes_part():
    for hidden in False, True:
        vocabulary = {name: Attribute(name, ("x", "y"), hidden=hidden) for name in "AB"}
        pair = (parse_rule(text, vocabulary) for text in ("A(x) => ~B(x)", "A(x) => B(y)"))
        assert entails(*pair, classes("I"), "ignore") is not hidden


def test_a_contradiction_can_be_true_only_if_gaps_are_filled_in_its_favour():
    contradiction = rule("A(x) & A(y) => B(x)")
    assert [m for m in MODES if not is_vacuous(contradiction, classes("I"), m)] == ["optimistic"]
    assert entails(contradiction, rule("C(x) => D(x)"), classes("F"), "secured")
    assert not is_vacuous(rule("A(x) => B(x)"), classes("F"))


@pytest.mark.parametrize("gaps", [False, True])
def test_folding_finds_the_moves_of_all_rows(gaps):
    rng = random.Random(0)
    for premise, conclusion, attributes in random_pairs(0, "delete" if gaps else "ignore", 300):
        condition = Cedent.of(*[naive.random_literal(rng, attributes[0], True)] * (rng.random() < 0.2))
        premise = Rule(premise.antecedent, premise.succedent, condition)
        expected = naive.moves(premise, conclusion, attributes, gaps)
        assert set(moves.find_moves(premise, conclusion, gaps)) == {
            (PLACES[x], PLACES[y]) for x, y in expected
        }


@pytest.mark.parametrize("missing", MODES)
def test_no_accepted_deduction_has_a_counterexample_in_a_small_matrix(missing):
    tried = set()
    for premise, conclusion, attributes in random_pairs(1, missing, 600):
        accepted = [q for q in quantifiers(missing) if entails(premise, conclusion, classes_of(q), missing)]
        if not accepted:
            continue
        kinds = frozenset(naive.moves(premise, conclusion, attributes, missing != "ignore"))
        before, after = naive.tables(kinds, 4 if len(kinds) > 10 else 6)
        for quantifier in (q for q in accepted if (kinds, str(q)) not in tried):
            tried.add((kinds, str(quantifier)))
            holds = Thresholds.of(quantifier, 0, missing).holds
            assert holds(after[holds(before)]).all(), (premise, conclusion, quantifier)
    assert len(tried) > 300


@pytest.mark.parametrize("missing", MODES)
def test_every_no_between_plain_rules_comes_with_a_real_counterexample(missing):
    rng = random.Random(missing)
    refuted = 0
    for premise, conclusion, _ in random_pairs(2, missing, 80):
        quantifier = rng.choice(list(quantifiers(missing)))
        deduction = deduce(premise, conclusion, quantifier, missing)
        assert bool(deduction) == entails(premise, conclusion, classes_of(quantifier), missing)
        if not deduction and is_plain(premise) and is_plain(conclusion):
            assert deduction.counterexample, deduction
        if example := deduction.counterexample:
            refuted += 1
            counts = np.array([count(each, example, missing) for each in (premise, conclusion)])
            assert Thresholds.of(quantifier, 0, missing).holds(counts).tolist() == [True, False]
            assert [tuple(row[:4]) for row in counts] == [example.premise, example.conclusion]
    assert refuted > 30


def count(rule, example, missing):
    attributes = {literal.attribute for literal in (*rule.antecedent, *rule.succedent)}

    def position(attribute, category):
        if category is None:
            return len(attribute.categories) if missing == "ignore" else None
        return attribute.categories.index(category)

    rows = example.to_polars().rows(named=True) or [{}] * sum(example.copies)
    cells = [naive.cell(rule, {each: position(each, row[each.name]) for each in attributes}) for row in rows]
    return np.bincount(cells, minlength=9)


@pytest.mark.parametrize(
    "thresholds",
    [
        {"base": 500, "confidence": 0.99},
        {"support": 0.3, "confidence": 0.5},
        {"base": 30, "lift": 20},
        {"base": 30, "ceiling": 31, "fisher": 1e-12},
        {"base": 10, "below_average": 0.9},
    ],
)
def test_counterexamples_meet_demanding_thresholds(thresholds):
    quantifier = Quantifier(**thresholds)
    example = deduce(rule("A(x) => B(x)"), rule("A(x, y) => B(x)"), quantifier, "delete").counterexample
    holds = Thresholds.of(quantifier, sum(example.copies), "delete").holds
    assert holds(np.array([example.premise, example.conclusion])).tolist() == [True, False]


@pytest.mark.parametrize(
    ("premise", "conclusion", "thresholds", "words"),
    [
        ("A(x) => B(x)", "A(x) => B(x, y)", {"confidence": 0.9}, "Yes. .*confidence cannot fall"),
        ("A(x) => B(x)", "B(x) => A(x)", {"lift": 2}, "Yes. .*sides swapped"),
        ("A(x) => B(x)", "A(x) => ~B(y, z)", {"lift": 2}, "Yes. .*say the same"),
        ("=> B(x)", "A(x) => C(x)", {"lift": 2}, "Yes. .*never be true.*neither side"),
        (
            "A(x) => B(x)",
            "A(x) & C(x) => B(x)",
            {},
            r"No. A row with A\(x\) & B\(x\) & C\(y\) satisfies both",
        ),
        ("A(x) => B(x)", "A(x) => B(x) / C(x)", {}, "No. .*different conditions"),
        ("A(x) => B(x)", "B(x) => A(x)", {"support": 1, "confidence": 1}, "No. .*unproved, not refuted"),
    ],
)
def test_reasons(premise, conclusion, thresholds, words):
    assert re.match(words, str(deduce(rule(premise), rule(conclusion), Quantifier(**thresholds), "delete")))


def test_long_rules_do_not_take_a_product_of_their_attributes():
    literals = [Literal(Attribute(f"A{i}", tuple("wxyz")), 1) for i in range(200)]
    antecedent = Cedent(tuple(zip(literals[:50], literals[50:100], strict=True)))
    premise = Rule(antecedent, Cedent.of(*literals[100:]))
    assert entails(premise, Rule(antecedent, Cedent((tuple(literals[100:]),))), classes("I"))
    assert not entails(premise, Rule(premise.succedent, antecedent), classes("I"))


def test_too_many_interlocking_disjunctions_are_refused(monkeypatch):
    monkeypatch.setattr(moves, "MAX_STATES", 1000)
    literals = [Literal(Attribute(f"A{i}", ("x", "y")), 1) for i in range(60)]
    pairs = Cedent(tuple(zip(literals[:30], literals[30:], strict=True)))
    with pytest.raises(StudyError, match="interlocking"):
        entails(Rule(Cedent((tuple(literals),)), Cedent()), Rule(pairs, Cedent()), classes("I"))
