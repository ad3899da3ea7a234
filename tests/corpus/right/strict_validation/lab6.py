"""Gaussian mixture routines that refuse malformed input with ValueError."""
import numbers

import numpy as np


def _array(name, value, ndim):
    out = np.asarray(value, dtype=np.float64)
    if out.ndim != ndim or out.size == 0:
        raise ValueError(f"{name} must be a non-empty {ndim}-D array, got shape {out.shape}")
    if not np.isfinite(out).all():
        raise ValueError(f"{name} contains NaN or infinity")
    return out


def _count(name, value):
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or value < 1:
        raise ValueError(f"{name} must be a positive integer")
    return int(value)


def _checked(Y, weights, means, covariances):
    Y, w = _array("Y", Y, 2), _array("weights", weights, 1)
    mu, R = _array("means", means, 2), _array("covariances", covariances, 3)
    M, p = w.size, Y.shape[1]
    if mu.shape != (M, p) or R.shape != (M, p, p):
        raise ValueError("weights, means and covariances disagree about M or p")
    if (w <= 0).any() or abs(w.sum() - 1) > 1e-9:
        raise ValueError("weights must be positive and add up to 1")
    if not np.allclose(R, R.transpose(0, 2, 1), rtol=1e-10, atol=1e-12):
        raise ValueError("covariances must be symmetric")
    if np.linalg.eigvalsh(R).min() <= 0:
        raise ValueError("covariances must be positive definite")
    return Y, w, mu, R


def _split_joint(Y, w, mu, R):
    """Row maxima of the log joint, and the exponentials left after removing them."""
    joint = np.empty((len(Y), len(w)))
    for m in range(len(w)):
        D = Y - mu[m]
        quad = np.sum(D * np.linalg.solve(R[m], D.T).T, axis=1)
        joint[:, m] = np.log(w[m]) - (quad + np.linalg.slogdet(R[m])[1] + Y.shape[1] * np.log(2 * np.pi)) / 2
    shift = joint.max(axis=1)
    return shift, np.exp(joint - shift[:, np.newaxis])


def e_step(Y, weights, means, covariances):
    """Purpose: evaluate (6).

    In: Y (N, p), weights (M,), means (M, p), covariances (M, p, p). Out: P (N, M).
    Invariant: entries lie in [0, 1] and each row totals 1.
    """
    _, scaled = _split_joint(*_checked(Y, weights, means, covariances))
    return scaled / scaled.sum(axis=1)[:, np.newaxis]


def m_step(Y, P):
    """Purpose: evaluate (7) and (8).

    In: Y (N, p), P (N, M). Out: weights (M,), means (M, p), covariances (M, p, p).
    Invariant: weights total 1; covariances are symmetric positive definite.
    """
    Y, P = _array("Y", Y, 2), _array("P", P, 2)
    if len(Y) != len(P):
        raise ValueError("Y and P need the same number of rows")
    if (P < 0).any() or np.abs(P.sum(axis=1) - 1).max() > 1e-9:
        raise ValueError("each row of P must be a probability vector")
    counts = P.sum(axis=0)
    if (counts == 0).any():
        raise ValueError("a component has no samples")
    means = (P.T @ Y) / counts[:, np.newaxis]
    R = np.stack([(Y.T * P[:, m]) @ Y / counts[m] - np.outer(means[m], means[m]) for m in range(len(counts))])
    return counts / len(Y), means, (R + R.transpose(0, 2, 1)) / 2 + 1e-6 * np.eye(Y.shape[1])


def log_likelihood(Y, weights, means, covariances):
    """Purpose: evaluate (3). In: as e_step. Out: a finite float."""
    shift, scaled = _split_joint(*_checked(Y, weights, means, covariances))
    return float(np.sum(shift + np.log(scaled.sum(axis=1))))


def run_em(Y, weights, means, covariances, num_iterations):
    """Purpose: iterate (6) to (8). Out: parameters and num_iterations + 1 log likelihoods."""
    Y, *theta = _checked(Y, weights, means, covariances)
    history = [log_likelihood(Y, *theta)]
    for _ in range(_count("num_iterations", num_iterations)):
        theta = m_step(Y, e_step(Y, *theta))
        history.append(log_likelihood(Y, *theta))
    return theta[0], theta[1], theta[2], history


def _penalty(shape, M):
    N, p = shape
    return 0.5 * (M * (1 + p + p * (p + 1) // 2) - 1) * float(np.log(N * p))


def mdl(Y, weights, means, covariances):
    """Purpose: evaluate (12) and (13). In: as e_step. Out: a finite float."""
    Y, w, mu, R = _checked(Y, weights, means, covariances)
    return _penalty(Y.shape, w.size) - log_likelihood(Y, w, mu, R)


def merge_closest(Y, weights, means, covariances):
    """Purpose: apply (14) to (16). Out: M - 1 components, heaviest first."""
    Y, w, mu, R = _checked(Y, weights, means, covariances)
    if w.size < 2:
        raise ValueError("merging takes at least two components")
    log_dets = np.linalg.slogdet(R)[1]
    candidates = []
    for i, j in zip(*np.triu_indices(w.size, k=1)):
        total = w[i] + w[j]
        centre = (w[i] * mu[i] + w[j] * mu[j]) / total
        u, v = mu[i] - centre, mu[j] - centre
        spread = (w[i] * (R[i] + np.outer(u, u)) + w[j] * (R[j] + np.outer(v, v))) / total
        cost = len(Y) / 2 * (total * np.linalg.slogdet(spread)[1] - w[i] * log_dets[i] - w[j] * log_dets[j])
        candidates.append((cost, i, j, total, centre, spread))
    _, i, j, *merged = min(candidates, key=lambda c: c[0])
    w, mu, R = (np.concatenate([np.delete(old, [i, j], axis=0), [new]]) for old, new in zip((w, mu, R), merged))
    rank = np.argsort(-w)
    return w[rank], mu[rank], R[rank]


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Purpose: search the orders by merging.

    Out: mdl_by_order (max_order + 1,), params_by_order and trace. The first two are indexed
    by M, so slot 0 is unused. trace holds (iterations so far, M, MDL) tuples, with the very
    first value and the value after each merge.
    """
    Y, means = _array("Y", Y, 2), _array("initial_means", initial_means, 2)
    max_order = _count("max_order", max_order)
    if means.shape != (max_order, Y.shape[1]):
        raise ValueError("initial_means must have shape (max_order, p)")
    theta = (np.full(max_order, 1 / max_order), means, np.tile(np.eye(Y.shape[1]), (max_order, 1, 1)))
    mdl_by_order = np.full(max_order + 1, np.nan)
    params_by_order = [None] * (max_order + 1)
    trace = []
    for M in range(max_order, 0, -1):
        *theta, history = run_em(Y, *theta, num_iterations)
        done = (max_order - M) * num_iterations
        trace.extend((done + k, M, _penalty(Y.shape, M) - ll) for k, ll in enumerate(history))
        mdl_by_order[M] = mdl(Y, *theta)
        params_by_order[M] = tuple(theta)
        if M > 1:
            theta = merge_closest(Y, *theta)
    return mdl_by_order, params_by_order, trace
