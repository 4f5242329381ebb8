"""4ft-Miner: every true rule among those that a study makes relevant."""

from collections.abc import Callable
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourfold.errors import StudyError
from fourfold.logic.quantifiers import Thresholds
from fourfold.logic.verdicts import AS_COUNTED
from fourfold.matrix.matrix import Matrix
from fourfold.miner.harvest import Harvest
from fourfold.miner.jobs import Listed, Search
from fourfold.miner.local import run_on_threads
from fourfold.miner.pieces import Chunk
from fourfold.miner.planning import Planned, plan_side
from fourfold.miner.progress import Watch
from fourfold.rules.cedents import Cedents, code_type
from fourfold.rules.collection import Rules
from fourfold.rules.counting import code, gap_string
from fourfold.rules.relevant import relevant_rules
from fourfold.rules.work import Work
from fourfold.study.model import Missing, Quantifier, Side, Study
from fourfold.threads import cores

MAX_CEDENTS = 20_000_000
_ALWAYS = Cedents((), np.empty(0, np.int32), np.empty((1, 0), np.int16))


def mine(
    study: Study, matrix: Matrix, threads: int | None = None, scheduler: Any = None, progress: bool = True
) -> Rules:
    """The true rules, or the best k of them. `scheduler` is the address of a Dask scheduler, or a client."""
    started = monotonic()
    if threads is not None and threads < 1:
        raise StudyError(f"threads must be at least 1, not {threads}. Leave it out to use every core.")
    thresholds = Thresholds.of(study.quantifier, matrix.rows, study.missing)
    antecedent = plan_side(study, matrix, "antecedent")
    succedents = frequent_cedents(study, matrix, "succedent", thresholds.base, study.missing)
    conditions = frequent_cedents(study, matrix, "condition", thresholds.base)
    search = _search(matrix, antecedent, succedents, conditions, thresholds)

    def size() -> int:
        return relevant_rules(study, matrix.attributes).total()

    run: Callable[..., tuple[int, int]] = run_on_threads
    if scheduler is not None:
        from fourfold.miner.cluster import run_on_cluster as run
    harvest = Harvest(matrix.rows, study.max_rules, study.top)
    with Watch(search, harvest, study.max_seconds, size if progress else None) as watch:
        pieces, workers = run(
            search, harvest, watch, (threads or cores()) if scheduler is None else scheduler
        )

    codes, succedent_of, condition_of, counts = _joined(harvest.chunks(), search)
    work = Work(
        verified=harvest.verified,
        seconds=monotonic() - started,
        pieces=pieces,
        workers=workers,
        stopped_by=harvest.stopped_by,
    )
    sides = antecedent.cedents(codes), succedents.take(succedent_of), conditions.take(condition_of)
    rules = Rules(*sides, counts, study, matrix.attributes, matrix.rows, work, matrix)
    return rules.best(study.top.k, study.top.by) if study.top else rules


def frequent_cedents(
    study: Study, matrix: Matrix, side: Side, min_rows: int, missing: Missing = "delete"
) -> Cedents:
    """One side's relevant cedents that hold in at least `min_rows` rows, the most frequent first."""
    if not getattr(study, side):
        return _ALWAYS
    planned = plan_side(study, matrix, side)
    thresholds = Thresholds.of(Quantifier(base=min_rows), matrix.rows, missing)
    search = _search(matrix, planned, _ALWAYS, _ALWAYS, thresholds)
    harvest = Harvest(matrix.rows, MAX_CEDENTS)
    with Watch(search, harvest, None, None) as watch:
        run_on_threads(search, harvest, watch, threads=1)
    if harvest.stopped_by:
        raise StudyError(
            f"More than {MAX_CEDENTS:,} different {side}s have enough rows, which is the limit. "
            f"Lower {side}_length or the lengths of its coefficients, or raise base."
        )
    codes, _, _, counts = _joined(harvest.chunks(), search)
    return planned.cedents(codes[np.argsort(-counts[:, 0], kind="stable")])


def _search(
    matrix: Matrix, antecedent: Planned, succedents: Cedents, conditions: Cedents, thresholds: Thresholds
) -> Search:
    literals = antecedent.plan.literals
    certain = bool((literals["true"] == literals["possible"]).all())
    if thresholds.treatment != AS_COUNTED:
        names = {literal.attribute.name for literal in succedents.literals}
        certain = certain and all(gap_string(matrix, name) is None for name in names)
    listed = _listed(matrix, succedents), _listed(matrix, conditions)
    return Search(matrix.bits, matrix.rows, antecedent.plan, antecedent.strings, *listed, thresholds, certain)


def _listed(matrix: Matrix, cedents: Cedents) -> Listed:
    numbers = {name: number for number, name in enumerate(matrix.attributes)}
    attributes = np.array([*(numbers[literal.attribute.name] for literal in cedents.literals), -1], np.int32)
    return Listed(code(matrix, cedents), attributes[cedents.codes])


def _joined(chunks: list[Chunk], search: Search) -> tuple[NDArray[Any], ...]:
    """The antecedents' codes, the succedents, the conditions and the counts. Empties `chunks` as it goes."""
    end = sum(map(len, chunks))
    width = max((chunk.antecedents.shape[1] for chunk in chunks), default=0)
    codes = np.empty((end, width), code_type(len(search.plan.literals)))
    succedents, conditions = np.empty(end, np.int32), np.empty(end, np.int32)
    counts = np.empty((end, search.cells), np.int32)
    while chunks:
        chunk = chunks.pop()
        rules, end = slice(end - len(chunk), end), end - len(chunk)
        used = chunk.antecedents.shape[1]
        codes[rules, :used], codes[rules, used:] = chunk.antecedents, -1
        succedents[rules], conditions[rules], counts[rules] = chunk.succedents, chunk.condition, chunk.counts
    return codes, succedents, conditions, counts
