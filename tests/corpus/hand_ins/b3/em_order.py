"""The three order-selection functions."""
import numpy as np

from em_core import log_likelihood, run_em


def mdl(Y, weights, means, covariances) -> float:
    """Cost plus complexity penalty."""
    count, dim = Y.shape
    free = weights.size - 1 + means.size + weights.size * dim * (dim + 1) / 2
    return float(free * np.log(count * dim) / 2 - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances) -> tuple:
    """Score all pairs at once and pool the cheapest."""
    i, j = np.triu_indices(weights.size, 1)
    total = weights[i] + weights[j]
    f = (weights[i] / total)[:, None]
    centre = f * means[i] + (1 - f) * means[j]
    gap = means[i] - means[j]
    f = f[..., None]
    pooled = f * covariances[i] + (1 - f) * covariances[j] + f * (1 - f) * gap[:, :, None] * gap[:, None, :]
    own = weights * np.log(np.linalg.det(covariances))
    k = np.argmin(len(Y) / 2 * (total * np.log(np.linalg.det(pooled)) - own[i] - own[j]))
    others = ~np.isin(np.arange(weights.size), (i[k], j[k]))
    return tuple(np.concatenate([new[k:k + 1], old[others]])
                 for new, old in ((total, weights), (centre, means), (pooled, covariances)))


def estimate_order(Y, max_order, initial_means, num_iterations) -> dict:
    """Descend from max_order to a single component."""
    model = (np.repeat(1 / max_order, max_order), initial_means, np.stack([np.identity(Y.shape[1])] * max_order))
    found = {}
    for order in range(max_order, 0, -1):
        entry = mdl(Y, *model)
        *model, record = run_em(Y, *model, num_iterations)
        final = mdl(Y, *model)
        found[order] = {"mdl": final, "params": tuple(model), "entry": entry,
                        "path": [final + record[-1] - v for v in record]}
        if order > 1:
            model = merge_closest(Y, *model)
    return found
