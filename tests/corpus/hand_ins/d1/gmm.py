"""Gaussian mixture fitting and order selection."""
from itertools import combinations, permutations

import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

EPSILON = 1e-6


def _log_joint(Y, weights, means, covariances):
    """Return log(pi_m p(y_n | theta_m)) as an (N, M) array."""
    out = np.empty((Y.shape[0], len(weights)))
    for m, weight in enumerate(weights):
        out[:, m] = np.log(weight) + multivariate_normal.logpdf(Y, means[m], covariances[m])
    return out


def e_step(Y, weights, means, covariances):
    """Posterior class probabilities, eq. (6)."""
    joint = _log_joint(Y, weights, means, covariances)
    return np.exp(joint - logsumexp(joint, axis=1, keepdims=True))


def m_step(Y, P):
    """Parameter update, eqs. (7) and (8)."""
    N, p = Y.shape
    counts = P.sum(axis=0)
    means = P.T @ Y / counts[:, None]
    second = np.einsum("nm,ni,nj->mij", P, Y, Y) / counts[:, None, None]
    covariances = second - np.einsum("mi,mj->mij", means, means) + EPSILON * np.eye(p)
    return counts / N, means, covariances


def log_likelihood(Y, weights, means, covariances):
    """Mixture log likelihood, eq. (3)."""
    return float(logsumexp(_log_joint(Y, weights, means, covariances), axis=1).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    """Iterate EM; the history begins with the initial log likelihood."""
    history = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        history.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, history


def _penalty(M, N, p):
    """Second term of eq. (12)."""
    return 0.5 * (M * (1 + p + p * (p + 1) / 2) - 1) * np.log(N * p)


def mdl(Y, weights, means, covariances):
    """Description length, eqs. (12) and (13)."""
    return float(_penalty(len(weights), *Y.shape) - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    """Merge the pair with the least distance (14)."""
    logdet = np.linalg.slogdet(covariances)[1]
    best = None
    for pair in combinations(range(len(weights)), 2):
        pair = list(pair)
        total = weights[pair].sum()
        mean = weights[pair] @ means[pair] / total
        cov = sum(weights[k] * (covariances[k] + np.outer(means[k] - mean, means[k] - mean))
                  for k in pair) / total
        distance = len(Y) / 2 * weights[pair] @ (np.linalg.slogdet(cov)[1] - logdet[pair])
        if best is None or distance < best[0]:
            best = distance, pair, (total, mean, cov)
    _, (keep, drop), merged = best
    result = []
    for array, value in zip((weights, means, covariances), merged):
        array = np.delete(array, drop, axis=0)
        array[keep] = value
        result.append(array)
    return tuple(result)


def flat_start(means):
    """Equal weights and identity covariances around the given means."""
    M, p = means.shape
    return np.full(M, 1 / M), means.copy(), np.tile(np.eye(p), (M, 1, 1))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Fit every order from max_order down to 1."""
    theta = flat_start(initial_means[:max_order])
    scores, fits, trace = {}, {}, []
    done = 0
    for M in range(max_order, 0, -1):
        *theta, history = run_em(Y, *theta, num_iterations)
        for value in history[1:]:
            done += 1
            trace.append((done, _penalty(M, *Y.shape) - value, False))
        scores[M], fits[M] = mdl(Y, *theta), tuple(theta)
        if M > 1:
            theta = merge_closest(Y, *theta)
            trace.append((done, mdl(Y, *theta), True))
    return scores, fits, trace


def match(means, reference):
    """Ordering of means with the least total distance to reference."""
    orders = [list(o) for o in permutations(range(len(means)))]
    return min(orders, key=lambda o: np.linalg.norm(means[o] - reference, axis=1).sum())
