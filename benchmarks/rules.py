"""Text, measures, prime rules and the other filters, on about 100,000 and a million mined rules.

Run with `python -m benchmarks.rules`. Times are in seconds.
"""

import time
from collections.abc import Callable
from typing import Any

from benchmarks import tasks
from fourfold.matrix.building import build_matrix
from fourfold.miner.mining import mine
from fourfold.rules.collection import Rules


def wide_succedents(base: int) -> tasks.Task:
    """Intervals on both sides and "or" in the succedent, so that most rules follow from another."""
    study, table = tasks.adult_target(3, quantifier={"base": base, "confidence": 0.8})
    succedent = {"age": {"interval": 5}, "hours_per_week": {"interval": 3}}
    antecedent = {"length": 3, "literals": tasks.singles(tasks.ADULT_TEXT) | {"education_num": {"cut": 6}}}
    return study.replace(antecedent=[antecedent], succedent=[{"join": "or", "literals": succedent}]), table


def symmetric(support: float) -> tasks.Task:
    study, table = tasks.adult_classic()
    return study.replace(quantifier={"support": support, "lift": 1.1}), table


TASKS: dict[str, Callable[[], tasks.Task]] = {
    "classic": lambda: tasks.adult_classic(support=0.021),
    "classic x10": lambda: tasks.adult_classic(support=0.0033),
    "lift": lambda: symmetric(0.017),
    "lift x10": lambda: symmetric(0.0029),
    "wide": lambda: wide_succedents(450),
    "wide x10": lambda: wide_succedents(11),
}

STEPS: dict[str, Callable[[Rules], Any]] = {
    "table": Rules.to_polars,
    "sort": Rules.sort,
    "prime": Rules.prime,
    "improving": Rules.improving,
    "same rows": Rules.without_same_rows,
    "mirrors": Rules.without_mirrors,
    "Holm": Rules.significant,
}


def seconds(step: Callable[[Rules], Any], rules: Rules) -> float:
    step(rules.head(1000))
    started = time.perf_counter()
    step(rules)
    return time.perf_counter() - started


def main() -> None:
    print(f"{'task':12}", *(f"{name:>9}" for name in ["rules", "primes", "bytes", *STEPS]))
    for name, task in TASKS.items():
        study, table = task()
        rules = mine(study, build_matrix(study, table), progress=False)
        size = rules.counts.nbytes + sum(side.codes.nbytes for side in rules.sides.values())
        cells = [f"{len(rules):,}", f"{len(rules.prime()):,}", str(size // len(rules))]
        for step in STEPS.values():
            applies = step is not Rules.without_mirrors or study.quantifier.confidence is None
            cells.append(f"{seconds(step, rules):.2f}" if applies else "-")
        print(f"{name:12}", *(f"{cell:>9}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
