"""Seconds and peak memory of a whole run on tall data: `python -m benchmarks.tall [MILLIONS]...`.

The table is a folder of Parquet files, or with `--csv` one CSV file. `--discover` proposes the study too.
"""

import argparse
import logging
import multiprocessing
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

import fourfold as ff
from fourfold.matrix.building import build_matrix

ROWS_A_FILE = 1_000_000
KNOWN = "Age raises Ill(true)"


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


def study(data: Path) -> ff.Study:
    causes = {name: {"subset": 1} for name in survey(1, 0).columns if name != "Ill"}
    return ff.Study(
        data=data,
        antecedent=[{"length": 3, "literals": causes}],
        succedent=[{"literals": {"Ill": {"categories": [True]}}}],
        quantifier={"support": 0.002, "lift": 1.5},
        knowledge=[KNOWN],
    )


def measure(data: Path, discover: bool) -> str:
    logging.disable()
    start = time.perf_counter()
    result = ff.discover(data, target="Ill(true)", known=[KNOWN]) if discover else ff.run(study(data))
    seconds = time.perf_counter() - start
    # Unlike ru_maxrss, this does not inherit the parent's peak.
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024
    counts = f"{len(result.rules):>8,}{len(result.findings):>10}"
    del result
    start = time.perf_counter()
    bits = build_matrix(study(data)).bits.nbytes
    return f"{seconds:>8.1f}{time.perf_counter() - start:>11.1f}{peak / 1e9:>9.2f}{bits / 1e9:>9.2f}{counts}"


def append(data: Path, seed: int) -> None:
    rows = survey(ROWS_A_FILE, seed)
    if data.is_dir():
        rows.write_parquet(data / f"{seed:04}.parquet")
    else:
        with data.open("ab") as file:
            rows.write_csv(file, include_header=seed == 0)


def main(sizes: list[int], csv: bool, discover: bool) -> None:
    print(
        f"{'rows':>12}{'run s':>8}{'reading s':>11}{'peak GB':>9}{'bits GB':>9}{'rules':>8}{'findings':>10}"
    )
    with tempfile.TemporaryDirectory() as scratch:
        data, written = Path(scratch, "survey.csv" if csv else ""), 0
        for millions in sorted(sizes):
            for seed in range(written, millions):
                append(data, seed)
            written = millions
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
                figures = child.submit(measure, data, discover).result()
            print(f"{millions * ROWS_A_FILE:>12,}{figures}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1, 10], metavar="MILLIONS")
    parser.add_argument("--csv", action="store_true")
    parser.add_argument("--discover", action="store_true")
    main(**vars(parser.parse_args()))
