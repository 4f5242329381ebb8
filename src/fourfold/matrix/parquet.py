"""A Parquet file, or a folder of them."""

import json
from importlib.util import find_spec
from pathlib import Path

import polars as pl

from fourfold.errors import DataError
from fourfold.matrix.sources import BATCH_ROWS, Source
from fourfold.matrix.texts import show


def open_parquet(path: Path) -> Source:
    files, partitioned = [path], False
    if path.is_dir():
        found = [file.relative_to(path) for file in sorted(path.rglob("*.parquet")) if file.is_file()]
        found = [file for file in found if not any(part[0] in "._" for part in file.parts)]
        files, partitioned = [path / file for file in found], any("=" in str(file.parent) for file in found)
    if not files:
        raise DataError(f"The folder {path} holds no .parquet files. Name a file instead.")
    scan = pl.scan_parquet(files, glob=False, hive_partitioning=partitioned, credential_provider=None)
    schema, notes = scan.collect_schema(), []
    if ordered := _ordered_in_pandas(files[0], schema):
        if find_spec("pyarrow"):
            scan = scan.cast({name: _order(files[0], name) for name in ordered})
        else:
            notes.append(f"The order of {show(ordered)} can be read only with pyarrow. Give it with `order`.")
    rows = scan.select(pl.len()).collect().item()
    # Each seek reads the footers of the files before it, which would add up over many small files.
    return Source.lazy(scan, schema.names(), rows, notes=notes, seekable=rows >= BATCH_ROWS * len(files))


def _ordered_in_pandas(file: Path, schema: pl.Schema) -> list[str]:
    if not (names := [name for name, dtype in schema.items() if dtype == pl.Categorical]):
        return []
    with file.open("rb") as stream:
        columns = json.loads(pl.read_parquet_metadata(stream).get("pandas", "{}")).get("columns", [])
    ordered = {column["field_name"] for column in columns if (column["metadata"] or {}).get("ordered")}
    return [name for name in names if name in ordered]


def _order(file: Path, name: str) -> pl.Enum:
    """It is that of the column's dictionary, which Polars does not show."""
    from pyarrow.parquet import ParquetFile

    with ParquetFile(file) as parquet:
        return pl.Enum(parquet.read_row_group(0, [name]).column(0).chunk(0).dictionary.to_pylist())
