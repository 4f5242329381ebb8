"""SPSS and Stata files, whose value labels give categories their names and their order."""

from pathlib import Path
from typing import Any

import polars as pl

from fourfold.matrix.numerals import number_text
from fourfold.matrix.sources import Source, unreadable
from fourfold.matrix.tallies import FEW_VALUES
from fourfold.study.model import Data


def open_labelled(path: Path, settings: Data) -> Source:
    import pyreadstat

    read = pyreadstat.read_dta if path.suffix.lower() == ".dta" else pyreadstat.read_sav
    frame: Any
    with unreadable(path, pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError):
        # Codes that are declared missing come as gaps.
        frame, meta = read(path, encoding=settings.encoding, output_format="polars")
    notes: list[str] = []
    labelled = [
        _with_labels(frame[name], labels, settings, notes)
        for name, labels in meta.variable_value_labels.items()
        if settings.kinds.get(name) != "number"
    ]
    # Stata's usual type has 32 bits. Widened, its 0.7 would fall below a cut at 0.7.
    stored = meta.readstat_variable_types
    singles = [name for name, dtype in frame.schema.items() if dtype.is_float() and stored[name] == "float"]
    frame = frame.cast(dict.fromkeys(singles, pl.Float32))
    return Source.of(frame.with_columns(labelled), notes=notes)


def _with_labels(column: pl.Series, labels: dict[Any, str], settings: Data, notes: list[str]) -> pl.Series:
    codes = [code for code in column.drop_nulls().unique().sort() if code == code and code != ""]
    if not (labelled := [code for code in codes if code in labels]):
        return column
    if len(codes) - len(labelled) > FEW_VALUES:
        example = f"{_text(labelled[-1])} is {labels[labelled[-1]]!r}"
        notes.append(f"{column.name} has few labels ({example}), so it keeps its codes. Add gaps to `na`.")
        return column
    na = settings.for_column(column.name).na
    names = {code: labels.get(code) or _text(code) for code in codes if _text(code) not in na}
    categories = pl.Enum(list(dict.fromkeys(names.values())))
    return column.replace_strict(names, default=None, return_dtype=pl.String).cast(categories)


def _text(code: float | str) -> str:
    return code if isinstance(code, str) else number_text(code)
