"""Gaussian mixture fitting, written out one sample and one component at a time."""
import math

import numpy as np


def weighted_log_terms(y, weights, means, inverses, log_dets):
    terms = []
    for m in range(len(weights)):
        d = y - means[m]
        quad = d @ inverses[m] @ d
        log_density = -0.5 * (len(y) * math.log(2 * math.pi) + log_dets[m] + quad)
        terms.append(math.log(weights[m]) + log_density)
    return terms


def log_sum_exp(values):
    biggest = max(values)
    return biggest + math.log(sum(math.exp(v - biggest) for v in values))


def invert_all(covariances):
    inverses = [np.linalg.inv(R) for R in covariances]
    log_dets = [np.linalg.slogdet(R)[1] for R in covariances]
    return inverses, log_dets


def e_step(Y, weights, means, covariances):
    """Equation (6). Gives an (N, M) array whose rows add up to 1."""
    inverses, log_dets = invert_all(covariances)
    P = np.zeros((len(Y), len(weights)))
    for n in range(len(Y)):
        terms = weighted_log_terms(Y[n], weights, means, inverses, log_dets)
        total = log_sum_exp(terms)
        for m in range(len(weights)):
            P[n, m] = math.exp(terms[m] - total)
    return P


def m_step(Y, P):
    """Equations (7) and (8), with a small ridge on every covariance."""
    N, p = Y.shape
    M = P.shape[1]
    weights = np.zeros(M)
    means = np.zeros((M, p))
    covariances = np.zeros((M, p, p))
    for m in range(M):
        count = 0.0
        b = np.zeros(p)
        S = np.zeros((p, p))
        for n in range(N):
            count += P[n, m]
            b += P[n, m] * Y[n]
            S += P[n, m] * np.outer(Y[n], Y[n])
        weights[m] = count / N
        means[m] = b / count
        covariances[m] = S / count - np.outer(b, b) / count**2 + 1e-6 * np.eye(p)
    return weights, means, covariances


def log_likelihood(Y, weights, means, covariances):
    """Equation (3)."""
    inverses, log_dets = invert_all(covariances)
    total = 0.0
    for y in Y:
        total += log_sum_exp(weighted_log_terms(y, weights, means, inverses, log_dets))
    return float(total)


def run_em(Y, weights, means, covariances, num_iterations):
    """Entry 0 of the history belongs to the starting parameters."""
    history = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        history.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, history


def penalty(N, p, M):
    L = M * (1 + p + p * (p + 1) / 2) - 1
    return 0.5 * L * math.log(N * p)


def mdl(Y, weights, means, covariances):
    """Equations (12) and (13)."""
    N, p = Y.shape
    return -log_likelihood(Y, weights, means, covariances) + penalty(N, p, len(weights))


def merge_closest(Y, weights, means, covariances):
    """Equations (14) to (16). The new component takes the lower of the two slots."""
    N = len(Y)
    best = None
    for a in range(len(weights)):
        for b in range(a + 1, len(weights)):
            w = weights[a] + weights[b]
            mu = (weights[a] * means[a] + weights[b] * means[b]) / w
            R = np.zeros(covariances[a].shape)
            for k in (a, b):
                R += weights[k] / w * (covariances[k] + np.outer(means[k] - mu, means[k] - mu))
            d = 0.0
            for k in (a, b):
                d += N * weights[k] / 2 * math.log(np.linalg.det(R) / np.linalg.det(covariances[k]))
            if best is None or d < best[0]:
                best = (d, a, b, w, mu, R)
    _, a, b, w, mu, R = best
    weights = np.delete(weights, b)
    means = np.delete(means, b, axis=0)
    covariances = np.delete(covariances, b, axis=0)
    weights[a], means[a], covariances[a] = w, mu, R
    return weights, means, covariances


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Gives {M: MDL}, {M: (weights, means, covariances)} and one MDL per EM iteration."""
    N, p = Y.shape
    weights = np.ones(max_order) / max_order
    means = np.array(initial_means, dtype=float)
    covariances = np.array([np.eye(p) for _ in range(max_order)])
    mdl_values, parameters, trace = {}, {}, []
    for M in range(max_order, 0, -1):
        weights, means, covariances, history = run_em(Y, weights, means, covariances, num_iterations)
        for value in history[1:]:
            trace.append(-value + penalty(N, p, M))
        mdl_values[M] = mdl(Y, weights, means, covariances)
        parameters[M] = (weights, means, covariances)
        if M > 1:
            weights, means, covariances = merge_closest(Y, weights, means, covariances)
    return mdl_values, parameters, trace
