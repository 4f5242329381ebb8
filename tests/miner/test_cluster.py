import os
import random
import socket

import numpy as np
import polars as pl
import pytest

import fourfold as ff
from fourfold.miner.harvest import Harvest
from tests.miner import random_studies

distributed = pytest.importorskip("distributed")

# Tall enough that the search falls into several pieces.
TABLE = pl.concat([random_studies.table(random.Random(1), rows=20_000, gaps=300)] * 50)
STUDY = ff.Study(
    antecedent=[{"literals": {name: {"subset": [1, 3]} for name in "ABCDE"}}],
    succedent=[{"literals": {name: {"subset": 1} for name in "FG"}}],
    condition=[{"length": [0, 1], "literals": {"A": {"subset": 1}, "B": {"subset": 1}}}],
    quantifier={"base": 250, "lift": 1.5},
)


@pytest.fixture(scope="module")
def local():
    return ff.mine(STUDY, TABLE)


@pytest.fixture(scope="module")
def client(local):
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


def assert_same(rules, expected):
    assert np.array_equal(rules.counts, expected.counts)
    assert rules["rule"].equals(expected["rule"])


def test_a_cluster_gives_the_local_rules_in_the_same_order(client, local):
    for scheduler in (client, client.scheduler.address):
        rules = ff.mine(STUDY, TABLE, scheduler=scheduler)
        assert_same(rules, local)
        assert rules.work.pieces > 1
        assert rules.work.verified == local.work.verified


def test_top_and_limits_work_on_a_cluster(client, local):
    best = ff.mine(STUDY.replace(top={"k": 30, "by": "confidence"}), TABLE, scheduler=client)
    assert_same(best, local.best(30, "confidence"))
    stopped = ff.mine(STUDY.replace(max_rules=100), TABLE, scheduler=client)
    assert (len(stopped), stopped.work.stopped_by) == (100, "max_rules")


def test_an_interrupted_search_leaves_nothing_on_the_workers(client, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Harvest, "add", on_first_cluster_chunk(client, interrupt))
    with pytest.raises(KeyboardInterrupt):
        ff.mine(STUDY, TABLE, scheduler=client)
    assert not any(holders(client).values())


def test_a_worker_killed_midway_costs_no_rules(client, local, monkeypatch):
    victim = min(client.run(os.getpid).values())
    monkeypatch.setattr(Harvest, "add", on_first_cluster_chunk(client, lambda: os.kill(victim, 9)))
    rules = ff.mine(STUDY, TABLE, scheduler=client)
    assert_same(rules, local)
    assert rules.work.pieces > 2
    assert victim not in client.run(os.getpid).values()


def holders(client):
    return client.run(lambda dask_worker: [name for name in dask_worker.plugins if "fourfold" in name])


def on_first_cluster_chunk(client, action):
    add, pending = Harvest.add, [action]

    def add_and_act(harvest, chunk):
        add(harvest, chunk)
        if pending and any(holders(client).values()):
            pending.pop()()

    return add_and_act


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("fourfold.miner.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(ff.FourfoldError, match="No Dask scheduler answers"):
            ff.mine(STUDY, TABLE, scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
