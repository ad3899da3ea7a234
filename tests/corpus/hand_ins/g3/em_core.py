"""The four EM building blocks."""
import numpy as np
from scipy.stats import multivariate_normal


def scores(Y, weights, means, covariances) -> np.ndarray:
    """Weighted log densities, one column per component."""
    cols = [np.atleast_1d(multivariate_normal.logpdf(Y, m, c)) for m, c in zip(means, covariances)]
    return np.stack(cols, axis=1) + np.log(weights)


def e_step(Y, weights, means, covariances) -> np.ndarray:
    """Equation (6)."""
    s = scores(Y, weights, means, covariances)
    return np.exp(s - np.logaddexp.reduce(s, axis=1)[:, None])


def m_step(Y, P) -> tuple:
    """Equations (7) and (8)."""
    mass = P.sum(0)
    centres = np.stack([np.average(Y, axis=0, weights=r) for r in P.T])
    spreads = np.stack([((Y - c).T * r) @ (Y - c) / r.sum() for c, r in zip(centres, P.T)])
    return mass / Y.shape[0], centres, spreads + 1e-6 * np.identity(Y.shape[1])


def log_likelihood(Y, weights, means, covariances) -> float:
    """Equation (3)."""
    return float(np.logaddexp.reduce(scores(Y, weights, means, covariances), axis=1).sum())


def run_em(Y, weights, means, covariances, num_iterations) -> tuple:
    """Alternate the two steps."""
    model = (weights, means, covariances)
    record = [log_likelihood(Y, *model)]
    while len(record) <= num_iterations:
        model = m_step(Y, e_step(Y, *model))
        record.append(log_likelihood(Y, *model))
    return (*model, record)
