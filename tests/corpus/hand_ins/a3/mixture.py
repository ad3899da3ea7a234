"""Fixed-order EM."""
import numpy as np
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal as mvn

RIDGE = 1e-6


def _scores(Y, weights, means, covariances):
    logs = [np.atleast_1d(mvn.logpdf(Y, m, c)) for m, c in zip(means, covariances)]
    return np.column_stack(logs) + np.log(weights)


def e_step(Y: np.ndarray, weights, means, covariances) -> np.ndarray:
    """Return the responsibilities."""
    return softmax(_scores(Y, weights, means, covariances), axis=1)


def m_step(Y: np.ndarray, P: np.ndarray) -> tuple:
    """Return re-estimated weights, means and covariances."""
    centres, spreads = [], []
    for resp in P.T:
        centre = np.average(Y, axis=0, weights=resp)
        resid = Y - centre
        centres.append(centre)
        spreads.append((resp * resid.T) @ resid / resp.sum() + RIDGE * np.identity(Y.shape[1]))
    return P.mean(axis=0), np.array(centres), np.array(spreads)


def log_likelihood(Y: np.ndarray, weights, means, covariances) -> float:
    """Return log p(y | M, theta)."""
    return float(np.sum(logsumexp(_scores(Y, weights, means, covariances), axis=1)))


def run_em(Y: np.ndarray, weights, means, covariances, num_iterations: int) -> tuple:
    """Alternate the two steps."""
    model = (weights, means, covariances)
    record = [log_likelihood(Y, *model)]
    while len(record) <= num_iterations:
        model = m_step(Y, e_step(Y, *model))
        record.append(log_likelihood(Y, *model))
    return (*model, record)


def flat_start(means: np.ndarray) -> tuple:
    """Equal weights and identity covariances around the given means."""
    order, dim = means.shape
    return np.repeat(1.0 / order, order), means, np.stack(order * [np.identity(dim)])
