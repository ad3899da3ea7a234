"""The seven required names, on top of model.GaussianMixture."""
from functools import partial

import numpy as np

from model import GaussianMixture


def e_step(Y, weights, means, covariances):
    return GaussianMixture(weights, means, covariances).predict_proba(Y)


def _refit(Y, P, floor):
    Y, P = np.asarray(Y, dtype=float), np.asarray(P, dtype=float)
    lifted = np.column_stack([np.ones(len(Y)), Y])
    moments = np.einsum("nm,ni,nj->mij", P, lifted, lifted)  # all of (7) in one array
    n, b, S = moments[:, 0, 0], moments[:, 0, 1:], moments[:, 1:, 1:]
    mu = b / n[:, None]
    R = S / n[:, None, None] - mu[:, :, None] * mu[:, None, :]
    return n / len(Y), mu, R + floor * np.eye(Y.shape[1])


m_step = partial(_refit, floor=1e-6)

log_likelihood = lambda Y, weights, means, covariances: GaussianMixture(weights, means, covariances).total_score(Y)


def _iterate(Y, theta, times):
    for _ in range(times):
        theta = m_step(Y, e_step(Y, *theta))
        yield theta


def run_em(Y, weights, means, covariances, num_iterations):
    path = [(weights, means, covariances)]
    path.extend(_iterate(Y, path[0], num_iterations))
    return (*path[-1], [log_likelihood(Y, *theta) for theta in path])


def description_length(Y, weights, means, covariances):
    N, p = np.shape(Y)
    numbers = len(weights) * (1 + p + sum(range(p + 1))) - 1
    return numbers * float(np.log(N * p)) / 2 - log_likelihood(Y, weights, means, covariances)


mdl = description_length


def merge_closest(Y, weights, means, covariances):
    return GaussianMixture(weights, means, covariances).shrink(len(Y)).arrays()


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns (best model, every model). Each carries .mdl_ and .mdl_path_; len(model) is its order."""
    theta = np.ones(max_order) / max_order, initial_means, np.array([np.eye(np.shape(Y)[1])] * max_order)
    fitted = []
    for order in range(max_order, 0, -1):
        path = list(_iterate(Y, theta, num_iterations))
        model = GaussianMixture(*path[-1])
        model.mdl_path_ = [mdl(Y, *t) for t in path]
        model.mdl_ = model.mdl_path_[-1]
        fitted.append(model)
        if order > 1:
            theta = merge_closest(Y, *model.arrays())
    return min(fitted, key=lambda m: m.mdl_), fitted
