"""The result of a run."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Unpack

from fourfold.findings.listing import Findings
from fourfold.findings.summary import Outcome, Validation
from fourfold.knowledge.models import Hypothesis
from fourfold.language.syntax import Rule
from fourfold.notices import announced_if_slow
from fourfold.report.summary import Summary
from fourfold.rules.collection import Rules
from fourfold.runs.explanation import Explanation, explain
from fourfold.runs.options import Reading, adjusted, checked
from fourfold.runs.saving import read_run, write_run
from fourfold.study.model import Study


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Every true rule with its status, and the summary that the terminal and the report show."""

    rules: Rules
    summary: Summary
    _page: str | None = None
    """The report of a loaded run, which took the data to make."""

    @property
    def study(self) -> Study:
        """The study with every automatic choice written out. Running it gives this result again."""
        return self.rules.study

    @property
    def findings(self) -> Findings:
        """What is new, strongest first."""
        return Findings(self.summary.findings)

    @property
    def hypotheses(self) -> list[Hypothesis]:
        """The items of knowledge that 4ft-Synt proposes, each with its verdict."""
        return self.summary.hypotheses

    @property
    def complete(self) -> bool:
        """False if `max_rules` or `max_seconds` stopped the search."""
        return self.summary.complete

    def why(self, rule: str | Rule, data: object = None) -> Explanation:
        """A rule's table, status and reasons. One that is not in the result is counted in the data."""
        return explain(self.rules, str(rule), data)

    def save(self, folder: str | Path) -> None:
        """Write report.html, study.toml, rules.parquet and summary.json: all of them, or none."""
        from fourfold.report.page import render_report

        with announced_if_slow(f"Saving {len(self.rules):,} rules."):
            page = self._page or render_report(self.summary, self.rules)
            write_run(self.rules, self.summary, page, Path(folder).expanduser())

    def __eq__(self, other: object) -> bool:
        """The same rules and conclusions, however long they took and whoever made the choices."""
        compared = ("complete", "findings", "hypotheses", "rules")
        return isinstance(other, Result) and all(getattr(self, x) == getattr(other, x) for x in compared)

    def __repr__(self) -> str:
        from fourfold.report.overview import run_view
        from fourfold.report.terminal import as_text

        return as_text(run_view(self.summary))

    def _repr_html_(self) -> str:
        from fourfold.report.notebook import render_notebook

        return render_notebook(self.summary)


def load(folder: str | Path) -> Result:
    """The result that was saved in a folder. It holds no rows of the data."""
    return Result(*read_run(Path(folder).expanduser()))


def why(result: Result | str | Path, rule: str | Rule, data: object = None) -> Explanation:
    """`Result.why`, for a result or the folder of a saved one."""
    return _loaded(result).why(rule, data)


@dataclass(frozen=True, repr=False)
class Validated:
    """How a result fared on other data."""

    rules: Rules
    """The same rules with their new counts, and a column `held`."""
    summary: Validation

    @property
    def findings(self) -> list[Outcome]:
        return self.summary.findings

    def __repr__(self) -> str:
        from fourfold.report.terminal import as_text
        from fourfold.report.views import validation_view

        return as_text(validation_view(self.summary))


def validate(result: Result | str | Path, data: object, **reading: Unpack[Reading]) -> Validated:
    """Count a result's rules and test its findings again on other data, with the same categories."""
    from fourfold.runs import validation

    result = _loaded(result)
    study = adjusted(result.study, data, **reading)
    summary, rules = validation.validate(study, result.rules, result.findings, data)
    return Validated(rules, summary)


def _loaded(result: Result | str | Path) -> Result:
    if isinstance(result, Result):
        return result
    return load(checked("result", result, str | PathLike, "a Result or the folder of a saved one"))
