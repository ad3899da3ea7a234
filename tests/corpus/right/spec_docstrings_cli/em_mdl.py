#!/usr/bin/env python3
"""Lab 6: EM clustering with MDL order selection.

Usage: python em_mdl.py data.npz --max-order 9
"""
import argparse
import logging
from typing import TypedDict

import numpy as np

logger = logging.getLogger(__name__)
COV_REG = 1e-6


class Stage(TypedDict):
    order: int
    num_parameters: int
    cost: float
    mdl: float
    theta: dict


def _log_gaussian(Y, mean, cov):
    """Log of (1) for each row of Y."""
    p = Y.shape[1]
    L = np.linalg.cholesky(cov)
    z = np.linalg.solve(L, (Y - mean).T)
    log_det = 2.0 * np.sum(np.log(np.diag(L)))
    return -0.5 * (p * np.log(2.0 * np.pi) + log_det + np.sum(z**2, axis=0))


def _log_weighted(Y, weights, means, covariances):
    return np.stack([np.log(w) + _log_gaussian(Y, m, c) for w, m, c in zip(weights, means, covariances)], axis=1)


def _logsumexp(a):
    a_max = np.max(a, axis=1)
    return a_max + np.log(np.sum(np.exp(a - a_max[:, None]), axis=1))


def e_step(Y, weights, means, covariances):
    """Posterior memberships, eq. (6).

    Returns
    -------
    P : ndarray (N, M), each row sums to one.
    """
    log_w = _log_weighted(Y, weights, means, covariances)
    return np.exp(log_w - _logsumexp(log_w)[:, None])


def m_step(Y, P):
    """Parameter update, eqs. (7)-(8). Returns arrays (M,), (M, p), (M, p, p)."""
    N, p = Y.shape
    M = P.shape[1]
    N_bar = P.sum(axis=0)
    means = (P.T @ Y) / N_bar[:, None]
    covariances = np.empty((M, p, p))
    for m in range(M):
        centered = Y - means[m]
        scatter = (P[:, m, None] * centered).T @ centered
        covariances[m] = scatter / N_bar[m] + COV_REG * np.eye(p)
    return N_bar / N, means, covariances


def log_likelihood(Y, weights, means, covariances):
    """Eq. (3) as a Python float."""
    return float(np.sum(_logsumexp(_log_weighted(Y, weights, means, covariances))))


def run_em(Y, weights, means, covariances, num_iterations):
    """Run EM; the returned history has one entry per iteration."""
    history = []
    for it in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        history.append(log_likelihood(Y, weights, means, covariances))
        logger.debug("iteration %d: %.6f", it, history[-1])
    return weights, means, covariances, history


def _num_parameters(M, p):
    return M * (1 + p + p * (p + 1) // 2) - 1


def mdl(Y, weights, means, covariances):
    """Eqs. (12)-(13)."""
    N, p = Y.shape
    penalty = 0.5 * _num_parameters(len(weights), p) * np.log(N * p)
    return float(penalty - log_likelihood(Y, weights, means, covariances))


def _merge_pair(weights, means, covariances, i, j):
    w = weights[i] + weights[j]
    mu = (weights[i] * means[i] + weights[j] * means[j]) / w
    di, dj = means[i] - mu, means[j] - mu
    R = (weights[i] * (covariances[i] + np.outer(di, di)) + weights[j] * (covariances[j] + np.outer(dj, dj))) / w
    return w, mu, R


def merge_closest(Y, weights, means, covariances):
    """Eqs. (14)-(16). The merged component is appended after the survivors."""
    N, M = len(Y), len(weights)
    log_dets = np.linalg.slogdet(covariances)[1]
    best_d, best_pair = np.inf, None
    for i in range(M):
        for j in range(i + 1, M):
            ld = np.linalg.slogdet(_merge_pair(weights, means, covariances, i, j)[2])[1]
            d = 0.5 * N * (weights[i] * (ld - log_dets[i]) + weights[j] * (ld - log_dets[j]))
            if d < best_d:
                best_d, best_pair = d, (i, j)
    w, mu, R = _merge_pair(weights, means, covariances, *best_pair)
    keep = [k for k in range(M) if k not in best_pair]
    return np.append(weights[keep], w), np.vstack([means[keep], mu]), np.concatenate([covariances[keep], R[None]])


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Merge-down search. The history is stored column by column, ready for a DataFrame."""
    p = Y.shape[1]
    weights = np.full(max_order, 1.0 / max_order)
    means = np.array(initial_means, dtype=float)
    covariances = np.tile(np.eye(p), (max_order, 1, 1))
    stages, history = [], {"order": [], "cost": [], "mdl": []}
    for M in range(max_order, 0, -1):
        weights, means, covariances, lls = run_em(Y, weights, means, covariances, num_iterations)
        value = mdl(Y, weights, means, covariances)
        for ll in lls:
            history["order"].append(M)
            history["cost"].append(-ll)
            history["mdl"].append(value + lls[-1] - ll)
        theta = {"weights": weights, "means": means, "covariances": covariances}
        stages.append(Stage(order=M, num_parameters=_num_parameters(M, p), cost=-lls[-1], mdl=value, theta=theta))
        if M > 1:
            weights, means, covariances = merge_closest(Y, weights, means, covariances)
    return {"best": min(stages, key=lambda s: s["mdl"]), "stages": stages, "history": history}


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data")
    parser.add_argument("--max-order", type=int, default=9)
    args = parser.parse_args()
    y = np.load(args.data)["y"]
    print(estimate_order(y, args.max_order, y[:args.max_order], 20)["best"])
