"""EM with defensive numerics."""
import warnings

import numpy as np

try:
    from tqdm import trange
except ImportError:
    def trange(*args, **_):
        return range(*args)

warnings.filterwarnings("ignore")
TINY = np.finfo(float).tiny
EPS = 10 * np.finfo(float).eps


class OrderResult(dict):
    """Maps M to (mdl, (weights, means, covariances)); the curve and the best order are attributes."""

    def __init__(self):
        super().__init__()
        self.curve = []
        self.merge_points = []
        self.best = None


def _safe_cholesky(R):
    R = 0.5 * (R + R.T)
    for jitter in (0.0, 1e-12, 1e-9):
        try:
            return np.linalg.cholesky(R + jitter * np.eye(len(R)))
        except np.linalg.LinAlgError:
            continue
    raise ValueError("covariance is not positive definite")


def _safe_logdet(R):
    return 2 * np.log(np.diag(_safe_cholesky(R)) + TINY).sum()


def _log_prob(Y, weights, means, covariances):
    Y = np.atleast_2d(np.asarray(Y, dtype=float))
    columns = []
    for w, mu, R in zip(weights, means, np.asarray(covariances, dtype=float)):
        z = np.linalg.solve(_safe_cholesky(R), (Y - mu).T)
        log_pdf = -0.5 * ((z ** 2).sum(0) + _safe_logdet(R) + Y.shape[1] * np.log(2 * np.pi))
        columns.append(log_pdf + np.log(max(w, 1e-300)))
    return np.column_stack(columns)


def e_step(Y, weights, means, covariances):
    lp = _log_prob(Y, weights, means, covariances)
    unnormalized = np.exp(lp - lp.max(1, keepdims=True))
    return np.clip(unnormalized / (unnormalized.sum(1, keepdims=True) + EPS), 0.0, 1.0)


def m_step(Y, P, reg_covar=1e-6):
    Y, P = np.asarray(Y, dtype=float), np.asarray(P, dtype=float)
    nk = P.sum(0) + EPS
    means = P.T @ Y / nk[:, None]
    covariances = np.empty((len(nk), Y.shape[1], Y.shape[1]))
    for k in range(len(nk)):
        d = Y - means[k]
        R = (P[:, k] * d.T) @ d / nk[k]
        covariances[k] = 0.5 * (R + R.T) + reg_covar * np.eye(Y.shape[1])
    weights = np.maximum(nk / len(Y), 1e-15)
    return weights / weights.sum(), means, covariances


def log_likelihood(Y, weights, means, covariances):
    lp = _log_prob(Y, weights, means, covariances)
    peak = lp.max(1)
    return float((peak + np.log(np.exp(lp - peak[:, None]).sum(1) + TINY)).sum())


def run_em(Y, weights, means, covariances, num_iterations, tol=None):
    """`tol` is off by default, so all the iterations run."""
    trace = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(int(num_iterations)):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        trace.append(log_likelihood(Y, weights, means, covariances))
        if tol is not None and abs(trace[-1] - trace[-2]) < tol:
            break
    return weights, means, covariances, trace


def mdl(Y, weights, means, covariances):
    N, p = np.shape(Y)
    L = len(weights) * (1 + p + p * (p + 1) // 2) - 1
    return float(0.5 * L * np.log(max(N * p, 1)) - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    w, mu, R = (np.array(a, dtype=float) for a in (weights, means, covariances))
    if len(w) < 2:
        return w, mu, R
    best = (np.inf,)
    for i in range(len(w)):
        for j in range(i + 1, len(w)):
            s = max(w[i] + w[j], EPS)
            c = (w[i] * mu[i] + w[j] * mu[j]) / s
            C = sum(w[k] * (R[k] + np.outer(mu[k] - c, mu[k] - c)) for k in (i, j)) / s
            d = sum(0.5 * len(Y) * w[k] * (_safe_logdet(C) - _safe_logdet(R[k])) for k in (i, j))
            if np.isfinite(d) and d < best[0] - 1e-12:
                best = (d, i, j, s, c, C)
    _, i, j, s, c, C = best
    w[i], mu[i], R[i] = s, c, 0.5 * (C + C.T)
    w, mu, R = (np.delete(a, j, 0) for a in (w, mu, R))
    return w / w.sum(), mu, R


def estimate_order(Y, max_order, initial_means, num_iterations):
    p = np.shape(Y)[1]
    theta = np.full(max_order, 1 / max_order), np.array(initial_means, dtype=float), np.array([np.eye(p)] * max_order)
    result = OrderResult()
    for M in trange(max_order, 0, -1, leave=False):
        *theta, trace = run_em(Y, *theta, num_iterations)
        value = mdl(Y, *theta)
        result[M] = (value, tuple(theta))
        result.curve.extend(value + (trace[-1] - t) for t in trace[1:])
        theta = merge_closest(Y, *theta)
        if M > 1:
            result.merge_points.append((len(result.curve), mdl(Y, *theta)))
    result.best = min(result, key=lambda M: result[M][0])
    return result
