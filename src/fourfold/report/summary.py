"""Everything that a run has to say, as plain aggregates. It is `summary.json`, and every view shows it."""

from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from fourfold.findings.summary import Finding, FindingsSummary
from fourfold.knowledge.filtering import STATUSES
from fourfold.knowledge.models import Hypothesis, ItemSummary
from fourfold.matrix.profile import Column
from fourfold.report.pooling import Pool
from fourfold.report.thresholds import describe_thresholds, hint_for_no_rules
from fourfold.rules.collection import Rules
from fourfold.rules.work import Work

FORMAT = 1
"""The version of a saved run's files."""


class Summary(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, ser_json_inf_nan="strings")

    format: int = FORMAT
    rules: int
    complete: bool
    work: Work
    relevant: int
    """The size of the search: the rules that the study describes, true or not."""
    statuses: dict[str, int]
    """The number of rules with each status."""

    source: str | None
    """The name of the data file, without its folder."""
    rows: int
    thresholds: list[str]
    """What makes a rule true, in words."""
    kept: str | None
    """Which of the true rules were kept, if not all of them."""
    hint: str | None
    """What to relax, if no rule was true."""

    items: list[ItemSummary]
    hypotheses: list[Hypothesis]
    findings: list[Finding]
    finding_notes: list[str]
    """What limits the findings, such as rows left out of the tests."""
    columns: list[Column]
    notes: list[str]
    """The choices that were made automatically."""

    @property
    def explained(self) -> int:
        """The rules that follow from some item of knowledge."""
        return self.rules - self.statuses["unexplained"]


def summarise_run(
    rules: Rules,
    relevant: int,
    items: Sequence[ItemSummary],
    findings: FindingsSummary,
    notes: Sequence[str] = (),
) -> Summary:
    """Gather the results of each step. The rules have been through all of them."""
    matrix, path = rules.matrix, rules.study.data.path
    columns = matrix.columns if matrix else []
    pool = Pool(columns)
    counted = dict(rules["status"].value_counts().iter_rows())
    return Summary(
        rules=len(rules),
        complete=rules.work.complete,
        work=rules.work,
        relevant=relevant,
        statuses={status: counted.get(status, 0) for status in STATUSES},
        source=path.name if path else None,
        rows=rules.rows,
        thresholds=describe_thresholds(rules.study.quantifier, rules.rows),
        kept=_kept(rules),
        hint=hint_for_no_rules(rules, relevant) if rules.work.complete and not len(rules) else None,
        items=[pool.pictured(item) for item in items],
        hypotheses=[pool.pictured(hypothesis) for hypothesis in findings.hypotheses],
        findings=[pool.finding(finding) for finding in findings.findings],
        finding_notes=findings.notes,
        columns=[pool.column(column) for column in columns],
        notes=list(dict.fromkeys([*(matrix.notes if matrix else ()), *notes])),
    )


def _kept(rules: Rules) -> str | None:
    top, prime = rules.study.top, "prime " if rules.study.prime else ""
    if top and len(rules) == top.k:
        return f"the best {top.k:,} {prime}rules by {top.by}"
    return "the prime rules, which follow from no simpler one" if prime else None
