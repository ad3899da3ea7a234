"""Choosing the number of clusters."""
import itertools
import math

import numpy as np

import part1_em
from gaussians import floats


def model_cost(Y, M):
    N, p = len(Y), len(Y[0])
    return (M * (p * p + 3 * p + 2) / 2 - 1) / 2 * math.log(N * p)


def mdl(Y, weights, means, covariances):
    return model_cost(Y, len(weights)) - part1_em.log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    pi, mu, R = floats(weights, means, covariances)
    ranked = []
    for pair in itertools.combinations(range(len(pi)), 2):
        mass = sum(pi[k] for k in pair)
        centre = sum(pi[k] * mu[k] for k in pair) / mass
        shape = sum(pi[k] * (R[k] + np.outer(mu[k] - centre, mu[k] - centre)) for k in pair) / mass
        d = sum(len(Y) * pi[k] * (np.linalg.slogdet(shape)[1] - np.linalg.slogdet(R[k])[1]) for k in pair) / 2
        ranked.append((d, pair, (mass, centre, shape)))
    _, (low, high), merged = sorted(ranked)[0]
    columns = [pi.tolist(), mu.tolist(), R.tolist()]
    for column, value in zip(columns, merged):
        column[low] = value.tolist()
        del column[high]
    return columns


def estimate_order(Y, max_order, initial_means, num_iterations):
    """JSON-ready summary. The trace is a list of [cumulative iteration, MDL] pairs."""
    theta = [[1 / max_order] * max_order, initial_means, [np.eye(len(Y[0])).tolist()] * max_order]
    summary = {"orders": {}, "trace": []}
    for M in range(max_order, 0, -1):
        *theta, seen = part1_em.run_em(Y, *theta, num_iterations)
        for value in seen[1:]:
            summary["trace"].append([len(summary["trace"]) + 1, model_cost(Y, M) - value])
        summary["orders"][str(M)] = dict(zip(["weights", "means", "covariances"], theta), mdl=mdl(Y, *theta))
        if M > 1:
            theta = merge_closest(Y, *theta)
    return summary
