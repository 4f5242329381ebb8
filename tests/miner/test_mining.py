import random
from collections import Counter

import numpy as np
import pytest

from fourfold.errors import StudyError
from fourfold.matrix.building import build_matrix
from fourfold.miner import jobs, mining, walk
from fourfold.miner.mining import mine
from fourfold.miner.pieces import Piece
from fourfold.rules.counting import count_rules
from fourfold.rules.measures import MEASURES
from fourfold.rules.relevant import relevant_rules
from fourfold.study.model import Study
from tests.miner import naive, random_studies


def example(seed, rows, gaps, sizes, base=None):
    """The first study from this seed on whose number of relevant rules is in range."""
    for attempt in range(1000):
        study, table = random_studies.example(f"{seed}/{attempt}", rows, gaps, base)
        matrix = build_matrix(study, table)
        if relevant_rules(study, matrix.attributes).total() in sizes:
            return study, matrix
    raise AssertionError("no study of that size")


def as_lists(rules):
    return [rules.counts.tolist(), *(side.text().to_list() for side in rules.sides.values())]


def assert_like_naive(study, matrix):
    rules, expected = mine(study, matrix), naive.mine(study, matrix)
    cells = rules.counts.shape[1]
    found = {
        naive.plain(rule): tuple(counts) for rule, counts in zip(rules, rules.counts.tolist(), strict=True)
    }
    assert found == {rule: counts[:cells] for rule, counts in expected.items()}
    assert len(rules) == len(expected)
    recounted = count_rules(matrix, *rules.sides.values()).tolist()
    assert recounted == [list(expected[rule]) for rule in found]


@pytest.mark.parametrize("seed", range(150))
def test_small_tables_give_the_naive_rules(seed):
    assert_like_naive(*example(seed, rows=30, gaps=3, sizes=range(10, 1200)))


@pytest.mark.parametrize("seed", range(25))
def test_tables_tall_enough_to_project_give_the_naive_rules(seed):
    study, matrix = example(seed, rows=700, gaps=2, sizes=range(200, 1200), base=20)
    quick = {key: None for key, value in study.quantifier if "critical" in key or key == "fisher"}
    assert_like_naive(study.replace(quantifier=study.quantifier.replace(**quick)), matrix)


@pytest.mark.parametrize("seed", range(60))
def test_the_size_of_the_search_is_the_number_of_rules_listed(seed):
    study, matrix = example(seed, rows=10, gaps=1, sizes=range(5000))
    lengths = (sum(map(len, [*rule[0], *rule[2]])) for rule in naive.relevant(study, matrix.attributes))
    assert relevant_rules(study, matrix.attributes) == Counter(lengths)


@pytest.mark.parametrize("seed", range(30))
def test_large_searches_count_right_and_do_not_depend_on_threads(seed, monkeypatch):
    study, matrix = example(seed, rows=3000, gaps=200, sizes=range(10_000, 300_000), base=15)
    alone = mine(study, matrix, threads=1)
    recounted = count_rules(matrix, *alone.sides.values())
    assert np.array_equal(alone.counts, recounted[:, : alone.counts.shape[1]])
    monkeypatch.setattr(walk, "_FULL_BUDGET", 20_000)
    monkeypatch.setattr(walk, "_FIRST_BUDGET", 20_000)
    for threads in (2, 5):
        shared = mine(study, matrix, threads=threads)
        assert as_lists(shared) == as_lists(alone)
        assert shared.work.verified == alone.work.verified


def run_in_crumbs(search, harvest, watch, threads):
    """Split and hand over at every chance, which threads do only when timing has it so."""
    waiting, worker = [Piece(search.jobs)], walk.Walk(search)
    while waiting:
        worker.begin(waiting.pop())
        if not worker.done:
            harvest.add(worker.advance(harvest.bar))
            waiting += filter(None, [worker.split(), worker.rest()])
    return 1, 1


@pytest.mark.parametrize("seed", range(20))
def test_a_search_can_be_split_and_moved_at_any_point(seed, monkeypatch):
    study, matrix = example(seed, rows=700, gaps=50, sizes=range(1000, 10_000), base=10)
    whole = mine(study, matrix, threads=1)
    monkeypatch.setattr(walk, "_FIRST_BUDGET", 500)
    monkeypatch.setattr(mining, "run_on_threads", run_in_crumbs)
    assert as_lists(mine(study, matrix)) == as_lists(whole)


@pytest.mark.parametrize("seed", range(15))
def test_small_batches_and_a_full_arena_give_the_same_rules(seed, monkeypatch):
    study, matrix = example(seed, rows=3000, gaps=200, sizes=range(5000, 50_000), base=15)
    usual = mine(study, matrix)
    monkeypatch.setattr(jobs, "_BATCH_WORDS", 100)
    monkeypatch.setattr(walk, "_ARENA_WORDS", 200)
    assert sorted(zip(*as_lists(mine(study, matrix)), strict=True)) == sorted(
        zip(*as_lists(usual), strict=True)
    )


@pytest.mark.parametrize("by", MEASURES)
@pytest.mark.parametrize("seed", range(4))
def test_top_is_the_head_of_the_sorted_rules(by, seed, monkeypatch):
    study, matrix = example(f"{by}{seed}", rows=200, gaps=10 * (seed % 2), sizes=range(5000, 100_000))
    expected = mine(study, matrix).best(25, by)
    monkeypatch.setattr(walk, "_FOUND_CELLS", 100)
    assert as_lists(mine(study.replace(top={"k": 25, "by": by}), matrix, threads=3)) == as_lists(expected)


def plain_study(**changes):
    antecedent = [{"literals": {name: {"subset": [1, 2]} for name in "ABCDEF"}}]
    study = Study(antecedent=antecedent, succedent=[{"literals": {"G": {"subset": 1}}}], **changes)
    return study, build_matrix(study, random_studies.table(random.Random(1), rows=3000, gaps=0))


def test_top_prunes_with_the_bound_that_it_learns():
    study, matrix = plain_study()
    best = mine(study.replace(top={"k": 5, "by": "support"}), matrix, threads=1)
    assert best.work.verified < mine(study, matrix).work.verified / 2


def test_max_rules_marks_only_a_search_that_it_cuts_short():
    study, matrix = plain_study()
    total = len(mine(study, matrix))
    assert mine(study.replace(max_rules=total), matrix).work.complete
    stopped = mine(study.replace(max_rules=total - 1), matrix)
    assert (len(stopped), stopped.work.stopped_by) == (total - 1, "max_rules")


def test_max_seconds_stops_the_search():
    study, matrix = plain_study(max_seconds=1e-9)
    assert mine(study, matrix, threads=1).work.stopped_by == "max_seconds"


def test_a_misspelt_measure_for_top_is_refused():
    with pytest.raises(StudyError, match="lift"):
        mine(*plain_study(top={"k": 5, "by": "lfit"}))
