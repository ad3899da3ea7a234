import os
import sys

import numpy as np
import scipy.special

sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "lab2"))
from matrix_utils import log_det, quad_form  # noqa: E402


def energy(Y, weights, means, covariances):
    """Negative log of weight times density, shape (N, M)."""
    const = Y.shape[1] * np.log(2 * np.pi)
    U = [0.5 * (quad_form(Y - mu, R) + log_det(R) + const) for mu, R in zip(means, covariances)]
    return np.transpose(U) - np.log(weights)


def e_step(Y, weights, means, covariances):
    U = energy(Y, weights, means, covariances)
    return np.exp(-U - scipy.special.logsumexp(-U, axis=1, keepdims=True))


def m_step(Y, P):
    N, p = Y.shape
    outer = (Y[:, :, None] * Y[:, None, :]).reshape(N, p * p)
    Nm = P.sum(axis=0)
    means = P.T @ Y / Nm[:, None]
    second = (P.T @ outer / Nm[:, None]).reshape(-1, p, p)
    covariances = np.array([S - np.outer(mu, mu) for S, mu in zip(second, means)])
    return Nm / N, means, covariances + np.eye(p) / 1e6


def log_likelihood(Y, weights, means, covariances):
    U = energy(Y, weights, means, covariances)
    return float(scipy.special.logsumexp(-U, axis=1).sum())


def run_em(Y, weights, means, covariances, num_iterations, callback=None):
    loglik = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        loglik.append(log_likelihood(Y, weights, means, covariances))
        if callback is not None:
            callback(weights, means, covariances)
    return weights, means, covariances, loglik


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    cov_terms = p * (p + 1) // 2
    L = len(weights) * (1 + p + cov_terms) - 1
    return float(0.5 * L * (np.log(N) + np.log(p)) - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    M = len(weights)
    sizes = len(Y) * weights
    lowest = float("inf")
    for u in range(M):
        for v in range(u + 1, M):
            n = sizes[u] + sizes[v]
            mu = (sizes[u] * means[u] + sizes[v] * means[v]) / n
            R = sum(sizes[k] * (covariances[k] + np.outer(means[k] - mu, means[k] - mu)) for k in (u, v)) / n
            d = 0.5 * (n * log_det(R) - sizes[u] * log_det(covariances[u]) - sizes[v] * log_det(covariances[v]))
            if d < lowest:
                lowest = d
                rest = np.setdiff1d(np.arange(M), [u, v])
                answer = (np.r_[weights[rest], n / len(Y)], np.r_[means[rest], [mu]], np.r_[covariances[rest], [R]])
    return answer


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns results (keyed by order) and the x, y, kind columns of the D11 plot."""
    plot = {"x": [], "y": [], "kind": []}

    def note(*params, kind="em"):
        plot["kind"].append(kind)
        plot["x"].append(plot["kind"].count("em"))
        plot["y"].append(mdl(Y, *params))

    params = [np.ones(max_order) / max_order, initial_means, np.array([np.eye(Y.shape[1])] * max_order)]
    note(*params, kind="init")
    results = {}
    for M in range(max_order, 0, -1):
        *params, loglik = run_em(Y, *params, num_iterations, callback=note)
        results[M] = {"cost": -loglik[-1], "mdl": mdl(Y, *params), "params": tuple(params)}
        if M > 1:
            params = merge_closest(Y, *params)
            note(*params, kind="merge")
    return results, plot
