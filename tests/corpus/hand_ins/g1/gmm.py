"""Gaussian mixture fitting and order selection."""
from itertools import combinations

import numpy as np
from scipy.special import logsumexp


def _log_joint(Y, weights, means, covariances):
    """Return log(pi_m) + log p(y_n | theta_m) as an (N, M) array."""
    N, p = Y.shape
    out = np.empty((N, len(weights)))
    for m, (mu, R) in enumerate(zip(means, covariances)):
        L = np.linalg.cholesky(R)
        z = np.linalg.solve(L, (Y - mu).T)
        out[:, m] = -0.5 * (z ** 2).sum(axis=0) - np.log(np.diag(L)).sum()
    return out + np.log(weights) - 0.5 * p * np.log(2 * np.pi)


def e_step(Y, weights, means, covariances):
    """Soft assignments."""
    a = _log_joint(Y, weights, means, covariances)
    return np.exp(a - logsumexp(a, axis=1, keepdims=True))


def m_step(Y, P):
    """Parameter update from soft assignments."""
    N, p = Y.shape
    counts = P.sum(axis=0)
    means = P.T @ Y / counts[:, None]
    second = np.einsum("nm,ni,nj->mij", P, Y, Y) / counts[:, None, None]
    return counts / N, means, second - np.einsum("mi,mj->mij", means, means) + 1e-6 * np.eye(p)


def log_likelihood(Y, weights, means, covariances):
    """Mixture log likelihood."""
    return float(logsumexp(_log_joint(Y, weights, means, covariances), axis=1).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    """Run a fixed number of EM iterations."""
    history = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        history.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, history


def _penalty(M, N, p):
    """Second term of the MDL."""
    return 0.5 * (M * (1 + p + p * (p + 1) // 2) - 1) * np.log(N * p)


def mdl(Y, weights, means, covariances):
    """Description length."""
    return float(_penalty(len(weights), *Y.shape) - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    """Reduce the order by one."""
    best = None
    for pair in combinations(range(len(weights)), 2):
        i = list(pair)
        w = weights[i].sum()
        mu = weights[i] @ means[i] / w
        R = sum(weights[k] * (covariances[k] + np.outer(means[k] - mu, means[k] - mu)) for k in i) / w
        d = 0.5 * len(Y) * weights[i] @ (np.linalg.slogdet(R)[1] - np.linalg.slogdet(covariances[i])[1])
        if best is None or d < best[0]:
            best = (d, pair, w, mu, R)
    _, (a, b), w, mu, R = best
    weights, means, covariances = weights.copy(), means.copy(), covariances.copy()
    weights[a], means[a], covariances[a] = w, mu, R
    return np.delete(weights, b), np.delete(means, b, 0), np.delete(covariances, b, 0)


def initial_theta(means):
    """Equal weights and identity covariances around the given means."""
    M, p = means.shape
    return np.full(M, 1 / M), means.copy(), np.tile(np.eye(p), (M, 1, 1))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Fit every order from max_order down to 1."""
    theta = initial_theta(initial_means)
    values, params, traces = {}, {}, {}
    for M in range(max_order, 0, -1):
        *theta, history = run_em(Y, *theta, num_iterations)
        values[M], params[M] = mdl(Y, *theta), tuple(theta)
        traces[M] = _penalty(M, *Y.shape) - np.array(history)
        if M > 1:
            theta = merge_closest(Y, *theta)
    return values, params, traces
