"""Validated EM and MDL routines."""
import numpy as np
from scipy.special import logsumexp

from validation import as_finite, check_count, check_model


def _log_prob(Y, weights, means, covariances):
    whiten = np.linalg.inv(np.linalg.cholesky(covariances))
    z = np.einsum("mij,nmj->nmi", whiten, Y[:, None] - means)
    log_scale = np.log(np.diagonal(whiten, axis1=1, axis2=2)).sum(axis=1)
    return np.log(weights) + log_scale - 0.5 * (z**2).sum(axis=2) - 0.5 * Y.shape[1] * np.log(2 * np.pi)


def e_step(Y, weights, means, covariances):
    """Soft assignments, eq. (6).

    Y: (N, p). weights: (M,). means: (M, p). covariances: (M, p, p).
    Returns P: (N, M). Invariant: each row is a probability vector.
    """
    log_prob = _log_prob(*check_model(Y, weights, means, covariances))
    return np.exp(log_prob - logsumexp(log_prob, axis=1)[:, None])


def m_step(Y, P):
    """Parameter update, eqs. (7) and (8).

    Y: (N, p). P: (N, M). Returns arrays of shape (M,), (M, p), (M, p, p).
    Invariant: the result passes check_model.
    """
    Y, P = as_finite("Y", Y, 2), as_finite("P", P, 2)
    if len(P) != len(Y):
        raise ValueError("Y and P need the same number of rows")
    if (P < 0).any() or not np.allclose(P.sum(axis=1), 1, rtol=0, atol=1e-8):
        raise ValueError("rows of P must be probability vectors")
    occupancy = P.sum(axis=0)
    if (occupancy == 0).any():
        raise ValueError("a component owns no samples")
    means = P.T @ Y / occupancy[:, None]
    covariances = []
    for column, mean, size in zip(P.T, means, occupancy):
        cov = (column * (Y - mean).T) @ (Y - mean) / size
        cov = (cov + cov.T) / 2
        cov[np.diag_indices_from(cov)] += 1e-6
        covariances.append(cov)
    return occupancy / len(Y), means, np.array(covariances)


def log_likelihood(Y, weights, means, covariances):
    """Eq. (3) as a finite float. Arguments as in e_step."""
    log_prob = _log_prob(*check_model(Y, weights, means, covariances))
    return float(logsumexp(log_prob, axis=1).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    """Final parameters, then the initial and num_iterations later log likelihoods."""
    check_count("num_iterations", num_iterations)
    Y, *theta = check_model(Y, weights, means, covariances)
    history = [log_likelihood(Y, *theta)]
    for _ in range(num_iterations):
        theta = m_step(Y, e_step(Y, *theta))
        history.append(log_likelihood(Y, *theta))
    return (*theta, history)


def mdl(Y, weights, means, covariances):
    """Eqs. (12) and (13) as a float."""
    Y, weights, means, covariances = check_model(Y, weights, means, covariances)
    N, p = Y.shape
    num_parameters = len(weights) * (1 + p + p * (p + 1) // 2) - 1
    return float(0.5 * num_parameters * np.log(N * p) - log_likelihood(Y, weights, means, covariances))


def _closest_pair(N, weights, means, covariances):
    best = {"distance": np.inf}
    for second in range(1, len(weights)):
        for first in range(second):
            both = [first, second]
            weight = weights[both].sum()
            mean = weights[both] @ means[both] / weight
            cov = np.zeros_like(covariances[0])
            for k in both:
                cov += weights[k] / weight * (covariances[k] + np.outer(means[k] - mean, means[k] - mean))
            growth = np.linalg.slogdet(cov)[1] - np.linalg.slogdet(covariances[both])[1]
            distance = float(N / 2 * weights[both] @ growth)
            if distance < best["distance"]:
                best = {"distance": distance, "pair": (first, second), "component": (weight, mean, cov)}
    return best


def merge_closest(Y, weights, means, covariances):
    """Eqs. (14) to (16). Invariant: the mixture keeps its mean and covariance."""
    Y, weights, means, covariances = check_model(Y, weights, means, covariances)
    if len(weights) < 2:
        raise ValueError("merging needs at least two components")
    best = _closest_pair(len(Y), weights, means, covariances)
    first, second = best["pair"]
    weights[first], means[first], covariances[first] = best["component"]
    return tuple(np.delete(a, second, axis=0) for a in (weights, means, covariances))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns a dict: best_order, best_mdl, mdl_by_order, parameters_by_order, history, merges."""
    check_count("max_order", max_order)
    Y, means = as_finite("Y", Y, 2), as_finite("initial_means", initial_means, 2)
    if means.shape != (max_order, Y.shape[1]):
        raise ValueError("initial_means must have shape (max_order, p)")
    weights = np.full(max_order, 1 / max_order)
    covariances = np.tile(np.eye(Y.shape[1]), (max_order, 1, 1))
    scores, parameters, history, merges = {}, {}, [], []
    done = 0
    for order in range(max_order, 0, -1):
        weights, means, covariances, lls = run_em(Y, weights, means, covariances, num_iterations)
        scores[order] = mdl(Y, weights, means, covariances)
        parameters[order] = {"weights": weights, "means": means, "covariances": covariances}
        penalty = scores[order] + lls[-1]
        for ll in lls[1:]:
            done += 1
            history.append({"iteration": done, "order": order, "log_likelihood": ll, "mdl": penalty - ll})
        if order > 1:
            choice = _closest_pair(len(Y), weights, means, covariances)
            weights, means, covariances = merge_closest(Y, weights, means, covariances)
            merges.append({"iteration": done, "from_order": order, "to_order": order - 1,
                           "pair": choice["pair"], "distance": choice["distance"],
                           "mdl_before": scores[order], "mdl_after": mdl(Y, weights, means, covariances)})
    best = min(scores, key=scores.get)
    return {"best_order": best, "best_mdl": scores[best], "mdl_by_order": scores,
            "parameters_by_order": parameters, "history": history, "merges": merges}
