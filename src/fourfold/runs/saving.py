"""The files of a saved run."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel, ConfigDict

from fourfold.errors import DataError, FourfoldError
from fourfold.language.attributes import Attribute
from fourfold.notices import notice
from fourfold.report.summary import FORMAT, Summary
from fourfold.report.wording import incompleteness
from fourfold.rules.collection import Rules
from fourfold.runs.exports import write_parquet
from fourfold.runs.folder import (
    REPORT,
    RULES,
    STUDY,
    STUDY_AS_RUN,
    SUMMARY,
    check,
    current,
    digest,
    replacing_run,
)
from fourfold.study.model import Study
from fourfold.study.reading import parse_toml


class _Saved(BaseModel):
    """What summary.json holds under "saved", so that loading needs neither the data nor study.toml."""

    model_config = ConfigDict(defer_build=True)

    study: str
    attributes: list[Attribute]
    rows: int
    files: dict[str, str]
    """The digest of each file, which tells whether it has been edited since."""


def write_run(rules: Rules, summary: Summary, page: str, folder: Path) -> None:
    users_own = check(folder)
    study = rules.study.to_toml(folder)
    with replacing_run(folder, keep=users_own) as scratch:
        (scratch / (STUDY_AS_RUN if STUDY in users_own else STUDY)).write_text(study, encoding="utf-8")
        (scratch / REPORT).write_text(page, encoding="utf-8")
        write_parquet(rules, scratch / RULES)
        files = {path.name: digest(path) for path in sorted(scratch.iterdir())}
        saved = _Saved(study=study, attributes=list(rules.attributes.values()), rows=rules.rows, files=files)
        keys = {**summary.model_dump(mode="json"), "saved": saved.model_dump(mode="json")}
        (scratch / SUMMARY).write_text(json.dumps(keys, ensure_ascii=False, indent=1), encoding="utf-8")
    if STUDY in users_own:
        notice(
            f"{folder / STUDY} is yours and stays as it is. This run's study is beside it, in {STUDY_AS_RUN}."
        )


def read_run(folder: Path) -> tuple[Rules, Summary, str | None]:
    keys = _read_summary(folder)
    try:
        saved, summary = _Saved.model_validate(keys.pop("saved")), Summary.model_validate(keys)
        if digest(current(folder, RULES)) != saved.files[RULES]:
            raise DataError(f"{RULES} has changed since it was saved.")
        report = current(folder, REPORT)
        page = (
            report.read_text("utf-8") if report.exists() and digest(report) == saved.files[REPORT] else None
        )
        study = parse_toml(saved.study, folder / SUMMARY, Study)
        vocabulary = {attribute.name: attribute for attribute in saved.attributes}
        rules = Rules.from_table(
            pl.read_parquet(current(folder, RULES), glob=False), study, vocabulary, saved.rows
        )
    except (OSError, ValueError, LookupError, FourfoldError, pl.exceptions.PolarsError) as error:
        raise DataError(f"The run in {folder} is damaged, so run its study again. {error}") from error
    if warning := incompleteness(summary):
        notice(f"The run in {folder} is incomplete. {warning}")
    return replace(rules, work=summary.work), summary, page


def _read_summary(folder: Path) -> dict[str, Any]:
    try:
        keys = dict(json.loads(current(folder, SUMMARY).read_bytes()))
        is_newer = keys["format"] > FORMAT
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise DataError(
            f"{folder} is not a saved run: it has no {SUMMARY} that fourfold can read. "
            "Name the folder that `--out` or `save` was given."
        ) from error
    if is_newer:
        raise DataError(
            f"{folder} was saved in format {keys['format']}, by a newer fourfold. "
            f"This one reads format {FORMAT}, so upgrade it."
        )
    return keys
