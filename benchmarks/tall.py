"""Seconds and peak memory of a whole run on tall Parquet: `python -m benchmarks.tall [MILLIONS]...`."""

import multiprocessing
import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

import fourfold as ff
from fourfold.matrix.building import build_matrix

ROWS_A_FILE = 1_000_000


def survey(rows: int, seed: int) -> pl.DataFrame:
    """22 columns like those of a health survey, with one pocket of high risk."""
    random = np.random.default_rng(seed)
    regions = pl.Series(["north", "south", "east", "west", "the islands"])
    columns = {f"Flag{i}": (random.random(rows) < 0.1 + 0.06 * i).astype(np.int64) for i in range(12)}
    columns |= {f"Scale{i}": random.integers(1, 5 + i, rows) for i in range(5)}
    age, bmi = random.integers(18, 90, rows), random.lognormal(3.3, 0.18, rows).round(1)
    pocket = (columns["Flag3"] == 1) & (columns["Scale1"] == 2)
    risk = 0.02 + 0.004 * (age - 18) + 0.3 * pocket
    return pl.DataFrame(columns).with_columns(
        Age=age,
        BMI=bmi,
        Income=random.lognormal(10, 0.7, rows),
        Region=regions.gather(random.integers(0, len(regions), rows)),
        Ill=random.random(rows) < risk,
    )


def study(folder: Path) -> ff.Study:
    causes = {name: {"subset": 1} for name in survey(1, 0).columns if name != "Ill"}
    return ff.Study(
        data=folder,
        antecedent=[{"length": 3, "literals": causes}],
        succedent=[{"literals": {"Ill": {"categories": [True]}}}],
        quantifier={"support": 0.002, "lift": 1.5},
        knowledge=["Age raises Ill(true)"],
    )


def measure(folder: Path) -> str:
    start = time.perf_counter()
    result = ff.run(study(folder))
    seconds = time.perf_counter() - start
    # Unlike ru_maxrss, this does not inherit the parent's peak.
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024
    counts = f"{len(result.rules):>8,}{len(result.findings):>10}"
    del result
    start = time.perf_counter()
    bits = build_matrix(study(folder)).bits.nbytes
    return f"{seconds:>8.1f}{time.perf_counter() - start:>11.1f}{peak / 1e9:>9.2f}{bits / 1e9:>9.2f}{counts}"


def main(sizes: list[int]) -> None:
    print(
        f"{'rows':>12}{'run s':>8}{'reading s':>11}{'peak GB':>9}{'bits GB':>9}{'rules':>8}{'findings':>10}"
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder, written = Path(scratch), 0
        for millions in sorted(sizes):
            for seed in range(written, millions):
                survey(ROWS_A_FILE, seed).write_parquet(folder / f"{seed:04}.parquet")
            written = millions
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
                print(f"{millions * ROWS_A_FILE:>12,}{child.submit(measure, folder).result()}", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [1, 10])
