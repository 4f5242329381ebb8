"""Which finding or known item accounts for each rule."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fourfold.findings import sums
from fourfold.findings.models import Model
from fourfold.findings.screening import each_literal
from fourfold.findings.terms import Family
from fourfold.rules.cedents import Cedents

_LEAST_SHIFT = 0.1
_SLICE = 100_000


def account(
    model: Model, families: Sequence[Family], pockets: Cedents, above: np.ndarray
) -> NDArray[np.intp]:
    """For each rule, the family that moves its rows' log odds furthest its way, or -1 if none does much.

    A rule's shift is put together from those of its literals, so the cost does not depend on the rows.
    What is new counts double, since a rule that mixes old and new is read for the new.
    """
    best = np.full(len(pockets), -1)
    if not families or not len(pockets):
        return best
    effects = np.array([model.effect(family) for family in families]) * model.fit.tested
    is_pocket = np.array([family.kind == "pocket" for family in families])
    peaks = np.take_along_axis(effects, np.abs(effects).argmax(axis=1)[:, None], axis=1)[:, 0]
    overall = effects.sum(axis=1) / model.question.totals[0]
    matrix, literals = model.question.evidence.matrix, each_literal(pockets)
    rows = sums.counts(matrix, literals, model.fit.tested)
    means = np.where(
        rows > 0, sums.sums(matrix, literals, effects, bits=5) / np.maximum(rows, 1), overall[:, None]
    ).T

    # Shifts of an influence add up over the literals, while chances of lying in a pocket multiply.
    lifts = np.log(np.maximum(means / np.where(overall == 0, 1, overall), 1e-3))
    table = np.vstack([np.where(is_pocket, lifts, means - overall), np.zeros(len(families))]).astype(
        np.float32
    )
    weights = np.array([1 if family.kind == "known" else 2 for family in families], np.float32)
    limits = np.abs(peaks[is_pocket])
    for start in range(0, len(pockets), _SLICE):
        part = slice(start, start + _SLICE)
        shifts = sum((table[codes] for codes in pockets.codes[part].T), table[[-1]])
        inside = np.clip(np.exp(np.minimum(shifts[:, is_pocket], 30)) * overall[is_pocket], -limits, limits)
        shifts[:, is_pocket] = inside - overall[is_pocket]
        shifts = shifts * np.where(above[part], np.float32(1), np.float32(-1))[:, None]
        shifts *= (shifts > _LEAST_SHIFT) * weights
        best[part] = np.where(shifts.any(axis=1), shifts.argmax(axis=1), -1)
    return best
