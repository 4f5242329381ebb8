"""The commands. Their docstrings are their help."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import fourfold as ff
from fourfold.cli.options import (
    AS_IT_IS,
    Export,
    ExportFile,
    Known,
    OtherData,
    Out,
    ReadingOptions,
    Scheduler,
    Threads,
)
from fourfold.notices import notice

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules
    from fourfold.runs.result import Result

STOPPED = 3


def demo(*, out: Out = None) -> int:
    """See it work: what goes with diabetes in a bundled health survey, beyond age and BMI."""
    from fourfold.runs import examples

    return _save_and_show(examples.demo, out or Path("fourfold-demo"), examples.INTRODUCTION)


def discover(
    data: Path,
    /,
    *,
    target: str,
    known: Known = (),
    exclude: tuple[str, ...] = (),
    out: Out = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    reading: ReadingOptions = AS_IT_IS,
) -> int:
    """Find what goes with a target in a table, with no set-up.

    Args:
        data: A CSV, Excel, Parquet, SPSS or Stata file, or a folder of Parquet files.
        target: A column, a category such as "Diabetes(yes)", or a range such as "Systolic(>=140)".
        exclude: A column to leave out. May be repeated.
    """
    return _save_and_show(
        lambda: ff.discover(data, target, known, exclude, threads, scheduler, **reading.keywords()),
        out or _folder_for(data),
    )


def run(
    study: Path,
    /,
    *,
    data: OtherData = None,
    known: Known = (),
    out: Out = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    reading: ReadingOptions = AS_IT_IS,
) -> int:
    """Run a study: mine its rules, filter them by its knowledge, and select findings.

    Args:
        study: A study file, such as the study.toml that discover leaves.
    """
    loaded = ff.Study.load(study)
    return _save_and_show(
        lambda: ff.run(loaded, data, known, threads, scheduler, **reading.keywords()),
        out or _folder_for(study),
    )


def describe(data: Path, /, *, reading: ReadingOptions = AS_IT_IS) -> None:
    """Show how each column is read: its kind, categories, frequencies and gaps.

    Args:
        data: A CSV, Excel, Parquet, SPSS or Stata file, or a folder of Parquet files.
    """
    from fourfold.report.terminal import show
    from fourfold.report.views import columns_view

    description = ff.describe(data, **reading.keywords())
    show(columns_view(description.columns, description.notes))


def why(folder: Path, rule: str, /, *, data: OtherData = None) -> None:
    """Explain one rule: its table, its status and the reasons.

    Args:
        folder: A saved run.
        rule: Such as "BMI(>=30) & Sport(no) => Diabetes(yes)". If the run lacks it, it is counted anew.
    """
    from fourfold.report.terminal import show
    from fourfold.report.views import rule_view

    show(rule_view(ff.why(folder, rule, data).rules))


def validate(
    folder: Path, data: Path, /, *, export: Export = None, reading: ReadingOptions = AS_IT_IS
) -> None:
    """Check on other data which of a run's findings and rules hold.

    Args:
        folder: A saved run.
        data: A table with the same columns.
    """
    from fourfold.report.terminal import show
    from fourfold.report.views import validation_view

    validated = ff.validate(folder, data, **reading.keywords())
    show(validation_view(validated.summary))
    if export:
        ff.export(validated.rules, export)


def export(folder: Path, file: ExportFile, /) -> None:
    """Write all rules of a saved run to one file.

    Args:
        folder: A saved run.
        file: Its ending chooses the format: .csv, .xlsx, .json or .parquet.
    """
    _list_or_export(ff.load(folder).rules, file)


def filter_(
    study: Path, rules: Path, /, *, data: OtherData = None, known: Known = (), export: Export = None
) -> None:
    """Count rules given as text, and say which follow from what is known.

    Args:
        study: The study that gives the data, the quantifier and the knowledge.
        rules: A UTF-8 text file with one rule on each line.
    """
    from fourfold.report.overview import items_view
    from fourfold.report.terminal import paragraphs, show
    from fourfold.runs.steps import summarise_items

    try:
        text = rules.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise ff.DataError(f"Cannot read {rules} as UTF-8 text: {error}.") from None
    filtered = ff.filter_rules(ff.count(study, text, data, known))
    _list_or_export(filtered, export)
    if items := summarise_items(filtered.filter(holds=True)):
        show(paragraphs(items_view(items)))


def consequences(study: Path, formula: str, /, *, data: OtherData = None, export: Export = None) -> None:
    """List the atomic consequences of an item of knowledge, with their counts.

    Args:
        study: The study that gives the data and the quantifier, and perhaps the item's zones.
        formula: Such as "BMI raises Diabetes(yes)".
    """
    _list_or_export(ff.consequences(study, formula, data), export)


def follows(study: Path, premise: str, conclusion: str, /, *, data: OtherData = None) -> int:
    """Say whether one rule follows from another. Exits with 0 if it does, and 1 if not.

    Args:
        study: The study that gives the quantifier and the categories.
        premise: Such as "Smoking(daily) => Stroke(yes)".
        conclusion: Such as "Smoking(daily) => Stroke(yes) | Infarction(yes)".
    """
    from fourfold.report.terminal import show
    from fourfold.report.views import deduction_view

    deduction = ff.follows(study, premise, conclusion, data)
    show(deduction_view(deduction))
    return 0 if deduction else 1


IN_ORDER: list[Callable[..., int | None]] = [
    *(demo, discover, run, describe, why, validate, export, filter_, consequences, follows)
]


def _folder_for(source: Path) -> Path:
    return Path(f"fourfold-{source.name.partition('.')[0]}")


def _save_and_show(job: Callable[[], "Result"], out: Path, introduction: str = "") -> int:
    from fourfold.report.overview import run_view
    from fourfold.report.terminal import paragraphs, show, text
    from fourfold.runs.folder import check

    check(out.expanduser())
    result = job()
    result.save(out)
    show(paragraphs(map(text, introduction.splitlines()), [run_view(result.summary, out)]))
    return 0 if result.complete else STOPPED


def _list_or_export(rules: "Rules", file: Path | None) -> None:
    if file is None:
        return rules.show()
    ff.export(rules, file)
    return notice(f"Wrote {len(rules):,} rules to {file}.")
