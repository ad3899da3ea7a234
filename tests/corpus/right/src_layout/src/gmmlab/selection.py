from collections.abc import Mapping
from itertools import combinations

import numpy as np

from gmmlab.em import log_likelihood, run_em


class OrderTable(Mapping):
    """Read-only: table[M] is (MDL, parameters, MDL after each iteration)."""

    def __init__(self, rows):
        self._rows = dict(rows)

    def __getitem__(self, M):
        return self._rows[M]

    def __iter__(self):
        return iter(sorted(self._rows))

    def __len__(self):
        return len(self._rows)


def mdl(Y, weights, means, covariances):
    p = Y.shape[1]
    L = len(weights) * (p + 1) * (p + 2) / 2 - 1
    return float(L / 2 * np.log(Y.size) - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    def merged(i, j):
        w, mu, R = (np.array(x, dtype=float) for x in (weights, means, covariances))
        t, gap = w[j] / (w[i] + w[j]), mu[j] - mu[i]
        w[i] += w[j]
        mu[i] += t * gap
        R[i] = (1 - t) * R[i] + t * R[j] + t * (1 - t) * np.outer(gap, gap)
        return tuple(np.delete(x, j, 0) for x in (w, mu, R))

    # (14) is the change in this sum, so the smallest sum marks the closest pair
    options = [merged(i, j) for i, j in combinations(range(len(weights)), 2)]
    return min(options, key=lambda theta: len(Y) / 2 * theta[0] @ np.linalg.slogdet(theta[2])[1])


def estimate_order(Y, max_order, initial_means, num_iterations):
    theta = np.ones(max_order) / max_order, initial_means, np.array([np.eye(Y.shape[1])] * max_order)
    rows = {}
    for M in range(max_order, 0, -1):
        *theta, history = run_em(Y, *theta, num_iterations)
        score = mdl(Y, *theta)
        rows[M] = score, tuple(theta), [score + history[-1] - h for h in history[1:]]
        if M > 1:
            theta = merge_closest(Y, *theta)
    return OrderTable(rows)
