"""ECE 60141 Lab 6: EM for Gaussian mixtures, order selection with MDL."""
import numpy as np


def _log_gaussian(Y, mu, R):
    p = Y.shape[1]
    diff = Y - mu
    _, logdet = np.linalg.slogdet(R)
    maha = np.sum((diff @ np.linalg.inv(R)) * diff, axis=1)
    return -0.5 * (p * np.log(2 * np.pi) + logdet + maha)


def _log_joint(Y, weights, means, covariances):
    cols = [np.log(w) + _log_gaussian(Y, mu, R) for w, mu, R in zip(weights, means, covariances)]
    return np.column_stack(cols)


def _logsumexp(a):
    top = a.max(axis=1)
    return top + np.log(np.exp(a - top[:, None]).sum(axis=1))


def e_step(Y, weights, means, covariances):
    """Return the (N, M) matrix of posteriors."""
    a = _log_joint(Y, weights, means, covariances)
    return np.exp(a - _logsumexp(a)[:, None])


def m_step(Y, P):
    """Re-estimate the mixture from soft labels."""
    N, p = Y.shape
    M = P.shape[1]
    counts = P.sum(axis=0)
    weights = counts / N
    means = (P.T @ Y) / counts[:, None]
    covariances = np.zeros((M, p, p))
    for m in range(M):
        S = (Y * P[:, [m]]).T @ Y
        covariances[m] = S / counts[m] - np.outer(means[m], means[m]) + 1e-6 * np.eye(p)
    return weights, means, covariances


def log_likelihood(Y, weights, means, covariances):
    """Total log probability of Y under the mixture."""
    return float(np.sum(_logsumexp(_log_joint(Y, weights, means, covariances))))


def run_em(Y, weights, means, covariances, num_iterations):
    """Iterate EM. history[0] belongs to the starting point."""
    history = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        history.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, history


def _penalty(M, N, p):
    L = M * (1 + p + p * (p + 1) // 2) - 1
    return 0.5 * L * np.log(N * p)


def mdl(Y, weights, means, covariances):
    """Cost plus the complexity penalty."""
    N, p = Y.shape
    return float(-log_likelihood(Y, weights, means, covariances) + _penalty(len(weights), N, p))


def merge_closest(Y, weights, means, covariances):
    """Combine the cheapest pair. The result takes the lower of the two slots."""
    N, M = len(Y), len(weights)
    best_d = np.inf
    for i in range(M):
        for j in range(i + 1, M):
            w = weights[i] + weights[j]
            mu = (weights[i] * means[i] + weights[j] * means[j]) / w
            di, dj = means[i] - mu, means[j] - mu
            R = (weights[i] * (covariances[i] + np.outer(di, di))
                 + weights[j] * (covariances[j] + np.outer(dj, dj))) / w
            ld, ldi, ldj = np.linalg.slogdet([R, covariances[i], covariances[j]])[1]
            d = N / 2 * (weights[i] * (ld - ldi) + weights[j] * (ld - ldj))
            if d < best_d:
                best_d = d
                best = (i, j, w, mu, R)
    i, j, w, mu, R = best
    weights = np.delete(weights, j)
    means = np.delete(means, j, axis=0)
    covariances = np.delete(covariances, j, axis=0)
    weights[i], means[i], covariances[i] = w, mu, R
    return weights, means, covariances


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Return ({M: MDL}, {M: parameters}, MDL after every EM iteration)."""
    N, p = Y.shape
    weights = np.full(max_order, 1 / max_order)
    means = np.array(initial_means, dtype=float)
    covariances = np.tile(np.eye(p), (max_order, 1, 1))
    scores, params, trace = {}, {}, []
    for M in range(max_order, 0, -1):
        weights, means, covariances, history = run_em(Y, weights, means, covariances, num_iterations)
        trace.extend(-ll + _penalty(M, N, p) for ll in history[1:])
        scores[M] = mdl(Y, weights, means, covariances)
        params[M] = (weights, means, covariances)
        if M > 1:
            weights, means, covariances = merge_closest(Y, weights, means, covariances)
    return scores, params, trace
