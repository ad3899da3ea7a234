from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from gmm_core import iterates, log_likelihood


class Fit(NamedTuple):
    mdl: float
    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray


def mdl(Y, weights, means, covariances):
    M, p = np.shape(means)
    dof = M * (1 + p + sum(range(p + 1))) - 1
    return float(dof * np.log(np.size(Y)) / 2) - log_likelihood(Y, weights, means, covariances)


def _join(a, b):
    w = a[0] + b[0]
    mu = (a[0] * a[1] + b[0] * b[1]) / w
    return w, mu, sum(wk * (Rk + np.outer(mk - mu, mk - mu)) for wk, mk, Rk in (a, b)) / w


def _volume(component):
    return component[0] * np.linalg.slogdet(component[2])[1]


def merge_closest(Y, weights, means, covariances):
    parts = list(zip(weights, means, covariances))
    _, i, j = min((len(Y) / 2 * (_volume(_join(a, b)) - _volume(a) - _volume(b)), i, j)
                  for (i, a), (j, b) in combinations(enumerate(parts), 2))
    reduced = parts[:i] + [_join(parts[i], parts[j])] + parts[i + 1:j] + parts[j + 1:]
    return tuple(map(np.array, zip(*reduced)))


def _descend(Y, theta, num_iterations):
    path = list(islice(iterates(Y, theta), 1, num_iterations + 1))
    values = [mdl(Y, *step) for step in path]
    fit = Fit(values[-1], *path[-1])
    if len(fit.weights) == 1:
        return [fit], [values]
    fits, segments = _descend(Y, merge_closest(Y, *path[-1]), num_iterations)
    return [fit] + fits, [values] + segments


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Return {M: Fit} and {(M, iteration within that order): MDL}."""
    start = np.full(max_order, 1 / max_order), initial_means, np.array([np.eye(Y.shape[1])] * max_order)
    fits, segments = _descend(Y, start, num_iterations)
    by_order = {len(fit.weights): fit for fit in fits}
    trace = {(M, k): v for M, segment in zip(by_order, segments) for k, v in enumerate(segment, 1)}
    return by_order, trace
