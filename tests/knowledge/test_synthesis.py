import tomllib
from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from fourfold.knowledge.filtering import filter_rules, unexplained
from fourfold.knowledge.items import resolve
from fourfold.knowledge.synthesis import is_indicated, rules_behind, synthesise
from fourfold.matrix.building import build_matrix
from fourfold.miner.mining import mine
from fourfold.study.model import Study
from tests.knowledge.studies import men, mined
from tests.miner import random_studies


def test_the_papers_table_4():
    assert [is_indicated(*counts) for counts in [(28, 1), (7, 4), (18, 12), (2, 0)]] == [
        True,
        False,
        False,
        False,
    ]


def test_pasting_a_hypothesis_explains_the_rules_that_it_counted():
    relations = Counter()
    for seed in range(35):
        study, table = random_studies.example(seed, rows=60, gaps=3)
        matrix = build_matrix(study, table)
        rules = mine(study, matrix, progress=False)
        rules = rules[:: len(rules) // 300 + 1]
        for hypothesis in synthesise(rules):
            accepted = study.replace(**tomllib.loads(hypothesis.lines))
            explained = ~unexplained(filter_rules(rules, resolve(accepted, matrix)))
            leading = rules.antecedents.mentions(hypothesis.cause) & rules.succedents.mentions(
                hypothesis.effect
            )
            assert rules_behind(rules, hypothesis).tolist() == np.flatnonzero(explained & leading).tolist()
            assert (hypothesis.inside, hypothesis.outside) == (
                sum(leading & explained),
                sum(leading & ~explained),
            )
            relations[hypothesis.relation] += 1
    assert min(relations["raises"], relations["lowers"]) > 10


@pytest.mark.parametrize("relation", ["raises", "lowers"])
@pytest.mark.parametrize(
    ("cause", "effect"), [("Dose", "Level"), ("Dose", "Ill(yes)"), ("Treated(yes)", "Ill(yes)")]
)
def test_each_of_the_six_types_is_found_first(cause, relation, effect):
    rng = np.random.default_rng(0)
    dose, noise = rng.integers(0, 5, (2, 3000))
    level = np.clip((dose if relation == "raises" else 4 - dose) + rng.integers(-1, 2, 3000), 0, 4)
    columns = {"Dose": dose, "Level": level, "Noise": noise}
    columns |= {"Treated": np.where(dose > 2, "yes", "no"), "Ill": np.where(level > 2, "yes", "no")}
    literals = {name: {"cut": 2} if name in ("Dose", "Level") else {"subset": 1} for name in columns}
    study = Study(
        antecedent=[{"literals": {name: literals[name] for name in (cause.split("(")[0], "Noise")}}],
        succedent=[{"literals": {name: literals[name] for name in [effect.split("(")[0]]}}],
        quantifier={"base": 20, "lift": 1.2},
    )
    best = synthesise(mine(study, build_matrix(study, pl.DataFrame(columns)), progress=False))[0]
    assert (best.formula, best.indicated) == (f"{cause} {relation} {effect}", True)


def test_what_is_known_is_not_proposed():
    before = {each.formula: each for each in synthesise(*mined(men()))}
    rules, items = mined(men("BMI raises Diabetes", "Hypertension affects Marital"))
    after = {each.formula: each for each in synthesise(rules, items)}
    dropped = {(before[formula].cause, before[formula].effect) for formula in before.keys() - after.keys()}
    assert dropped == {("BMI", "Diabetes"), ("Marital", "Hypertension")}
    age = after["Age raises Diabetes(yes)"]
    assert age.new == unexplained(rules)[rules_behind(rules, age)].sum() < age.inside


def test_a_fixed_range_is_a_boolean_effect():
    succedent = [{"literals": {"Diastolic": {"categories": [">=80"]}}}]
    formulas = [each.formula for each in synthesise(*mined(men(succedent=succedent)))]
    assert "BMI raises Diastolic(>=80)" in formulas


def test_the_rules_behind_need_no_data_unless_a_premise_is_counted():
    rules, items = mined(men())
    for hypothesis in synthesise(rules, items):
        assert len(hypothesis.behind(replace(rules, matrix=None))) == hypothesis.inside
