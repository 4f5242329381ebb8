"""Slow, obvious twins of the fast paths in `fourfold.findings`."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from fourfold.findings.regression import ridge


def logistic(design, hits):
    """The coefficients and the penalised deviance, from a general optimiser in double precision."""
    design, penalty = design.astype(float), ridge(len(design))

    def deviance(beta):
        odds = beta @ design
        gradient = 2 * (design @ (expit(odds) - hits) + penalty * beta)
        return 2 * (np.logaddexp(0, odds) - hits * odds).sum() + penalty @ beta**2, gradient

    best = minimize(deviance, np.zeros(len(design)), jac=True, method="BFGS")
    return best.x, best.fun


def score_test(design, hits, rows):
    """The expected count in some rows, and the deviate of the score test for adding them to the model."""
    p = expit(logistic(design, hits)[0] @ design)
    root = np.sqrt(p * (1 - p))
    left = np.linalg.lstsq((design * root).T, rows * root, rcond=None)[1][0]
    return p @ rows, (hits - p) @ rows / np.sqrt(left)


def residual_squares(columns, response):
    return np.linalg.lstsq(columns.T, response, rcond=None)[1][0] if len(columns) else response @ response
