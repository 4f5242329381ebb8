"""Time `ff.mine` beside its fastest rival, and check that they find the same number of rules.

python -m benchmarks.mining [TASK or STUDY.toml]... [--patience SECONDS]
"""

import argparse
import logging
import signal
import sys
from collections.abc import Callable, Sized
from time import perf_counter

import fourfold as ff
from benchmarks import rivals, tasks
from fourfold.matrix.building import build_matrix


class OutOfPatience(BaseException):
    """Not an Exception, which a rival might swallow."""


def best_time(mine: Callable[[], Sized]) -> tuple[float, int]:
    """The best of up to 30 runs, as many as fit in three seconds, and the number of rules."""
    times: list[float] = []
    while len(times) < 30 and sum(times) < 3:
        started = perf_counter()
        rules = mine()
        times.append(perf_counter() - started)
        count = len(rules)
        del rules
    return min(times), count


def time_rival(mine: Callable[[], Sized], patience: float) -> tuple[float, int | None]:
    def give_up(*_: object) -> None:
        raise OutOfPatience

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, patience)
    try:
        return best_time(mine)
    except OutOfPatience:
        return patience, None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def compare(name: str, patience: float) -> bool:
    study, table = tasks.load(name)
    ff.mine(study, table)
    seconds, rules = best_time(lambda: ff.mine(study, table))
    alone, _ = best_time(lambda: ff.mine(study, table, threads=1))
    cells = [name.split("/")[-1], f"{rules:,}", f"{seconds:.3f}", f"{alone:.3f}", "", "", "", ""]

    matrix = build_matrix(study, table)
    miners = (rivals.pyfim(study, matrix) or rivals.cleverminer(study, matrix)) if patience else {}
    results = {rival: time_rival(mine, patience) for rival, mine in miners.items()}
    if results:
        rival = min(results, key=lambda rival: results[rival][0])
        theirs, found = results[rival]
        over = "" if found is not None else "over "
        ratios = (f"{over}{theirs / ours:,.1f}" for ours in (seconds, alone))
        cells[4:] = rival, f"{over}{theirs:.3f}", *ratios
    print("|", " | ".join(cells), "|", flush=True)
    different = {rival: found for rival, (_, found) in results.items() if found not in (None, rules)}
    if different:
        print(f"{name}: fourfold found {rules:,} rules, but {different}", file=sys.stderr)
    return not different


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(tasks.TASKS))
    parser.add_argument("--patience", type=float, default=120, help="seconds for each rival; 0 skips them")
    arguments = parser.parse_args()
    logging.disable()
    print("| Task | Rules | Seconds | One thread | Fastest rival | Its seconds | Ratio | One-thread ratio |")
    print("|---|--:|--:|--:|---|--:|--:|--:|")
    agreed = [compare(name, arguments.patience) for name in arguments.names]
    return int(not all(agreed))


if __name__ == "__main__":
    sys.exit(main())
