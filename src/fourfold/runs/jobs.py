"""The main jobs: mine a study, run all its steps, or write the study first."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from fourfold.matrix.building import build_matrix
from fourfold.matrix.matrix import Matrix
from fourfold.matrix.reading import open_table
from fourfold.miner import mining
from fourfold.notices import announced_if_slow
from fourfold.rules.collection import Rules
from fourfold.rules.measures import measure_named
from fourfold.runs.options import (
    Reading,
    StudyLike,
    Texts,
    adjusted,
    checked,
    listed,
    orders_from,
    settings_from,
    written_out,
)
from fourfold.study.model import Study

if TYPE_CHECKING:
    from fourfold.runs.result import Result

_READING = "Reading the table."


def mine(
    study: StudyLike,
    data: object = None,
    threads: int | None = None,
    scheduler: Any = None,
    **reading: Unpack[Reading],
) -> Rules:
    """4ft-Miner alone: every true rule among those that the study describes.

    `data` is a path or a Polars, pandas or Arrow table, and replaces the study's path.
    `scheduler` is the address of a Dask scheduler, or a client.
    """
    study = adjusted(study, data, **reading)
    matrix = build_matrix(study, data, threads=threads)
    return _true_rules(written_out(study, matrix), matrix, threads, scheduler)


def run(
    study: StudyLike,
    data: object = None,
    known: Texts = (),
    threads: int | None = None,
    scheduler: Any = None,
    **reading: Unpack[Reading],
) -> "Result":
    """Mine, set aside what is known, propose new knowledge and select findings.

    `known` adds formulas to the study's knowledge. The other arguments are those of `mine`.
    """
    study = adjusted(study, data, known, **reading)
    with announced_if_slow(_READING):
        matrix = build_matrix(study, data, threads=threads)
    return _run(study, matrix, threads, scheduler)


def discover(
    data: object,
    target: str,
    known: Texts = (),
    exclude: Texts = (),
    threads: int | None = None,
    scheduler: Any = None,
    **reading: Unpack[Reading],
) -> "Result":
    """Write a study of what goes with the target, and run it.

    The target is a column, a category such as "Diabetes(yes)" or a range such as "Systolic(>=140)".
    `known` holds formulas such as "BMI raises Diabetes(yes)", and `exclude` columns to leave out.
    """
    from fourfold.runs.proposal import propose

    checked("target", target, str, 'a text, such as "Diabetes(yes)"')
    orders = orders_from(reading, {})
    with announced_if_slow(_READING):
        table = open_table(data, settings_from(reading), threads, orders)
        study, notes = propose(table, target, listed("known", known), listed("exclude", exclude), orders)
        matrix = build_matrix(study, table, threads=threads)
    return _run(study, matrix, threads, scheduler, notes)


def _true_rules(study: Study, matrix: Matrix, threads: int | None, scheduler: Any) -> Rules:
    if study.top:
        measure_named(study.top.by)  # A wrong name should fail before the search.
    if not study.prime:
        return mining.mine(study, matrix, threads, scheduler)
    rules = replace(mining.mine(study.replace(top=None), matrix, threads, scheduler), study=study).prime()
    return rules.best(study.top.k, study.top.by) if study.top else rules


def _run(
    study: Study, matrix: Matrix, threads: int | None, scheduler: Any, notes: Sequence[str] = ()
) -> "Result":
    from fourfold.findings.selection import find
    from fourfold.knowledge.filtering import filter_rules
    from fourfold.knowledge.items import resolve, write_out
    from fourfold.knowledge.summary import summarise
    from fourfold.knowledge.synthesis import synthesise
    from fourfold.report.summary import summarise_run
    from fourfold.rules.relevant import relevant_rules
    from fourfold.runs.result import Result

    items = resolve(study, matrix)
    study = write_out(written_out(study, matrix), items)
    rules = _true_rules(study, matrix, threads, scheduler)
    with announced_if_slow(f"Filtering {len(rules):,} true rules and testing findings."):
        rules = filter_rules(rules, items)
        rules, findings = find(rules, items, synthesise(rules, items))
        relevant = relevant_rules(study, matrix.attributes).total()
        return Result(rules, summarise_run(rules, relevant, summarise(rules, items), findings, notes))
