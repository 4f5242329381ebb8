"""Columns that only say the succedent again, and would leave nothing else to find."""

import numpy as np

from fourfold.findings.questions import Question
from fourfold.findings.shapes import Variable
from fourfold.findings.surprise import Floats

_EXPLAINED = 2 / 3
_GROUPS = 48
_PURE_ROWS = 50


def restatement(question: Question, variable: Variable) -> str | None:
    """If its values, or its gaps, all but decide the succedent, the words that say so."""
    rows, hits = variable.by_level(question.tested), variable.by_level(question.hits)
    filled = np.array([rows.sum(), hits.sum()], float)
    if _decides(*np.column_stack([filled, np.array(question.totals, float) - filled])):
        return f"Whether {variable.attribute.name} is missing nearly restates {question.succedent}"
    if _values_decide(question, variable, rows, hits):
        return f"{variable.attribute.name} nearly restates {question.succedent}"
    return None


def _values_decide(question: Question, variable: Variable, rows: Floats, hits: Floats) -> bool:
    if not variable.attribute.edges or not rows.any():
        return _decides(rows, hits) or _is_cut_from(question, variable)
    rarer = min(hits, rows - hits, key=np.sum)
    return _number_decides(variable, rows, hits) or _pure(rows, rarer) or _pure(rows[::-1], rarer[::-1])


def _is_cut_from(question: Question, flag: Variable) -> bool:
    """Whether a two-valued column was made from the number behind the succedent, at whatever cut."""
    numbers = (question.evidence.variables[name] for name in question.succedent.attributes)
    both = question.tested & flag.known
    return len(flag.values) == 2 and any(
        _number_decides(number, number.by_level(both), number.by_level(both & (flag.levels == 1)))
        for number in numbers
        if number.attribute.edges
    )


def _number_decides(number: Variable, rows: Floats, hits: Floats) -> bool:
    groups = (number.ranks * _GROUPS).astype(int)
    return _decides(*(np.bincount(groups, each).astype(float) for each in (rows, hits)))


def _decides(rows: Floats, hits: Floats) -> bool:
    """Whether the groups remove most of the deviance, beyond what so many groups do by chance."""
    before = _deviance(rows.sum(keepdims=True), hits.sum(keepdims=True))
    chance = np.count_nonzero(rows)
    return bool(before > 50 and before - _deviance(rows, hits) - chance > _EXPLAINED * before)


def _deviance(rows: Floats, hits: Floats) -> float:
    cells = np.array([hits, rows - hits])
    return float(2 * (cells * np.log(np.maximum(rows, 1) / np.maximum(cells, 1))).sum())


def _pure(rows: Floats, hits: Floats) -> bool:
    """Whether every row up to some value is a hit, and the rate then drops at once: part of a definition."""
    passed, hit = np.cumsum(rows), np.cumsum(hits)
    pure = passed[passed == hit].max(initial=0)
    if pure < max(_PURE_ROWS, hit[-1] / 10) or 2 * pure > passed[-1]:
        return False
    return bool(np.interp(2 * pure, passed, hit) - pure < 0.75 * pure)
