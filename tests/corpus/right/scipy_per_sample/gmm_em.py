import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal


def sample_scores(y, weights, means, covariances):
    """log(pi_m) + log p(y | theta_m) for one sample and every m."""
    return np.array([np.log(w) + multivariate_normal.logpdf(y, mean=mu, cov=R)
                     for w, mu, R in zip(weights, means, covariances)])


def e_step(Y, weights, means, covariances):
    rows = []
    for y in Y:
        s = sample_scores(y, weights, means, covariances)
        rows.append(np.exp(s - logsumexp(s)))
    return np.array(rows)


def m_step(Y, P):
    weights, means, covariances = [], [], []
    for resp in P.T:
        size = sum(resp)
        mu = sum(r * y for r, y in zip(resp, Y)) / size
        R = sum(r * np.outer(y - mu, y - mu) for r, y in zip(resp, Y)) / size
        weights.append(size / len(Y))
        means.append(mu)
        covariances.append(R + 1e-6 * np.eye(len(mu)))
    return np.array(weights), np.array(means), np.array(covariances)


def log_likelihood(Y, weights, means, covariances):
    return float(sum(logsumexp(sample_scores(y, weights, means, covariances)) for y in Y))


def run_em(Y, weights, means, covariances, num_iterations):
    log_likelihoods = []
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        log_likelihoods.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, log_likelihoods


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    per_cluster = 1 + p + p * (p + 1) // 2
    cost = -log_likelihood(Y, weights, means, covariances)
    return cost + 0.5 * (len(weights) * per_cluster - 1) * np.log(N * p)


def combine(first, second):
    w = first[0] + second[0]
    mu = (first[0] * first[1] + second[0] * second[1]) / w
    R = sum(c[0] * (c[2] + np.outer(c[1] - mu, c[1] - mu)) for c in (first, second)) / w
    return w, mu, R


def merge_closest(Y, weights, means, covariances):
    clusters = list(zip(weights, means, covariances))
    distances = {}
    for i, first in enumerate(clusters):
        for j, second in enumerate(clusters[:i]):
            volume = np.linalg.det(combine(first, second)[2])
            distances[i, j] = sum(len(Y) * c[0] / 2 * np.log(volume / np.linalg.det(c[2])) for c in (first, second))
    i, j = min(distances, key=distances.get)
    clusters.append(combine(clusters.pop(i), clusters.pop(j)))
    w, mu, R = zip(*clusters)
    return np.array(w), np.array(mu), np.array(R)


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Gives a list of (M, MDL, weights, means, covariances) and a dict of MDL curves by M."""
    weights = np.array([1 / max_order] * max_order)
    means = initial_means
    covariances = np.array([np.eye(Y.shape[1])] * max_order)
    table, curves = [], {}
    for M in range(max_order, 0, -1):
        curves[M] = []
        for _ in range(num_iterations):
            weights, means, covariances, _ = run_em(Y, weights, means, covariances, 1)
            curves[M].append(mdl(Y, weights, means, covariances))
        table.append((M, curves[M][-1], weights, means, covariances))
        if M != 1:
            weights, means, covariances = merge_closest(Y, weights, means, covariances)
    return table, curves
