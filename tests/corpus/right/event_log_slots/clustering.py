"""The order search is reported as one chronological list of events."""
import enum
import itertools

import numpy as np


class Kind(enum.Enum):
    INIT = "init"
    EM = "em"
    MERGE = "merge"
    FINAL = "final"


class Event:
    __slots__ = ("kind", "order", "clock", "mdl", "params")

    def __init__(self, kind, order, clock, mdl, params=None):
        self.kind, self.order, self.clock, self.mdl, self.params = kind, order, clock, mdl, params

    def __repr__(self):
        return f"<{self.kind.value} M={self.order} t={self.clock} MDL={self.mdl:.2f}>"


def _log_table(Y, weights, means, covariances):
    table = np.zeros((len(Y), len(weights)))
    for m, (mu, R) in enumerate(zip(means, covariances)):
        lam, U = np.linalg.eigh(R)
        scaled = (Y - mu) @ U / np.sqrt(lam)
        table[:, m] = np.log(weights[m]) - 0.5 * np.sum(scaled**2 + np.log(2 * np.pi * lam), axis=1)
    return table


def e_step(Y, weights, means, covariances):
    table = _log_table(Y, weights, means, covariances)
    unnormalized = np.exp(table - table.max(axis=1, keepdims=True))
    return unnormalized / unnormalized.sum(axis=1, keepdims=True)


def m_step(Y, P):
    p = Y.shape[1]
    means = np.array([np.average(Y, axis=0, weights=r) for r in P.T])
    covs = np.array([np.atleast_2d(np.cov(Y, rowvar=False, aweights=r, bias=True)) for r in P.T])
    return P.mean(axis=0), means, covs + 1e-6 * np.eye(p)


def log_likelihood(Y, weights, means, covariances):
    table = _log_table(Y, weights, means, covariances)
    peak = table.max(axis=1)
    return float(np.sum(peak + np.log(np.exp(table - peak[:, None]).sum(axis=1))))


def run_em(Y, weights, means, covariances, num_iterations):
    params = (weights, means, covariances)
    log = []
    for _ in range(num_iterations):
        params = m_step(Y, e_step(Y, *params))
        log.append(log_likelihood(Y, *params))
    return (*params, log)


def mdl(Y, weights, means, covariances):
    M, p = means.shape
    dof = (M - 1) + M * p + M * p * (p + 1) // 2
    return float(0.5 * dof * np.log(Y.size) - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    def fuse(pair):
        idx = list(pair)
        total = weights[idx].sum()
        center = np.average(means[idx], axis=0, weights=weights[idx])
        moments = [covariances[k] + np.outer(means[k] - center, means[k] - center) for k in idx]
        return total, center, np.average(moments, axis=0, weights=weights[idx])

    def distance(pair):
        det = np.linalg.det(fuse(pair)[2])
        return sum(len(Y) * weights[k] / 2 * np.log(det / np.linalg.det(covariances[k])) for k in pair)

    pair = min(itertools.combinations(range(len(weights)), 2), key=distance)
    return tuple(np.insert(np.delete(old, pair, axis=0), 0, new, axis=0)
                 for old, new in zip((weights, means, covariances), fuse(pair)))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """FINAL events carry each order's MDL and parameters; the others make up the D11 curve."""
    params = (np.ones(max_order) / max_order, np.array(initial_means), np.array([np.eye(Y.shape[1])] * max_order))
    clock = 0
    events = [Event(Kind.INIT, max_order, clock, mdl(Y, *params))]
    for M in range(max_order, 0, -1):
        for _ in range(num_iterations):
            params = run_em(Y, *params, 1)[:3]
            clock += 1
            events.append(Event(Kind.EM, M, clock, mdl(Y, *params)))
        events.append(Event(Kind.FINAL, M, clock, mdl(Y, *params), params))
        if M > 1:
            params = merge_closest(Y, *params)
            events.append(Event(Kind.MERGE, M - 1, clock, mdl(Y, *params)))
    return events
