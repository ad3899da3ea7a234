from itertools import combinations

import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal


def e_step(Y, weights, means, covariances):
    log_p = np.empty((len(Y), len(weights)))
    for m in range(len(weights)):
        log_p[:, m] = np.log(weights[m]) + multivariate_normal.logpdf(Y, means[m], covariances[m])
    return np.exp(log_p - logsumexp(log_p, axis=1, keepdims=True))


def m_step(Y, P):
    p = Y.shape[1]
    means, covs = [], []
    for resp in P.T:
        means.append(np.average(Y, axis=0, weights=resp))
        C = np.atleast_2d(np.cov(Y.T, aweights=resp, bias=True))
        covs.append(C + 1e-6 * np.identity(p))
    return P.mean(axis=0), np.array(means), np.array(covs)


def log_likelihood(Y, weights, means, covariances):
    terms = [np.log(w) + multivariate_normal(mu, R).logpdf(Y)
             for w, mu, R in zip(weights, means, covariances)]
    return float(np.sum(logsumexp(terms, axis=0)))


def run_em(Y, weights, means, covariances, num_iterations):
    lls = []
    for _ in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        lls.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, lls


def mdl(Y, weights, means, covariances):
    M, p = means.shape
    n_free = (M - 1) + M * p + M * p * (p + 1) / 2
    return float(n_free * np.log(Y.size) / 2 - log_likelihood(Y, weights, means, covariances))


def pooled(pair, weights, means, covariances):
    """Moments of the two components in `pair`, taken together."""
    pair = list(pair)
    w = weights[pair]
    mu = np.average(means[pair], axis=0, weights=w)
    spread = [covariances[k] + np.outer(means[k] - mu, means[k] - mu) for k in pair]
    return w.sum(), mu, np.average(spread, axis=0, weights=w)


def merge_closest(Y, weights, means, covariances):
    def distance(pair):
        R = pooled(pair, weights, means, covariances)[2]
        return sum(len(Y) * weights[k] / 2 * np.log(np.linalg.det(R) / np.linalg.det(covariances[k]))
                   for k in pair)

    pair = min(combinations(range(len(weights)), 2), key=distance)
    w, mu, R = pooled(pair, weights, means, covariances)
    rest = [k for k in range(len(weights)) if k not in pair]
    return (np.append(weights[rest], w),
            np.vstack([means[rest], mu]),
            np.concatenate([covariances[rest], [R]]))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """One record per order, largest order first."""
    theta = (np.ones(max_order) / max_order,
             np.array(initial_means),
             np.array([np.eye(Y.shape[1])] * max_order))
    records = []
    for M in reversed(range(1, max_order + 1)):
        curve = []
        for _ in range(num_iterations):
            theta = run_em(Y, *theta, 1)[:3]
            curve.append(mdl(Y, *theta))
        record = {"M": M, "mdl": curve[-1], "weights": theta[0], "means": theta[1],
                  "covariances": theta[2], "mdl_per_iteration": curve, "mdl_after_merge": None}
        if M > 1:
            theta = merge_closest(Y, *theta)
            record["mdl_after_merge"] = mdl(Y, *theta)
        records.append(record)
    return records
