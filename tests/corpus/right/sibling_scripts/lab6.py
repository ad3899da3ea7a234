"""Gaussian mixture fitting and order selection (ECE 60141, Lab 6)."""
import numpy as np

RIDGE = 1e-6


def _logsumexp_rows(A):
    top = A.max(axis=1)
    return top + np.log(np.exp(A - top[:, None]).sum(axis=1))


def _log_joint(Y, weights, means, covariances):
    """(N, M) table of log(weight) + log(density)."""
    N, p = Y.shape
    table = np.empty((N, len(weights)))
    for m in range(len(weights)):
        L = np.linalg.cholesky(covariances[m])
        z = np.linalg.solve(L, (Y - means[m]).T)
        logdet = 2.0 * np.log(np.diag(L)).sum()
        table[:, m] = np.log(weights[m]) - 0.5 * (p * np.log(2 * np.pi) + logdet + (z * z).sum(axis=0))
    return table


def e_step(Y, weights, means, covariances):
    """Eq. (6). Gives an (N, M) array whose rows are probability vectors."""
    A = _log_joint(Y, weights, means, covariances)
    return np.exp(A - _logsumexp_rows(A)[:, None])


def m_step(Y, P):
    """Eqs. (7), (8). Gives arrays shaped (M,), (M, p), (M, p, p)."""
    N, p = Y.shape
    M = P.shape[1]
    counts = P.sum(axis=0)
    means = P.T @ Y / counts[:, None]
    covariances = np.empty((M, p, p))
    for m in range(M):
        S = (Y * P[:, [m]]).T @ Y
        covariances[m] = S / counts[m] - np.outer(means[m], means[m]) + RIDGE * np.eye(p)
    return counts / N, means, covariances


def log_likelihood(Y, weights, means, covariances):
    """Eq. (3), as a Python float."""
    return float(_logsumexp_rows(_log_joint(Y, weights, means, covariances)).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    """Entry 0 of the history belongs to the starting point."""
    history = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        history.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, history


def _penalty(M, N, p):
    free = M * (1 + p + p * (p + 1) // 2) - 1
    return 0.5 * free * np.log(N * p)


def mdl(Y, weights, means, covariances):
    """Eqs. (12), (13)."""
    return float(_penalty(len(weights), *Y.shape) - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    """Eqs. (14)-(16). The merged component goes last."""
    N, M = len(Y), len(weights)
    logdets = np.linalg.slogdet(covariances)[1]
    best_d, best = np.inf, None
    for a in range(M):
        for b in range(a + 1, M):
            w = weights[a] + weights[b]
            mu = (weights[a] * means[a] + weights[b] * means[b]) / w
            da, db = means[a] - mu, means[b] - mu
            R = (weights[a] * (covariances[a] + np.outer(da, da))
                 + weights[b] * (covariances[b] + np.outer(db, db))) / w
            ld = np.linalg.slogdet(R)[1]
            d = N / 2 * (weights[a] * (ld - logdets[a]) + weights[b] * (ld - logdets[b]))
            if d < best_d:
                best_d = d
                best = (a, b, w, mu, R)
    a, b, w, mu, R = best
    keep = [k for k in range(M) if k not in (a, b)]
    return (np.append(weights[keep], w), np.vstack([means[keep], mu]),
            np.concatenate([covariances[keep], R[None]]))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Gives (results, trace): results[M] is a dict, trace is one flat list."""
    N, p = Y.shape
    theta = (np.full(max_order, 1 / max_order), np.array(initial_means, dtype=float),
             np.tile(np.eye(p), (max_order, 1, 1)))
    results, trace = {}, []
    for M in range(max_order, 0, -1):
        *theta, history = run_em(Y, *theta, num_iterations)
        trace += [_penalty(M, N, p) - ll for ll in history]
        results[M] = {"mdl": mdl(Y, *theta), "weights": theta[0], "means": theta[1], "covariances": theta[2]}
        if M > 1:
            theta = merge_closest(Y, *theta)
    return results, trace
