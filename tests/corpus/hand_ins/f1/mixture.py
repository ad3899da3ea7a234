"""Gaussian mixture fitting and order selection."""
from itertools import combinations

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import logsumexp


def _log_joint(Y, weights, means, covariances):
    """log(pi_m p(y_n | theta_m)) as an (N, M) array."""
    cols = []
    for w, mu, R in zip(weights, means, covariances):
        C = np.linalg.cholesky(R)
        z = solve_triangular(C, (Y - mu).T, lower=True)
        norm = np.log(np.diag(C)).sum() + 0.5 * len(mu) * np.log(2 * np.pi)
        cols.append(np.log(w) - norm - 0.5 * (z * z).sum(axis=0))
    return np.column_stack(cols)


def e_step(Y, weights, means, covariances):
    """Posterior table, eq. (6)."""
    a = _log_joint(Y, weights, means, covariances)
    return np.exp(a - logsumexp(a, axis=1, keepdims=True))


def m_step(Y, P):
    """Parameter update, eqs. (7) and (8)."""
    n = P.sum(axis=0)
    means = P.T @ Y / n[:, None]
    second = np.einsum("nm,ni,nj->mij", P, Y, Y) / n[:, None, None]
    covs = second - np.einsum("mi,mj->mij", means, means)
    return n / len(Y), means, covs + 1e-6 * np.eye(Y.shape[1])


def log_likelihood(Y, weights, means, covariances):
    """Eq. (3)."""
    return float(logsumexp(_log_joint(Y, weights, means, covariances), axis=1).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    """Iterate EM; the trace starts with the initial value."""
    trace = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        trace.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, trace


def mdl(Y, weights, means, covariances):
    """Eqs. (12) and (13)."""
    N, p = Y.shape
    count = len(weights) * (1 + p + p * (p + 1) / 2) - 1
    return float(0.5 * count * np.log(N * p) - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    """Eqs. (14) to (16)."""
    logdet = np.linalg.slogdet(covariances)[1]
    options = []
    for pair in combinations(range(len(weights)), 2):
        k = list(pair)
        w = weights[k].sum()
        mu = weights[k] @ means[k] / w
        R = sum(weights[j] * (covariances[j] + np.outer(means[j] - mu, means[j] - mu)) for j in k) / w
        d = 0.5 * len(Y) * weights[k] @ (np.linalg.slogdet(R)[1] - logdet[k])
        options.append((d, pair, w, mu, R))
    _, (i, j), w, mu, R = min(options, key=lambda o: o[0])
    out = [weights.copy(), means.copy(), covariances.copy()]
    out[0][i], out[1][i], out[2][i] = w, mu, R
    return tuple(np.delete(a, j, axis=0) for a in out)


def flat_start(means):
    """Equal weights and identity covariances around the given means."""
    M, p = means.shape
    return np.full(M, 1 / M), means.copy(), np.tile(np.eye(p), (M, 1, 1))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Merge search from max_order to 1."""
    theta = flat_start(initial_means)
    scores, fits, path = {}, {}, {}
    for M in range(max_order, 0, -1):
        *theta, trace = run_em(Y, *theta, num_iterations)
        scores[M], fits[M] = mdl(Y, *theta), tuple(theta)
        path[M] = scores[M] + trace[-1] - np.array(trace)
        if M > 1:
            theta = merge_closest(Y, *theta)
    return scores, fits, path
