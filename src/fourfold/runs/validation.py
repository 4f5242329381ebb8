"""A saved run's rules and findings, counted again on other data with the same bins."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from fourfold.findings.retesting import retest
from fourfold.findings.sampling import Sampler
from fourfold.findings.summary import Finding, Validation
from fourfold.knowledge.items import read_items
from fourfold.language.parsing import parse_cedent
from fourfold.logic.quantifiers import Thresholds
from fourfold.matrix.building import build_matrix
from fourfold.matrix.matrix import Matrix
from fourfold.rules.collection import Rules
from fourfold.rules.counting import count_rules
from fourfold.study.model import Quantifier, Study


def validate(
    study: Study, rules: Rules, findings: Sequence[Finding], data: object
) -> tuple[Validation, Rules]:
    """What held, and the rules with their new counts and a column `held`."""
    matrix = build_matrix(study, data, like=rules.attributes)
    counts = count_rules(matrix, *rules.sides.values())[:, : rules.counts.shape[1]]
    quantifier = _scaled(study.quantifier, matrix.rows / rules.rows)
    held = Thresholds.of(quantifier, matrix.rows, study.missing).holds(counts)
    recounted = replace(rules, counts=counts, rows=matrix.rows, matrix=matrix, columns=pl.DataFrame())

    notes = [*matrix.notes]
    if quantifier != study.quantifier:
        notes.append(f"Counts in the quantifier were scaled from {rules.rows:,} rows to {matrix.rows:,}.")
    if study.data.where:
        notes.append(f"Only rows that meet `where` were used: {study.data.where}")
    if not rules.work.complete:
        notes.append(f"The saved run is incomplete: {rules.work.stopped_by} stopped its search.")
    items = []
    for item in read_items(study, matrix.attributes):
        if absent := [name for name in item.causes if _is_absent(matrix, name)]:
            notes.append(f"{absent[0]} is empty here or has mostly new values, so it was not allowed for.")
        else:
            items.append(item)
    succedents = dict.fromkeys(parse_cedent(finding.succedent, matrix.attributes) for finding in findings)
    sampler = Sampler(matrix, items, study.findings, list(succedents))
    validation = Validation(
        rows=matrix.rows,
        rules=len(rules),
        rules_held=int(held.sum()),
        findings=retest(findings, sampler),
        unseen=matrix.unseen,
        notes=notes + sampler.notes(),
    )
    return validation, recounted.with_columns(held=held)


def _is_absent(matrix: Matrix, cause: str) -> bool:
    """As on a new site, if the site is a known cause. Leaving out its gaps would leave little to test."""
    return 2 * sum(matrix.unseen.get(cause, {}).values()) > matrix.rows or not matrix.counts(cause)[:-1].any()


def _scaled(quantifier: Quantifier, factor: float) -> Quantifier:
    """Base and ceiling count rows, so a smaller table would fail them merely by its size."""
    counts = {"base": quantifier.base, "ceiling": quantifier.ceiling}
    return quantifier.replace(**{key: max(round(n * factor), 1) for key, n in counts.items() if n and n > 1})
