"""Opening whatever the user calls their data."""

import os
import re
from pathlib import Path

from fourfold.errors import DataError, suggest
from fourfold.matrix.delimited import open_delimited
from fourfold.matrix.frames import open_frame
from fourfold.matrix.labelled import open_labelled
from fourfold.matrix.parquet import open_parquet
from fourfold.matrix.sources import Source, unreadable
from fourfold.matrix.workbooks import open_workbook
from fourfold.study.model import Data

_FOREIGN = (".json", ".jsonl", ".xml", ".html", ".toml", ".zip", ".pkl", ".pickle", ".rds", ".sas7bdat")


def open_source(data: object, settings: Data) -> Source:
    if not isinstance(data, str | os.PathLike):
        return open_frame(data)
    path = _local(data)
    suffix = path.suffix.lower()
    with unreadable(path):
        if path.is_dir() or suffix in (".parquet", ".pq"):
            return open_parquet(path)
        if suffix in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"):
            return open_workbook(path, settings)
        if suffix in (".sav", ".zsav", ".dta"):
            return open_labelled(path, settings)
        if suffix in _FOREIGN:
            raise DataError(
                f"{path} is not a CSV, Excel, Parquet, SPSS or Stata file. Save it as one of those."
            )
        return open_delimited(path, settings)


def _local(written: str | os.PathLike[str]) -> Path:
    """Polars would fetch a URL and expand a pattern, so it is given only absolute paths that exist."""
    path = Path(os.path.expanduser(written)).absolute()
    if os.path.isfile(path) or os.path.isdir(path):
        return path
    if os.path.exists(path):
        raise DataError(f"{written} is not an ordinary file. Save the data to a file first.")
    hint = (
        suggest(path.name, (file.name for file in path.parent.glob("*")))
        if os.path.isdir(path.parent)
        else ""
    )
    if re.search(r"\w\w:/|[*?]", os.fspath(written)):
        hint = "Data is a local file or folder, not a URL or a pattern."
    elif not hint.startswith("Did you mean"):
        hint = "Check the path. If it stands in a study, --data replaces it."
    raise DataError(f"There is no file {written}. {hint}")
