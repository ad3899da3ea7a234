import numpy as np

from em_core import log_likelihood, run_em


def mdl(Y, weights, means, covariances):
    """Equations (12) and (13)."""
    dim = Y.shape[1]
    free = weights.size * (dim + 1) * (dim + 2) // 2 - 1
    return float(0.5 * free * np.log(Y.size) - log_likelihood(Y, weights, means, covariances))


def pool(w, mu, cov):
    """Moment-match a group of components."""
    center = np.average(mu, axis=0, weights=w)
    off = mu - center
    return w.sum(), center, np.average(cov + off[:, :, None] * off[:, None, :], axis=0, weights=w)


def merge_closest(Y, weights, means, covariances):
    """Equations (14) to (16)."""
    def distance(ij):
        pooled = pool(weights[ij], means[ij], covariances[ij])[2]
        return len(Y) / 2 * weights[ij] @ np.log(np.linalg.det(pooled) / np.linalg.det(covariances[ij]))

    ij = min(np.transpose(np.triu_indices(weights.size, 1)), key=distance)
    w, mu, cov = weights.copy(), means.copy(), covariances.copy()
    w[ij[0]], mu[ij[0]], cov[ij[0]] = pool(weights[ij], means[ij], covariances[ij])
    mask = np.arange(weights.size) != ij[1]
    return w[mask], mu[mask], cov[mask]


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Merge-down search."""
    params = [np.repeat(1 / max_order, max_order), initial_means,
              np.repeat(np.identity(Y.shape[1])[None], max_order, axis=0)]
    stages = []
    for order in reversed(range(1, max_order + 1)):
        *params, record = run_em(Y, *params, num_iterations)
        value = mdl(Y, *params)
        stages.append({"M": order, "mdl": value, "params": params,
                       "curve": [value + record[-1] - r for r in record]})
        if order != 1:
            params = merge_closest(Y, *params)
    return stages
