"""Whole commands, from start to exit: their seconds and peak memory."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import polars as pl

from benchmarks import tasks

EXAMPLES = Path(__file__).parents[1] / "examples"
RULE = "Sport(no) & Infarction(yes) => Diabetes(yes)"


def measure(name: str, arguments: list[object], folder: Path, runs: int = 3, **variables: str) -> None:
    times = []
    for _ in range(runs):
        started = perf_counter()
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            cwd=folder,
            env=os.environ | variables,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        times.append(perf_counter() - started)
        assert status == 0, f"{name} failed"
    # A child starts with its parent's peak, so a lower one cannot be seen.
    seen = usage.ru_maxrss > 1.1 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"| {name} | {min(times):.2f} | {f'{usage.ru_maxrss / 1024:,.0f}' if seen else ''} |", flush=True)


def main() -> None:
    print("| Command | Seconds | Peak MB |\n|---|--:|--:|")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        tasks.adult().write_csv(folder / "adult.csv")
        tasks.adult_classic()[0].save(folder / "classic.toml")
        tasks.adult_classic(support=0.0002, confidence=0.65)[0].save(folder / "large.toml")
        for name, copies in [("nhanes.csv", 1), ("tenfold.csv", 10)]:
            pl.concat([tasks.nhanes()] * copies).write_csv(folder / name)

        def command(name: str, *arguments: object, runs: int = 3, **variables: str) -> None:
            measure(name, ["-m", "fourfold", *arguments], folder, runs, **variables)

        measure('`python -c "import numba, polars"`', ["-c", "import numba, polars"], folder, 5)
        command("`--help`", "--help")
        command("`demo`, the first time", "demo", runs=1, NUMBA_CACHE_DIR=str(folder / "cache"))
        command("`demo`", "demo", "--out", "demo")
        command("`run` of the case study", "run", EXAMPLES / "question-1.toml", runs=5)
        command("`run` of adult-classic", "run", "classic.toml", "--data", "adult.csv")
        command("`why`", "why", "demo", RULE)
        command("`export` of the demo to CSV", "export", "demo", "rules.csv")
        command("`export` of the demo to Excel", "export", "demo", "rules.xlsx")
        command("`follows`", "follows", "demo/study.toml", RULE, RULE)
        for name, size in [("nhanes.csv", "NHANES"), ("tenfold.csv", "ten times NHANES")]:
            command(f"`describe`, {size}", "describe", name)
            command(f"`discover`, {size}", "discover", name, "--target", "Diabetes(yes)")
            command(f"`validate`, {size}", "validate", "demo", name)
        known = "age raises capital_gain"
        large = "large.toml", "--data", "adult.csv", "--known", known, "--out", "large"
        command("`run` with over ten million rules", "run", *large, runs=1)
        rules = pl.scan_parquet(folder / "large" / "rules.parquet").select(pl.len()).collect().item()
        print(f"\nThe last run saved {rules:,} rules.")


if __name__ == "__main__":
    main()
