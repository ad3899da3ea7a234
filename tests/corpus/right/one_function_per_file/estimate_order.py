import numpy as np
from mdl import mdl
from merge_closest import merge_closest
from run_em import run_em


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns (plot segments as (x, MDL) array pairs, parameters, MDL values); index 0 is a placeholder."""
    theta = np.ones(max_order) / max_order, initial_means, np.array([np.eye(Y.shape[1])] * max_order)
    values = np.full(max_order + 1, np.inf)
    params = np.empty(max_order + 1, dtype=object)
    segments = []
    for done, M in enumerate(range(max_order, 0, -1)):
        *theta, lls = run_em(Y, *theta, num_iterations)
        values[M], params[M] = mdl(Y, *theta), tuple(theta)
        segments.append((done * num_iterations + np.arange(1, num_iterations + 1), values[M] + lls[-1] - np.array(lls)))
        if M > 1:
            theta = merge_closest(Y, *theta)
    return segments, params, values
