"""A functional take: no mutation, and the search is a recursion on the order."""
from functools import reduce
from itertools import accumulate, combinations
from typing import NamedTuple, Optional

import numpy as np


class Level(NamedTuple):
    M: int
    mdl: float
    theta: tuple
    curve: tuple
    below: Optional["Level"]


def _terms(Y, weights, means, covariances):
    def term(w, mu, R):
        q = np.sum((Y - mu) * np.linalg.solve(R, (Y - mu).T).T, axis=1)
        return np.log(w) - q / 2 - np.linalg.slogdet(2 * np.pi * R)[1] / 2

    return list(map(term, weights, means, covariances))


def e_step(Y, weights, means, covariances):
    terms = _terms(Y, weights, means, covariances)
    evidence = reduce(np.logaddexp, terms)
    return np.column_stack([np.exp(t - evidence) for t in terms])


def m_step(Y, P):
    def fit(r):
        n, b, S = r.sum(), r @ Y, (Y.T * r) @ Y
        return n / len(Y), b / n, S / n - np.outer(b, b) / n**2 + 1e-6 * np.eye(len(b))

    return tuple(map(np.array, zip(*map(fit, P.T))))


def log_likelihood(Y, weights, means, covariances):
    return float(reduce(np.logaddexp, _terms(Y, weights, means, covariances)).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    path = list(accumulate(range(num_iterations), lambda theta, _: m_step(Y, e_step(Y, *theta)),
                           initial=(weights, means, covariances)))
    return (*path[-1], [log_likelihood(Y, *theta) for theta in path])


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    count = len(weights) * (1 + p + (p + 1) * p // 2) - 1
    return count * np.log(N * p) / 2 - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    parts = list(zip(weights, means, covariances))

    def union(pair):
        w = sum(parts[k][0] for k in pair)
        mu = sum(weights[k] * means[k] for k in pair) / w
        return w, mu, sum(weights[k] * (covariances[k] + np.outer(means[k] - mu, means[k] - mu)) for k in pair) / w

    def loss(pair):
        ld = np.linalg.slogdet(union(pair)[2])[1]
        return sum(len(Y) * weights[k] * (ld - np.linalg.slogdet(covariances[k])[1]) / 2 for k in pair)

    i, j = min(combinations(range(len(parts)), 2), key=loss)
    return tuple(map(np.array, zip(*(parts[:i] + parts[i + 1:j] + [union((i, j))] + parts[j + 1:]))))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns the Level for max_order; follow .below to reach each smaller order."""
    def descend(start):
        *theta, lls = run_em(Y, *start, num_iterations)
        M, score = len(theta[0]), mdl(Y, *theta)
        below = descend(merge_closest(Y, *theta)) if M > 1 else None
        return Level(M, score, tuple(theta), tuple(score + lls[-1] - ll for ll in lls[1:]), below)

    identity = np.eye(Y.shape[1])
    return descend((np.full(max_order, 1 / max_order), initial_means, np.array([identity] * max_order)))
