"""The seven specified functions, vectorised over components."""
import numpy as np


def _terms(Y, weights, means, covariances):
    """Row maxima and shifted exponentials for log-sum-exp."""
    vals, vecs = np.linalg.eigh(covariances)
    rotated = (Y[None] - means[:, None]) @ vecs
    a = np.log(weights) - 0.5 * (rotated**2 / vals[:, None] + np.log(2 * np.pi * vals)[:, None]).sum(-1).T
    peak = a.max(1, keepdims=True)
    return peak, np.exp(a - peak)


def e_step(Y, weights, means, covariances):
    """See SPEC 1."""
    shifted = _terms(Y, weights, means, covariances)[1]
    return shifted / shifted.sum(1, keepdims=True)


def m_step(Y, P):
    """See SPEC 2."""
    mass = P.sum(0)
    share = P / mass
    means = share.T @ Y
    second = np.tensordot(share.T, Y[:, :, None] * Y[:, None, :], axes=1)
    return mass / Y.shape[0], means, second - means[:, :, None] * means[:, None, :] + 1e-6 * np.eye(Y.shape[1])


def log_likelihood(Y, weights, means, covariances):
    """See SPEC 3."""
    peak, shifted = _terms(Y, weights, means, covariances)
    return float(peak.sum() + np.log(shifted.sum(1)).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    """See SPEC 4."""
    trace = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        posterior = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, posterior)
        trace.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, trace


def mdl(Y, weights, means, covariances):
    """See SPEC 5."""
    n, p = Y.shape
    dof = weights.size * (p + 1) * (p + 2) // 2 - 1
    return float(dof * np.log(n * p) / 2 - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    """See SPEC 6."""
    i, j = np.triu_indices(weights.size, k=1)
    total = weights[i] + weights[j]
    f = (weights[i] / total)[:, None]
    centre = f * means[i] + (1 - f) * means[j]
    gap = means[i] - means[j]
    g = f[:, :, None]
    # (16), with the two outer products collected into one
    cov = g * covariances[i] + (1 - g) * covariances[j] + g * (1 - g) * gap[:, :, None] * gap[:, None, :]
    own = weights * np.linalg.slogdet(covariances)[1]
    k = np.argmin(Y.shape[0] / 2 * (total * np.linalg.slogdet(cov)[1] - own[i] - own[j]))
    merged = []
    for old, new in ((weights, total), (means, centre), (covariances, cov)):
        arr = np.delete(old, j[k], axis=0)
        arr[i[k]] = new[k]
        merged.append(arr)
    return tuple(merged)


def estimate_order(Y, max_order, initial_means, num_iterations):
    """See SPEC 7."""
    state = (np.full(max_order, 1 / max_order), initial_means,
             np.repeat(np.eye(Y.shape[1])[None], max_order, axis=0))
    found = {"mdl": {}, "theta": {}, "path": {}}
    for order in range(max_order, 0, -1):
        w, mu, cov, trace = run_em(Y, *state, num_iterations)
        score = mdl(Y, w, mu, cov)
        found["mdl"][order] = score
        found["theta"][order] = (w, mu, cov)
        found["path"][order] = score + trace[-1] - np.array(trace)
        if order >= 2:
            state = merge_closest(Y, w, mu, cov)
    return found
