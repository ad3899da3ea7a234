import numpy as np
from numpy.linalg import det, eigh
from scipy.special import logsumexp, softmax


def _lj(Y, w, mu, R):
    lam, U = eigh(R)
    z = (Y[None] - mu[:, None]) @ U
    return (np.log(w)[:, None] - .5 * (z * z / lam[:, None] + np.log(2 * np.pi * lam)[:, None]).sum(2)).T


def _pen(Y, M):
    p = Y.shape[1]
    return .5 * (M * (1 + p + p * (p + 1) / 2) - 1) * float(np.log(Y.size))


def init(mu):
    M, p = mu.shape
    return np.ones(M) / M, mu, np.zeros((M, 1, 1)) + np.eye(p)


def e_step(Y, weights, means, covariances):
    """(6)"""
    return softmax(_lj(Y, weights, means, covariances), axis=1)


def m_step(Y, P):
    """(7), (8)"""
    n = P.sum(0)
    mu = P.T @ Y / n[:, None]
    R = np.array([(q * (Y - m).T) @ (Y - m) / q.sum() for q, m in zip(P.T, mu)])
    return n / len(Y), mu, R + 1e-6 * np.eye(Y.shape[1])


def log_likelihood(Y, weights, means, covariances):
    """(3)"""
    return float(sum(logsumexp(_lj(Y, weights, means, covariances), 1)))


def run_em(Y, weights, means, covariances, num_iterations):
    """E, M, repeat."""
    ts = [(weights, means, covariances)]
    for _ in range(num_iterations):
        ts.append(m_step(Y, e_step(Y, *ts[-1])))
    return *ts[-1], [log_likelihood(Y, *t) for t in ts]


def mdl(Y, weights, means, covariances):
    """(12), (13)"""
    return _pen(Y, len(weights)) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    """(14)-(16)"""
    c = []
    for k in ([i, j] for j in range(len(weights)) for i in range(j)):
        w = weights[k]
        mu = np.average(means[k], 0, w)
        e = means[k] - mu
        R = np.average(covariances[k] + e[..., None] * e[:, None], 0, w)
        c.append((len(Y) / 2 * w @ np.log(det(R) / det(covariances[k])), k, w.sum(), mu, R))
    _, k, *new = min(c)
    return tuple(np.concatenate([np.delete(a, k, 0), [v]]) for a, v in zip((weights, means, covariances), new))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Fit, score, merge."""
    t, val, par, tr = init(initial_means), {}, {}, []
    for M in range(max_order, 0, -1):
        *t, ll = run_em(Y, *t, num_iterations)
        val[M], par[M] = mdl(Y, *t), tuple(t)
        tr.append(_pen(Y, M) - np.array(ll))
        t = merge_closest(Y, *t) if M > 1 else t
    return val, par, np.array(tr)
