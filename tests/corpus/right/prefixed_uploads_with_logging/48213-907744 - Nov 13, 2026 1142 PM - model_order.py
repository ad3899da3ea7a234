import time

import numpy as np

from em_core import log, log_likelihood, run_em, timed


def complexity(order, count, dim):
    return 0.5 * (order * (1 + dim + dim * (dim + 1) / 2) - 1) * np.log(count * dim)


@timed
def mdl(Y, weights, means, covariances):
    return float(complexity(len(weights), *Y.shape) - log_likelihood(Y, weights, means, covariances))


@timed
def merge_closest(Y, weights, means, covariances):
    order = len(weights)
    smallest, choice = float("inf"), None
    for first in range(order):
        for second in range(first + 1, order):
            w1, w2 = weights[first], weights[second]
            mean = (w1 * means[first] + w2 * means[second]) / (w1 + w2)
            s1 = covariances[first] + np.outer(means[first] - mean, means[first] - mean)
            s2 = covariances[second] + np.outer(means[second] - mean, means[second] - mean)
            cov = (w1 * s1 + w2 * s2) / (w1 + w2)
            ratio1 = np.linalg.det(cov) / np.linalg.det(covariances[first])
            ratio2 = np.linalg.det(cov) / np.linalg.det(covariances[second])
            distance = len(Y) * (w1 * np.log(ratio1) + w2 * np.log(ratio2)) / 2
            if distance < smallest:
                smallest, choice = distance, (first, second, w1 + w2, mean, cov)
    first, second, weight, mean, cov = choice
    log.info("joining %d and %d (d = %.3f)", first, second, smallest)
    new_w, new_mu, new_cov = (np.delete(a, second, axis=0) for a in (weights, means, covariances))
    new_w[first], new_mu[first], new_cov[first] = weight, mean, cov
    return new_w, new_mu, new_cov


@timed
def estimate_order(Y, max_order, initial_means, num_iterations):
    count, dim = Y.shape
    report = {"config": {"N": count, "p": dim, "max_order": max_order, "iterations": num_iterations}, "runs": {}}
    weights, means = np.full(max_order, 1.0 / max_order), np.array(initial_means)
    covariances = np.repeat(np.eye(dim)[None], max_order, axis=0)
    for order in range(max_order, 0, -1):
        began = time.time()
        weights, means, covariances, history = run_em(Y, weights, means, covariances, num_iterations)
        penalty = complexity(order, count, dim)
        report["runs"][f"M={order}"] = {
            "metrics": {"cost": -history[-1], "penalty": penalty, "mdl": mdl(Y, weights, means, covariances)},
            "theta": {"weights": weights, "means": means, "covariances": covariances},
            "curves": {"cost": [-h for h in history], "mdl": [penalty - h for h in history]},
            "seconds": time.time() - began,
        }
        if order > 1:
            weights, means, covariances = merge_closest(Y, weights, means, covariances)
    report["winner"] = min(report["runs"], key=lambda name: report["runs"][name]["metrics"]["mdl"])
    return report
