"""EM in the principal axes of each cluster."""
from collections import namedtuple

import numpy as np

Mixture = namedtuple("Mixture", "weights means covariances")
EMRun = namedtuple("EMRun", "weights means covariances log_likelihoods")
Search = namedtuple("Search", "best_order orders mdl_values mixtures curves")


def _scores(Y, weights, means, covariances):
    # laid out (M, N): one row per cluster
    variances, axes = np.linalg.eigh(covariances)
    rotated = (Y[None] - means[:, None]) @ axes
    per_axis = rotated**2 / variances[:, None] + np.log(2 * np.pi * variances)[:, None]
    return np.log(weights)[:, None] - per_axis.sum(-1) / 2


def e_step(Y, weights, means, covariances):
    s = _scores(Y, weights, means, covariances)
    return np.exp(s - np.logaddexp.reduce(s, axis=0)).T


def m_step(Y, P):
    p = Y.shape[1]
    centres = np.array([np.average(Y, axis=0, weights=col) for col in P.T])
    spreads = np.array([np.cov(Y.T, aweights=col, ddof=0).reshape(p, p) for col in P.T])
    return Mixture(P.mean(axis=0), centres, spreads + 1e-6 * np.identity(p))


def log_likelihood(Y, weights, means, covariances):
    return np.logaddexp.reduce(_scores(Y, weights, means, covariances), axis=0).sum()


def run_em(Y, weights, means, covariances, num_iterations):
    mix = Mixture(weights, means, covariances)
    record = np.empty(num_iterations + 1)
    record[0] = log_likelihood(Y, *mix)
    for k in range(1, num_iterations + 1):
        mix = m_step(Y, e_step(Y, *mix))
        record[k] = log_likelihood(Y, *mix)
    return EMRun(*mix, record)


def mdl(Y, weights, means, covariances):
    M, p = means.shape
    L = weights.size - 1 + means.size + M * len(np.tril_indices(p)[0])
    return L * np.log(np.sqrt(Y.size)) - log_likelihood(Y, weights, means, covariances)


def _log_volume(R):
    return np.log(np.linalg.eigvalsh(R)).sum(-1)


def merge_closest(Y, weights, means, covariances):
    M = len(weights)
    second = covariances + means[:, :, None] * means[:, None, :]
    table = np.full((M, M), np.inf)
    joined = {}
    for hi in range(M):
        for lo in range(hi):
            two = [lo, hi]
            mu = np.average(means[two], axis=0, weights=weights[two])
            R = np.average(second[two], axis=0, weights=weights[two]) - np.outer(mu, mu)
            joined[lo, hi] = weights[two].sum(), mu, R
            table[lo, hi] = len(Y) / 2 * weights[two] @ (_log_volume(R) - _log_volume(covariances[two]))
    lo, hi = np.unravel_index(table.argmin(), table.shape)
    # the later slot receives the merged cluster and the earlier one is dropped
    w, mu, R = weights.copy(), means.copy(), covariances.copy()
    w[hi], mu[hi], R[hi] = joined[lo, hi]
    keep = np.arange(M) != lo
    return Mixture(w[keep], mu[keep], R[keep])


def estimate_order(Y, max_order, initial_means, num_iterations):
    """All lists run from M = 1 upward. Each curve opens with the MDL before any EM step."""
    eye = np.identity(Y.shape[1])
    mix = Mixture(np.ones(max_order) / max_order, initial_means, np.repeat(eye[None], max_order, 0))
    values, mixtures, curves = [], [], []
    while True:
        run = run_em(Y, *mix, num_iterations)
        mix = Mixture(*run[:3])
        value = mdl(Y, *mix)
        values.insert(0, value)
        mixtures.insert(0, mix)
        curves.insert(0, value + run.log_likelihoods[-1] - run.log_likelihoods)
        if len(mix.weights) == 1:
            return Search(int(np.argmin(values)) + 1, list(range(1, max_order + 1)), values, mixtures, curves)
        mix = merge_closest(Y, *mix)
