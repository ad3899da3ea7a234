"""GMM tools. Search results are NaN-padded so that np.savez can store them directly."""
import numpy as np
from scipy.special import logsumexp, softmax


def _log_components(Y, means, covariances):
    delta = Y[:, None, :] - means[None, :, :]
    precision = np.linalg.inv(covariances)
    mahalanobis = np.einsum("nka,kab,nkb->nk", delta, precision, delta)
    _, logdet = np.linalg.slogdet(covariances)
    return -0.5 * mahalanobis - 0.5 * logdet - 0.5 * Y.shape[1] * np.log(2 * np.pi)


def e_step(Y, weights, means, covariances):
    return softmax(_log_components(Y, means, covariances) + np.log(weights), axis=1)


def m_step(Y, P):
    counts = P.sum(axis=0)
    weights = counts / Y.shape[0]
    means = np.einsum("nk,na->ka", P, Y) / counts[:, None]
    S = np.einsum("nk,na,nb->kab", P, Y, Y)
    covariances = S / counts[:, None, None] - np.einsum("ka,kb->kab", means, means)
    covariances += 1e-6 * np.eye(Y.shape[1])
    return weights, means, covariances


def log_likelihood(Y, weights, means, covariances):
    per_point = logsumexp(_log_components(Y, means, covariances), b=weights, axis=1)
    return float(per_point.sum())


def run_em(Y, weights, means, covariances, num_iterations):
    trace = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        trace.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, np.asarray(trace)


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    L = weights.size * (1 + p + p * (p + 1) / 2) - 1
    return -log_likelihood(Y, weights, means, covariances) + 0.5 * L * np.log(N * p)


def merge_closest(Y, weights, means, covariances):
    a, b = np.triu_indices(weights.size, k=1)
    wa, wb = weights[a], weights[b]
    w = wa + wb
    fa, fb = (wa / w)[:, None], (wb / w)[:, None]
    mu = fa * means[a] + fb * means[b]
    gap = means[a] - means[b]
    within = fa[..., None] * covariances[a] + fb[..., None] * covariances[b]
    between = np.einsum("ka,kb->kab", fa * gap, fb * gap)
    R = within + between
    ld, ld_new = np.linalg.slogdet(covariances)[1], np.linalg.slogdet(R)[1]
    d = len(Y) / 2 * (wa * (ld_new - ld[a]) + wb * (ld_new - ld[b]))
    k = np.argmin(d)
    weights, means, covariances = weights.copy(), means.copy(), covariances.copy()
    weights[a[k]], means[a[k]], covariances[a[k]] = w[k], mu[k], R[k]
    return np.delete(weights, b[k]), np.delete(means, b[k], 0), np.delete(covariances, b[k], 0)


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Row M - 1 of each array holds order M; only its first M components are filled."""
    K, p = max_order, Y.shape[1]
    out = dict(orders=np.arange(1, K + 1), mdl=np.full(K, np.nan), weights=np.full((K, K), np.nan),
               means=np.full((K, K, p), np.nan), covariances=np.full((K, K, p, p), np.nan),
               mdl_trace=np.full((K, num_iterations + 1), np.nan))
    w, mu, R = np.full(K, 1 / K), initial_means.astype(float), np.stack([np.eye(p)] * K)
    for M in range(K, 0, -1):
        w, mu, R, ll = run_em(Y, w, mu, R, num_iterations)
        out["mdl"][M - 1] = mdl(Y, w, mu, R)
        out["mdl_trace"][M - 1] = out["mdl"][M - 1] + (ll[-1] - ll)
        out["weights"][M - 1, :M], out["means"][M - 1, :M], out["covariances"][M - 1, :M] = w, mu, R
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R)
    return out
