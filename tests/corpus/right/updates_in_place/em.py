"""run_em and merge_closest reuse the arrays they are given. Pass copies to keep yours."""
import numpy as np

EVENT = np.dtype([("iteration", int), ("order", int), ("mdl", float), ("merged", bool)])


def _fill_logs(Y, weights, means, covariances):
    buf = np.empty((len(Y), len(weights)))
    for m in range(len(weights)):
        r = Y - means[m]
        buf[:, m] = (r.dot(np.linalg.inv(covariances[m])) * r).sum(1)
        buf[:, m] += np.linalg.slogdet(covariances[m])[1]
    buf += Y.shape[1] * np.log(2 * np.pi)
    buf *= -0.5
    buf += np.log(weights)
    return buf


def e_step(Y, weights, means, covariances):
    buf = _fill_logs(Y, weights, means, covariances)
    buf -= buf.max(1, keepdims=True)
    np.exp(buf, out=buf)
    buf /= buf.sum(1, keepdims=True)
    return buf


def m_step(Y, P):
    p = Y.shape[1]
    n = P.sum(0)
    mu = P.T.dot(Y)
    mu /= n[:, None]
    R = np.empty((len(n), p, p))
    for m in range(len(n)):
        r = Y - mu[m]
        R[m] = (r.T * P[:, m]).dot(r)
        R[m] /= n[m]
        R[m].flat[::p + 1] += 1e-6
    return n / len(Y), mu, R


def log_likelihood(Y, weights, means, covariances):
    buf = _fill_logs(Y, weights, means, covariances)
    hi = buf.max(1)
    buf -= hi[:, None]
    return float((hi + np.log(np.exp(buf).sum(1))).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    if np.shares_memory(means, Y):  # a slice such as Y[:3] must not be overwritten
        means = means.copy()
    ll = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights[:], means[:], covariances[:] = m_step(Y, P)
        ll.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, ll


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    value = len(weights) * (1 + p + p * (p + 1) / 2) - 1
    value *= 0.5 * np.log(N * p)
    value -= log_likelihood(Y, weights, means, covariances)
    return float(value)


def merge_closest(Y, weights, means, covariances):
    ld = np.linalg.slogdet(covariances)[1]
    low = np.inf
    for i in range(len(weights)):
        for j in range(i + 1, len(weights)):
            w = weights[i] + weights[j]
            mu = (weights[i] * means[i] + weights[j] * means[j]) / w
            gap = means[i] - means[j]
            R = weights[i] * covariances[i] + weights[j] * covariances[j]
            R += weights[i] * weights[j] / w * np.outer(gap, gap)
            R /= w
            d = len(Y) / 2 * (w * np.linalg.slogdet(R)[1] - weights[i] * ld[i] - weights[j] * ld[j])
            if d < low:
                low, a, b, new = d, i, j, (w, mu, R)
    for arr, value in zip((weights, means, covariances), new):
        arr[a] = value
        arr[b] = arr[-1]  # the last component moves into the freed slot
    return weights[:-1], means[:-1], covariances[:-1]


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns {M: (MDL, (weights, means, covariances))} and a record array of events."""
    w = np.full(max_order, 1 / max_order)
    mu = np.array(initial_means, dtype=float)
    R = np.tile(np.eye(Y.shape[1]), (max_order, 1, 1))
    saved, events, t = {}, [], 0
    for M in range(max_order, 0, -1):
        w, mu, R, ll = run_em(Y, w, mu, R, num_iterations)
        score = mdl(Y, w, mu, R)
        saved[M] = (score, (w.copy(), mu.copy(), R.copy()))
        events += [(t + k, M, score + ll[-1] - ll[k], False) for k in range(1, len(ll))]
        t += num_iterations
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R)
            events.append((t, M - 1, mdl(Y, w, mu, R), True))
    return saved, np.array(events, dtype=EVENT)
