"""MDL order search."""
import numpy as np

from em_core import log_likelihood, run_em


def mdl(Y, weights, means, covariances) -> float:
    """Equations (12) and (13)."""
    dim = Y.shape[1]
    free = weights.size * (dim + 1) * (dim + 2) // 2 - 1
    return float(free * np.log(Y.size) / 2 - log_likelihood(Y, weights, means, covariances))


def fuse(w, mu, cov) -> tuple:
    """Combine two components into one."""
    share = w / w.sum()
    centre = share @ mu
    off = mu - centre
    spread = share[0] * (cov[0] + np.outer(off[0], off[0])) + share[1] * (cov[1] + np.outer(off[0], off[0]))
    return w.sum(), centre, spread


def merge_closest(Y, weights, means, covariances) -> tuple:
    """Equations (14) to (16)."""
    def distance(ix):
        spread = fuse(weights[ix], means[ix], covariances[ix])[2]
        return Y.shape[0] / 2 * np.sum(weights[ix] * np.log(np.linalg.det(spread) / np.linalg.det(covariances[ix])))

    pair = min(np.transpose(np.triu_indices(weights.size, 1)), key=distance)
    new = fuse(weights[pair], means[pair], covariances[pair])
    return tuple(np.concatenate([[n], np.delete(old, pair, axis=0)]) for n, old in zip(new, (weights, means, covariances)))


def estimate_order(Y, max_order, initial_means, num_iterations) -> tuple:
    """Fit, record, merge, repeat."""
    model = (np.repeat(1 / max_order, max_order), initial_means, np.stack([np.identity(Y.shape[1])] * max_order))
    totals, models, paths = {}, {}, {}
    for order in reversed(range(1, max_order + 1)):
        *model, record = run_em(Y, *model, num_iterations)
        totals[order] = mdl(Y, *model)
        models[order] = tuple(model)
        paths[order] = [totals[order] + record[-1] - r for r in record]
        if order != 1:
            model = merge_closest(Y, *model)
    return totals, models, paths
