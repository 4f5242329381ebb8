"""Opening whatever the user calls their data."""

import os
import re
from pathlib import Path

import polars as pl

from fourfold.errors import DataError, suggest
from fourfold.matrix.delimited import open_delimited
from fourfold.matrix.frames import open_frame
from fourfold.matrix.sources import Source
from fourfold.study.model import Data


def open_source(data: object, settings: Data) -> Source:
    if not isinstance(data, str | os.PathLike):
        return open_frame(data, settings)
    path = _local(data)
    try:
        return _open_file(path, settings)
    except (OSError, EOFError, pl.exceptions.PolarsError) as error:
        raise DataError(f"{path} cannot be read: {str(error).splitlines()[0]}") from None


def _local(written: str | os.PathLike[str]) -> Path:
    path = Path(written).expanduser().absolute()
    if os.path.isfile(path) or os.path.isdir(path):
        return path
    if re.search(r"\w\w:/|[*?]", os.fspath(written)):
        raise DataError(
            f"There is no file {written}. Data is a local file or folder, not a URL or a pattern."
        )
    if os.path.exists(path):
        raise DataError(f"{written} is not an ordinary file. Save the data to a file first.")
    nearest = suggest(path.name, os.listdir(path.parent)) if os.path.isdir(path.parent) else ""
    raise DataError(f"There is no file {written}. {nearest if nearest.startswith('Did') else ''}".strip())


def _open_file(path: Path, settings: Data) -> Source:
    suffix = path.suffix.lower()
    if path.is_dir() or suffix in (".parquet", ".pq"):
        return _open_parquet(path)
    return open_delimited(path, settings)


def _open_parquet(path: Path) -> Source:
    files = (
        sorted(file for file in path.rglob("[!._]*.parquet") if file.is_file()) if path.is_dir() else [path]
    )
    if not files:
        raise DataError(f"The folder {path} holds no .parquet files. Name a file instead.")
    partitioned = any("=" in str(file.parent.relative_to(path)) for file in files if path.is_dir())
    scan = pl.scan_parquet(files, glob=False, hive_partitioning=partitioned, credential_provider=None)
    rows = scan.select(pl.len()).collect().item()
    return Source(scan.collect_schema().names(), rows, lambda names: scan.select(pl.selectors.by_name(names)))
