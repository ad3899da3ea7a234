"""EM with small safety margins against log(0) and 0/0."""
import numpy as np

TINY = np.finfo(float).tiny
EPS = 10 * np.finfo(float).eps


def _safe_log(v):
    return np.log(np.maximum(v, TINY))


def _stable_lse(A):
    shift = np.max(A, axis=1, keepdims=True)
    shift = np.where(np.isfinite(shift), shift, 0.0)
    return shift + np.log(np.sum(np.exp(A - shift), axis=1, keepdims=True) + TINY)


def _cholesky(R):
    try:
        return np.linalg.cholesky(R)
    except np.linalg.LinAlgError:
        return np.linalg.cholesky(R + 1e-10 * np.eye(len(R)))


def _log_resp(Y, weights, means, covariances):
    Y = np.asarray(Y, dtype=float)
    A = np.zeros((len(Y), len(weights)))
    for k in range(len(weights)):
        C = _cholesky(np.asarray(covariances[k], dtype=float))
        z = np.linalg.solve(C, (Y - means[k]).T)
        A[:, k] = -0.5 * np.sum(z * z, axis=0) - np.sum(_safe_log(np.diag(C)))
    return A + _safe_log(weights) - 0.5 * Y.shape[1] * np.log(2 * np.pi)


def e_step(Y, weights, means, covariances):
    A = _log_resp(Y, weights, means, covariances)
    P = np.exp(A - _stable_lse(A))
    return P / (P.sum(axis=1, keepdims=True) + EPS)


def m_step(Y, P, reg_covar=1e-6):
    Y, P = np.asarray(Y, dtype=float), np.asarray(P, dtype=float)
    nk = P.sum(axis=0) + EPS
    means = P.T @ Y / nk[:, np.newaxis]
    covariances = np.empty((len(nk), Y.shape[1], Y.shape[1]))
    for k in range(len(nk)):
        diff = Y - means[k]
        covariances[k] = np.dot(P[:, k] * diff.T, diff) / nk[k]
        covariances[k] += reg_covar * np.eye(Y.shape[1])
    weights = np.clip(nk / len(Y), 1e-15, None)
    return weights / weights.sum(), means, covariances


def log_likelihood(Y, weights, means, covariances):
    return float(_stable_lse(_log_resp(Y, weights, means, covariances)).sum())


def run_em(Y, weights, means, covariances, num_iterations, verbose=False):
    history = [log_likelihood(Y, weights, means, covariances)]
    for it in range(int(num_iterations)):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        history.append(log_likelihood(Y, weights, means, covariances))
        if verbose:
            print(f"iteration {it + 1}: {history[-1]:.4f}")
    return weights, means, covariances, history


def mdl(Y, weights, means, covariances):
    N, p = np.shape(Y)
    L = len(weights) * (1 + p + p * (p + 1) / 2) - 1
    return float(-log_likelihood(Y, weights, means, covariances) + 0.5 * L * np.log(max(N * p, 1)))


def merge_closest(Y, weights, means, covariances):
    w, mu, R = (np.array(a, dtype=float) for a in (weights, means, covariances))
    if len(w) < 2:
        return w, mu, R
    logdets = _safe_log(np.linalg.det(R))
    found = []
    for a in range(len(w)):
        for b in range(a + 1, len(w)):
            total = max(w[a] + w[b], EPS)
            centre = (w[a] * mu[a] + w[b] * mu[b]) / total
            ea, eb = mu[a] - centre, mu[b] - centre
            cov = (w[a] * (R[a] + np.outer(ea, ea)) + w[b] * (R[b] + np.outer(eb, eb))) / total
            ld = _safe_log(np.linalg.det(cov))
            d = 0.5 * len(Y) * (w[a] * (ld - logdets[a]) + w[b] * (ld - logdets[b]))
            found.append((max(d, 0.0), a, b, total, centre, cov))
    _, a, b, total, centre, cov = min(found)
    w[a], mu[a], R[a] = total, centre, cov
    w = np.delete(w, b)
    return w / w.sum(), np.delete(mu, b, 0), np.delete(R, b, 0)


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Three dicts keyed by order, then the winning order and its parameters."""
    p = np.shape(Y)[1]
    state = (np.full(max_order, 1.0 / max_order), np.array(initial_means, dtype=float)[:max_order],
             np.broadcast_to(np.eye(p), (max_order, p, p)).copy())
    mdl_values, fitted, curves = {}, {}, {}
    for M in range(max_order, 0, -1):
        *state, history = run_em(Y, *state, num_iterations)
        mdl_values[M] = mdl(Y, *state)
        fitted[M] = [a.copy() for a in state]
        curves[M] = mdl_values[M] + history[-1] - np.asarray(history)
        state = merge_closest(Y, *state)  # does nothing once one component is left
    M_hat = min(mdl_values, key=mdl_values.get)
    return mdl_values, fitted, curves, M_hat, fitted[M_hat]
