"""Single precision throughout, as in my imaging code."""
import numpy as np
from scipy.special import logsumexp, softmax

F = np.float32


def _logits(Y, weights, means, covariances):
    Y, weights, means, covariances = (np.asarray(a, F) for a in (Y, weights, means, covariances))
    d = Y[None] - means[:, None]
    sol = np.linalg.solve(covariances, d.transpose(0, 2, 1))
    q = np.einsum("mni,min->nm", d, sol)
    norm = np.linalg.slogdet(F(2 * np.pi) * covariances)[1]
    return np.log(weights) - (q + norm) / 2


def e_step(Y, weights, means, covariances):
    return softmax(_logits(Y, weights, means, covariances), axis=1)


def m_step(Y, P):
    Y = np.asarray(Y, F)
    Pt = np.ascontiguousarray(np.transpose(P), F)
    n = Pt.sum(axis=1)
    Q = Pt / n[:, None]
    mu = Q @ Y
    d = Y[None] - mu[:, None]
    R = (Q[:, :, None] * d).transpose(0, 2, 1) @ d
    R += F(1e-6) * np.eye(Y.shape[1], dtype=F)
    return n / F(len(Y)), mu, R


def log_likelihood(Y, weights, means, covariances):
    return float(logsumexp(_logits(Y, weights, means, covariances), axis=1).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    ll = np.empty(num_iterations, F)
    for i in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        ll[i] = log_likelihood(Y, weights, means, covariances)
    return weights, means, covariances, ll


def mdl(Y, weights, means, covariances):
    N, p = np.shape(Y)
    k = len(weights) * (1 + p + p * (p + 1) // 2) - 1
    return float(k / 2 * np.log(N * p) - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    w, mu, R = (np.array(a, F) for a in (weights, means, covariances))
    i, j = np.triu_indices(len(w), 1)
    ws = w[i] + w[j]
    t = w[j] / ws
    g = mu[j] - mu[i]
    ms = mu[i] + t[:, None] * g
    t3 = t[:, None, None]
    Rs = (1 - t3) * R[i] + t3 * R[j] + t3 * (1 - t3) * g[:, :, None] * g[:, None, :]
    ld, lds = np.linalg.slogdet(R)[1], np.linalg.slogdet(Rs)[1]
    k = np.argmin(len(Y) / 2 * (w[i] * (lds - ld[i]) + w[j] * (lds - ld[j])))
    w[i[k]], mu[i[k]], R[i[k]] = ws[k], ms[k], Rs[k]
    return np.delete(w, j[k], 0), np.delete(mu, j[k], 0), np.delete(R, j[k], 0)


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns a table of (M, MDL) rows, the three parameter lists in the same
    order, and a table of (iteration, M, MDL) rows."""
    w = np.full(max_order, 1 / max_order, F)
    mu = np.array(initial_means, F)
    R = np.tile(np.eye(mu.shape[1], dtype=F), (max_order, 1, 1))
    table, ws, mus, Rs, rows = [], [], [], [], []
    for stage in range(max_order):
        M = max_order - stage
        if stage:
            w, mu, R = merge_closest(Y, w, mu, R)
            rows.append((stage * num_iterations, M, mdl(Y, w, mu, R)))
        for i in range(1, num_iterations + 1):
            w, mu, R, _ = run_em(Y, w, mu, R, 1)
            rows.append((stage * num_iterations + i, M, mdl(Y, w, mu, R)))
        table.append((M, rows[-1][2]))
        ws.append(w)
        mus.append(mu)
        Rs.append(R)
    return np.array(table, F), ws, mus, Rs, np.array(rows, F)
