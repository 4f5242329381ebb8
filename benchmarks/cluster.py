"""A search of about a minute on two threads, and on two Dask workers of one thread each."""

import logging
from time import perf_counter, process_time

import numpy as np
import polars as pl
from distributed import Client, LocalCluster, get_task_stream

import fourfold as ff
from benchmarks import tasks


def main() -> None:
    logging.disable()
    quantifier = {"base": 24, "below_average": 0.97}
    study, table = tasks.adult_target(6, intervals=[9, 15, 6, 3, 2], quantifier=quantifier)
    table = pl.concat([table] * 4)
    small = study.replace(antecedent_length=2)
    ff.mine(small, table)
    started = perf_counter()
    local = ff.mine(study, table, threads=2)
    on_threads = perf_counter() - started
    print(f"two threads: {on_threads:.1f} s, {local.work.verified:,} rules verified, {len(local):,} true")

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        ff.mine(small, table, scheduler=client)
        with get_task_stream(client) as stream:
            started, used = perf_counter(), process_time()
            spread = ff.mine(study, table, scheduler=client)
            on_workers, used = perf_counter() - started, process_time() - used
    assert np.array_equal(spread.counts, local.counts)
    print(f"two workers: {on_workers:.1f} s, {on_workers / on_threads:.2f} times the threads")
    seconds = [span["stop"] - span["start"] for task in stream.data for span in task["startstops"]]
    print(
        f"{len(seconds)} pieces: median {np.median(seconds):.3f} s, mean {np.mean(seconds):.3f} s, "
        f"longest {max(seconds):.3f} s; workers busy {sum(seconds) / (2 * on_workers):.1%} of the time"
    )
    print(f"client and scheduler: {1000 * used / len(seconds):.0f} ms of processor time for each piece")


if __name__ == "__main__":
    main()
