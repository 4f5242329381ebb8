"""For every rule, the count that the knowledge expects and how surprising the observed one is."""

import numpy as np

from fourfold.findings import sums
from fourfold.findings.questions import Question
from fourfold.findings.regression import Column
from fourfold.findings.surprise import Floats, cells, deviate, variance
from fourfold.rules.cedents import Cedents

# Words to count, at most, for finer weights and for the exact variances of the most surprising rules.
_SPARE_WORDS = 200_000_000
_COARSE, _FINE = 6, 12


def under_independence(counts: np.ndarray) -> tuple[Floats, Floats]:
    """With no knowledge the four-fold table is all that is needed."""
    a, b, c, d = counts[:, :4].T.astype(float)
    rows = a + b + c + d
    expected = (a + b) * (a + c) / np.maximum(rows, 1)
    return expected, deviate(a - expected, cells(a + b, expected, rows, a + c))


def under_knowledge(question: Question, pockets: Cedents, conditions: Cedents) -> tuple[Floats, Floats]:
    """The expected rate in each pocket, which is NaN if none of its rows can be tested, and its deviate."""
    matrix, fit = question.evidence.matrix, question.known_fit
    words = matrix.bits.shape[1]
    bits = _FINE if len(pockets) * words * _FINE < 10 * _SPARE_WORDS else _COARSE

    conditions, condition_of = conditions.distinct()
    inside = sums.counts(matrix, pockets, fit.tested, fit.hits)
    around = sums.counts(matrix, conditions, fit.tested, fit.hits)[:, condition_of]

    def rates(chances: Column, hit_weight: float) -> Floats:
        rows, all_rows = (rows + (hit_weight - 1) * hits for rows, hits in (inside, around))
        all_hits = hit_weight * around[1]
        expected = sums.sums(matrix, pockets, chances[None], bits)[0]
        all_expected = sums.sums(matrix, conditions, chances[None], bits)[0, condition_of]
        with np.errstate(divide="ignore", invalid="ignore"):
            # A rule speaks of its condition's rows, so the model is first made to fit those as a whole.
            for_hits = expected * all_hits / np.maximum(all_expected, 1e-9)
            against = (rows - expected) * (all_rows - all_hits) / np.maximum(all_rows - all_expected, 1e-9)
            return np.asarray(for_hits / (for_hits + against))

    (rows, hits), rate = inside, rates(fit.expected, 1)
    expected = np.nan_to_num(rate) * rows
    table = cells(rows, expected, *around)
    deviates = deviate(hits - expected, table)

    affordable = _SPARE_WORDS // (words * _COARSE * (len(fit.design) + 1))
    notable = np.flatnonzero(np.abs(deviates) > 1)
    notable = notable[np.argsort(-np.abs(deviates[notable]), kind="stable")[:affordable]]
    if len(notable) and len(fit.design) > 1:
        left = _variance_left(question, pockets.take(notable)) / variance(table[:, notable])
        deviates[notable] /= np.sqrt(np.clip(left, 0.02, 1))
    if question.enrichment != 1:
        rate = rates(question.weighted_chances(fit.log_odds), 1 / question.enrichment)
    return rate, deviates


def _variance_left(question: Question, pockets: Cedents) -> Floats:
    """The score test's variance: that of the count, less the part that fitting the model takes up."""
    fit = question.known_fit
    orthonormal = np.linalg.cholesky(fit.covariance).T.astype(np.float32) @ fit.design
    weights = np.vstack([fit.weights, orthonormal * fit.weights])
    total, *taken = sums.sums(question.evidence.matrix, pockets, weights, _COARSE)
    return np.asarray(total - np.square(taken).sum(axis=0))
