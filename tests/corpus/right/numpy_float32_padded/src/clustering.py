"""Single-precision EM. Results of the order search come back as padded arrays."""
import numpy as np

F = np.float32


def _cast(*arrays):
    return tuple(np.array(a, dtype=F) for a in arrays)


def _evidence(Y, weights, means, covariances):
    """Log joint (N, M) and its log-sum-exp over components (N,)."""
    Y, weights, means, covariances = _cast(Y, weights, means, covariances)
    const = F(Y.shape[1] * np.log(2 * np.pi))
    cols = []
    for mu, R in zip(means, covariances):
        d = Y - mu
        q = np.einsum("ni,ij,nj->n", d, np.linalg.inv(R), d)
        cols.append(F(-0.5) * (q + np.linalg.slogdet(R)[1] + const))
    joint = np.stack(cols, axis=1) + np.log(weights)
    shift = joint.max(axis=1)
    return joint, shift + np.log(np.exp(joint - shift[:, None]).sum(axis=1))


def e_step(Y, weights, means, covariances):
    joint, total = _evidence(Y, weights, means, covariances)
    P = np.exp(joint - total[:, None])
    return P / P.sum(axis=1, keepdims=True)


def m_step(Y, P):
    Y, P = _cast(Y, P)
    (N, p), M = Y.shape, P.shape[1]
    weights, means, covariances = np.zeros(M, F), np.zeros((M, p), F), np.zeros((M, p, p), F)
    for m, r in enumerate(P.T):
        n = r.sum()
        weights[m] = n / N
        means[m] = r @ Y / n
        d = Y - means[m]
        covariances[m] = (d.T * r) @ d / n + F(1e-6) * np.eye(p, dtype=F)
    return weights, means, covariances


def log_likelihood(Y, weights, means, covariances):
    return float(_evidence(Y, weights, means, covariances)[1].sum())


def run_em(Y, weights, means, covariances, num_iterations):
    theta = _cast(weights, means, covariances)
    ll = np.zeros(num_iterations, F)
    for k in range(num_iterations):
        theta = m_step(Y, e_step(Y, *theta))
        ll[k] = log_likelihood(Y, *theta)
    return theta + (ll,)


def mdl(Y, weights, means, covariances):
    N, p = np.shape(Y)
    n_free = len(weights) * (1 + p + p * (p + 1) // 2) - 1
    return float(n_free * np.log(N * p) / 2 - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    w, mu, R = _cast(weights, means, covariances)
    ld = np.linalg.slogdet(R)[1]
    ranked = []
    for j in range(1, len(w)):
        for i in range(j):
            s = w[i] + w[j]
            c = (w[i] * mu[i] + w[j] * mu[j]) / s
            C = (w[i] * (R[i] + np.outer(mu[i] - c, mu[i] - c)) + w[j] * (R[j] + np.outer(mu[j] - c, mu[j] - c))) / s
            new = np.linalg.slogdet(C)[1]
            ranked.append((len(Y) * (w[i] * (new - ld[i]) + w[j] * (new - ld[j])) / 2, i, j, s, c, C))
    ranked.sort(key=lambda row: row[0])
    _, i, j, s, c, C = ranked[0]
    w[i], mu[i], R[i] = s, c, C
    w[j], mu[j], R[j] = w[-1], mu[-1], R[-1]  # the last one fills the hole
    return w[:-1], mu[:-1], R[:-1]


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Row M - 1 describes order M; unused component slots hold NaN. Ready for np.savez(**result)."""
    K, p = max_order, np.shape(Y)[1]
    out = {
        "mdl": np.zeros(K, F),
        "weights": np.full((K, K), np.nan, F),
        "means": np.full((K, K, p), np.nan, F),
        "covariances": np.full((K, K, p, p), np.nan, F),
        "mdl_iter": np.zeros((K, num_iterations), F),
        "mdl_after_merge": np.full(K, np.nan, F),
    }
    w, mu, R = _cast(np.ones(K) / K, initial_means, [np.eye(p)] * K)
    for M in range(K, 0, -1):
        for t in range(num_iterations):
            w, mu, R = m_step(Y, e_step(Y, w, mu, R))
            out["mdl_iter"][M - 1, t] = mdl(Y, w, mu, R)
        out["mdl"][M - 1] = out["mdl_iter"][M - 1, -1]
        out["weights"][M - 1, :M], out["means"][M - 1, :M], out["covariances"][M - 1, :M] = w, mu, R
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R)
            out["mdl_after_merge"][M - 1] = mdl(Y, w, mu, R)
    return out
