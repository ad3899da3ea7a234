"""Functional style: EM is an endless stream of models, and callers take what they need."""
from itertools import islice

import numpy as np


def _log_table(Y, weights, means, covariances):
    def column(w, mu, R):
        r = Y - mu
        return np.log(w) - 0.5 * (np.linalg.slogdet(2 * np.pi * R)[1] + (r * np.linalg.solve(R, r.T).T).sum(1))

    return np.array(list(map(column, weights, means, covariances)))


def e_step(Y, weights, means, covariances):
    table = _log_table(Y, weights, means, covariances)
    return np.exp(table - np.logaddexp.reduce(table)).T


def m_step(Y, P):
    def estimate(r):
        mu = np.average(Y, 0, r)
        R = np.average((Y - mu)[:, :, None] * (Y - mu)[:, None, :], 0, r)
        return r.mean(), mu, R + 1e-6 * np.eye(len(mu))

    return tuple(map(np.array, zip(*map(estimate, P.T))))


def log_likelihood(Y, weights, means, covariances):
    return float(np.logaddexp.reduce(_log_table(Y, weights, means, covariances)).sum())


def iterates(Y, theta):
    """Yield theta itself, then each EM update of it."""
    while True:
        yield theta
        theta = m_step(Y, e_step(Y, *theta))


def run_em(Y, weights, means, covariances, num_iterations):
    path = list(islice(iterates(Y, (weights, means, covariances)), num_iterations + 1))
    return (*path[-1], [log_likelihood(Y, *theta) for theta in path])
