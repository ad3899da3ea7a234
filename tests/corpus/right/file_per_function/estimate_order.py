import numpy as np

from mdl import mdl
from merge_closest import merge_closest
from run_em import run_em


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns orders, MDL values, parameters and (label, M, iteration, MDL) events."""
    weights = np.ones(max_order) / max_order
    means = np.copy(initial_means)
    covariances = np.stack([np.eye(Y.shape[1])] * max_order)
    orders = list(range(max_order, 0, -1))
    values, parameters, events = [], [], []
    total = 0
    for M in orders:
        for _ in range(num_iterations):
            weights, means, covariances, _ = run_em(Y, weights, means, covariances, 1)
            total += 1
            events.append(("em", M, total, mdl(Y, weights, means, covariances)))
        values.append(mdl(Y, weights, means, covariances))
        parameters.append((weights, means, covariances))
        if M > 1:
            weights, means, covariances = merge_closest(Y, weights, means, covariances)
            events.append(("merge", M - 1, total, mdl(Y, weights, means, covariances)))
    return orders, values, parameters, events
