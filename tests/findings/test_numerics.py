import numpy as np
import polars as pl
import pytest
from scipy import stats

import fourfold as ff
from benchmarks.findings import World, pockets
from fourfold.findings import sums
from fourfold.findings.edges import best_span, nearest_literal
from fourfold.findings.regression import Fit
from fourfold.findings.shapes import Variable
from fourfold.findings.stepwise import DETAIL, Choice, Menu, choose
from fourfold.findings.surprise import adjusted_p, cells, critical_square, deviate
from fourfold.findings.sweeping import Swept
from fourfold.language.syntax import Literal
from fourfold.matrix.bitstrings import unpack
from fourfold.matrix.building import build_matrix
from fourfold.miner.mining import frequent_cedents
from fourfold.study.model import Study
from tests.findings import naive


def test_tails_agree_with_scipy():
    deviates = np.linspace(0, 30, 97)
    assert adjusted_p(deviates) == pytest.approx(2 * stats.norm.sf(deviates), rel=1e-3, abs=0)
    assert adjusted_p(5, np.log(1000)) == pytest.approx(2000 * stats.norm.sf(5), rel=1e-3)
    assert adjusted_p(1, np.log(1000)) == 1
    assert critical_square(0.05, np.log(1e12)) == pytest.approx(stats.chi2.isf(0.05e-12, 1), rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_deviate_follows_fishers_test_into_the_far_tail(seed):
    rng = np.random.default_rng(seed)
    rows, hits = rng.integers(20, 400, 200), rng.integers(10, 1000, 200)
    observed = (rng.random(200) * np.minimum(np.minimum(rows, hits), 40)).astype(int)
    expected = rows * hits / 5000
    exact = np.where(
        observed > expected,
        stats.hypergeom.sf(observed - 1, 5000, hits, rows),
        stats.hypergeom.cdf(observed, 5000, hits, rows),
    )
    tails = stats.norm.sf(np.abs(deviate(observed - expected, cells(rows, expected, 5000, hits))))
    far = exact < 0.05
    assert far.sum() > 50
    assert tails[far] == pytest.approx(exact[far], rel=0.25, abs=0)


def test_an_empty_margin_is_no_surprise():
    rows, expected = np.array([0.0, 10, 100]), np.array([0.0, 0, 30])
    assert not deviate(np.zeros(3), cells(rows, expected, 100, np.array([30, 0, 30]))).any()


@pytest.mark.parametrize(("bits", "error"), [(4, 0.15), (12, 0.001)])
def test_sums_agree_with_adding_rows_up(bits, error):
    world = World(np.random.default_rng(0), 3000, null=True)
    pockets(world)
    parts = [
        {"literals": {"Age": {"cut": 2}, "Reading1": {"interval": 2}}, "join": "or"},
        {"literals": {"Diet": {"subset": 1}}, "length": [0, 1]},
    ]
    study = Study(antecedent=parts, succedent={"literals": {"Event": {"subset": 1}}})
    matrix = build_matrix(study, world.table())
    cedents = frequent_cedents(study, matrix, "antecedent", 1)
    rows = np.array([unpack(matrix.truth(cedent)[0], matrix.rows) for cedent in cedents])
    weights = np.array([np.full(3000, 0.37), world.rng.random(3000), world.rng.uniform(-0.5, 0.5, 3000)])
    # Errors that grow only with the root of the rows show that the rounding has no bias.
    misses = sums.sums(matrix, cedents, weights, bits) - weights @ rows.T
    assert (np.abs(misses) < error * np.sqrt(rows.sum(axis=1))).all()


@pytest.mark.parametrize("strength", [0.5, 3, 100])
def test_fit_agrees_with_a_general_optimiser_even_under_separation(strength):
    rng = np.random.default_rng(1)
    design = np.vstack([np.ones(600), rng.normal(size=(2, 600)), rng.random(600) < 0.1]).astype(np.float32)
    hits, tested = rng.logistic(size=600) < strength * (design[1] + design[3]), rng.random(600) < 0.9
    fit = Fit(design, hits & tested, tested, np.zeros(4)).converged()
    coefficients, deviance = naive.logistic(design[:, tested], hits[tested])
    assert fit.deviance == pytest.approx(deviance, abs=0.01)
    assert fit.coefficients == pytest.approx(coefficients, rel=0.02, abs=0.02)
    rise = naive.logistic(design[:3, tested], hits[tested])[1] - deviance
    assert fit.likelihood_ratio(np.arange(4) == 3) == pytest.approx(rise, abs=0.02)


@pytest.mark.parametrize("seed", range(10))
def test_no_single_move_improves_a_choice(seed):
    rng = np.random.default_rng(seed)
    columns = rng.normal(size=(12, 300)) + rng.normal(size=300)
    response = rng.normal(0, 0.3, 12) @ columns + rng.normal(size=300)
    table, family = np.vstack([columns, response]), np.arange(12) // 2
    prices, tolls, rivals = np.full(6, 15.0), rng.choice([0.0, 4.0], 12), np.zeros((6, 6), bool)
    menu = Menu(family, table @ table.T, prices, tolls, rivals, np.eye(6, dtype=int), least=0, room=12)
    choice = choose(Choice.empty(menu), np.ones(12, bool))

    def cost(chosen):
        price = (15 - DETAIL) * len(set(family[chosen])) + (DETAIL + tolls) @ chosen
        return naive.residual_squares(columns[chosen], response) + price

    assert choice.chosen.any()
    assert choice.cost == pytest.approx(cost(choice.chosen))
    assert all(cost(choice.chosen ^ move) > choice.cost for move in np.eye(12, dtype=bool))


@pytest.mark.parametrize("seed", range(5))
def test_sweeping_in_and_out_gives_the_least_squares_fit(seed):
    rng = np.random.default_rng(seed)
    table = rng.normal(size=(9, 200)) * rng.lognormal(size=(9, 1)) + rng.normal(size=200)
    swept, chosen = Swept.of(table @ table.T), np.zeros(9, bool)
    for column in rng.integers(8, size=300):
        swept, chosen[column] = swept.on(column), not chosen[column]
        coefficients = np.linalg.lstsq(table[chosen].T, table.T)[0]
        left = table - coefficients.T @ table[chosen]
        assert swept.response[chosen] == pytest.approx(coefficients[:, -1])
        assert swept.diagonal[~chosen] == pytest.approx((left**2).sum(axis=1)[~chosen])


@pytest.mark.parametrize("truth", [(0, 23), (23, 60), (14, 37), (31, 33)])
def test_a_pockets_raw_edges_are_found_inside_the_bins(truth):
    table = pl.DataFrame({"Hour": np.arange(600) % 60, "Event": np.arange(600) % 7 == 0})
    sides = {
        "antecedent": {"literals": {"Hour": {"cut": 2}}},
        "succedent": {"literals": {"Event": {"subset": 1}}},
    }
    matrix = build_matrix(
        ff.Study(attributes={"Hour": {"cuts": [20, 40]}}, quantifier={"base": 1}, **sides), table
    )
    variable = Variable(matrix, matrix.attributes["Hour"], min_rows=1)
    excess = np.zeros(60)
    excess[slice(*truth)] = 10
    cut = Literal(variable.attribute, 0b110 if truth[0] else 0b001)
    assert best_span(cut, excess, np.full(60, 2.0)) == truth
    nearest, is_exact = nearest_literal(variable, truth)
    assert (str(nearest), is_exact) == (
        {0: "Hour(<20)", 23: "Hour(>=20)"}.get(truth[0], "Hour(20..<40)"),
        False,
    )
