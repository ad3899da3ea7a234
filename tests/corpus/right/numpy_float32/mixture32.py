"""Single precision throughout."""
import numpy as np

F = np.float32
LOG_2PI = F(np.log(2 * np.pi))


def single(*arrays):
    return [np.asarray(a, dtype=F) for a in arrays]


def log_terms(Y, weights, means, covariances):
    Y, w, mu, R = single(Y, weights, means, covariances)
    L = np.linalg.cholesky(R)
    z = np.linalg.solve(L, Y.T[None] - mu[:, :, None])
    half_log_det = np.log(np.diagonal(L, axis1=1, axis2=2)).sum(1)
    return np.log(w) - half_log_det - F(0.5) * ((z * z).sum(1).T + Y.shape[1] * LOG_2PI)


def e_step(Y, weights, means, covariances):
    t = log_terms(Y, weights, means, covariances)
    t = t - t.max(1, keepdims=True)
    return np.exp(t - np.log(np.exp(t).sum(1, keepdims=True)))


def m_step(Y, P):
    Y, P = single(Y, P)
    mass = P.sum(0)
    mu = P.T @ Y / mass[:, None]
    # centring first avoids cancellation with only 24 bits
    D = Y[None] - mu[:, None]
    R = (D * P.T[:, :, None]).swapaxes(1, 2) @ D / mass[:, None, None]
    return mass / F(len(Y)), mu, R + F(1e-6) * np.eye(Y.shape[1], dtype=F)


def log_likelihood(Y, weights, means, covariances):
    t = log_terms(Y, weights, means, covariances)
    top = t.max(1)
    return (top + np.log(np.exp(t - top[:, None]).sum(1))).sum()


def run_em(Y, weights, means, covariances, num_iterations):
    curve = np.zeros(num_iterations, dtype=F)
    for t in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        curve[t] = log_likelihood(Y, weights, means, covariances)
    return weights, means, covariances, curve


def overhead(M, N, p):
    return F((M * (1 + p + p * (p + 1) / 2) - 1) * np.log(N * p) / 2)


def mdl(Y, weights, means, covariances):
    return overhead(len(weights), *np.shape(Y)) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    w, mu, R = single(weights, means, covariances)
    W = w[:, None] + w
    a = (w[:, None] / W)[..., None]
    b = (w[None, :] / W)[..., None]
    gap = mu[:, None] - mu
    MU = a * mu[:, None] + b * mu
    RR = a[..., None] * R[:, None] + b[..., None] * R + (a * gap)[..., None] * (b * gap)[..., None, :]
    own = w * np.linalg.slogdet(R)[1]
    d = F(len(Y) / 2) * (W * np.linalg.slogdet(RR)[1] - own[:, None] - own)
    np.fill_diagonal(d, np.inf)
    i, j = divmod(int(d.argmin()), len(w))
    keep = [k for k in range(len(w)) if k != i and k != j]
    return np.r_[w[keep], W[i, j]], np.vstack([mu[keep], MU[i, j]]), np.vstack([R[keep], RR[i, j][None]])


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Entry M - 1 of "mdl", "weights", "means" and "covariances" describes order M."""
    Y, mu = single(Y, initial_means)
    N, p = Y.shape
    w = np.full(max_order, 1 / max_order, dtype=F)
    R = np.tile(np.eye(p, dtype=F), (max_order, 1, 1))
    out = {name: [None] * max_order for name in ("weights", "means", "covariances")}
    out["mdl"] = np.zeros(max_order, dtype=F)
    pieces, merge_positions = [], []
    for M in range(max_order, 0, -1):
        w, mu, R, curve = run_em(Y, w, mu, R, num_iterations)
        pieces.extend(overhead(M, N, p) - curve)
        out["mdl"][M - 1] = mdl(Y, w, mu, R)
        out["weights"][M - 1], out["means"][M - 1], out["covariances"][M - 1] = w, mu, R
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R)
            merge_positions.append(len(pieces))
            pieces.append(mdl(Y, w, mu, R))
    out["trace"] = np.array(pieces)
    out["merge_positions"] = merge_positions
    return out
