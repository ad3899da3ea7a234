"""The seven specified functions."""
import numpy as np


def weighted_logpdf(Y, weights, means, covariances):
    """Vectorised log of weight times density, shape (N, M)."""
    delta = Y[:, None, :] - means[None]
    maha = np.einsum("nmi,mij,nmj->nm", delta, np.linalg.inv(covariances), delta)
    return np.log(weights) - 0.5 * (maha + np.linalg.slogdet(2 * np.pi * covariances)[1])


def e_step(Y, weights, means, covariances):
    """Soft assignments."""
    lp = weighted_logpdf(Y, weights, means, covariances)
    return np.exp(lp - np.logaddexp.reduce(lp, axis=1)[:, None])


def m_step(Y, P):
    """New weights, means and covariances."""
    mass = P.sum(0)
    means = (P / mass).T @ Y
    delta = Y[:, None, :] - means[None]
    covariances = np.einsum("nm,nmi,nmj->mij", P / mass, delta, delta)
    return mass / len(Y), means, covariances + np.eye(Y.shape[1]) * 1e-6


def log_likelihood(Y, weights, means, covariances):
    """Total log likelihood."""
    return np.logaddexp.reduce(weighted_logpdf(Y, weights, means, covariances), axis=1).sum().item()


def run_em(Y, weights, means, covariances, num_iterations):
    """Fixed number of EM iterations."""
    state = (weights, means, covariances)
    record = [log_likelihood(Y, *state)]
    for _ in range(num_iterations):
        state = m_step(Y, e_step(Y, *state))
        record += [log_likelihood(Y, *state)]
    return (*state, record)


def mdl(Y, weights, means, covariances):
    """Cost plus parameter penalty."""
    N, p = Y.shape
    L = weights.size * (1 + p + (p + 1) * p / 2) - 1
    return float(-log_likelihood(Y, weights, means, covariances) + L / 2 * np.log(N * p))


def merge_closest(Y, weights, means, covariances):
    """Reduce the order by one."""
    a, b = np.triu_indices(weights.size, 1)
    w = weights[a] + weights[b]
    mu = (weights[a, None] * means[a] + weights[b, None] * means[b]) / w[:, None]
    cov = np.zeros((w.size,) + covariances.shape[1:])
    for side in (a, b):
        off = means[side] - mu
        cov += (weights[side] / w)[:, None, None] * (covariances[side] + off[:, :, None] * off[:, None, :])
    own = weights * np.log(np.linalg.det(covariances))
    k = np.argmin(0.5 * len(Y) * (w * np.log(np.linalg.det(cov)) - own[a] - own[b]))
    weights, means, covariances = weights.copy(), means.copy(), covariances.copy()
    weights[a[k]], means[a[k]], covariances[a[k]] = w[k], mu[k], cov[k]
    alive = np.arange(weights.size) != b[k]
    return weights[alive], means[alive], covariances[alive]


def estimate_order(Y, max_order, initial_means, num_iterations):
    """MDL search by successive merging."""
    state = (np.repeat(1 / max_order, max_order), initial_means,
             np.repeat(np.eye(Y.shape[1])[None], max_order, 0))
    by_order, path = {}, []
    for stage, M in enumerate(range(max_order, 0, -1)):
        for it in range(1, num_iterations + 1):
            state = run_em(Y, *state, 1)[:3]
            path.append((stage * num_iterations + it, mdl(Y, *state), "em"))
        by_order[M] = (mdl(Y, *state), state)
        if M > 1:
            state = merge_closest(Y, *state)
            path.append(((stage + 1) * num_iterations, mdl(Y, *state), "merge"))
    return by_order, path
