# I kept the sums as explicit loops so they look like the equations.
# Results are ordinary nested lists.
import math

import numpy as np


def log_sum_exp(values):
    biggest = max(values)
    return biggest + math.log(sum([math.exp(v - biggest) for v in values]))


def log_terms(Y, weights, means, covariances):
    Y = np.array(Y, dtype=float)
    p = Y.shape[1]
    columns = []
    for m in range(len(weights)):
        B = np.linalg.inv(covariances[m])
        D = Y - np.array(means[m])
        exponent = np.zeros(len(Y))
        for i in range(p):
            for j in range(p):
                exponent += -0.5 * D[:, i] * B[i, j] * D[:, j]
        scale = math.sqrt((2 * math.pi) ** p * np.linalg.det(covariances[m]))
        columns.append((math.log(weights[m] / scale) + exponent).tolist())
    return list(zip(*columns))


def e_step(Y, weights, means, covariances):
    P = []
    for row in log_terms(Y, weights, means, covariances):
        bottom = log_sum_exp(row)
        P.append([math.exp(v - bottom) for v in row])
    return P


def m_step(Y, P):
    Y = np.array(Y, dtype=float)
    P = np.array(P, dtype=float)
    N, p = Y.shape
    weights, means, covariances = [], [], []
    for m in range(P.shape[1]):
        count = float(P[:, m].sum())
        mean = [float(P[:, m] @ Y[:, i]) / count for i in range(p)]
        cov = [[0.0] * p for _ in range(p)]
        for i in range(p):
            for j in range(p):
                cov[i][j] = float(P[:, m] @ (Y[:, i] * Y[:, j])) / count - mean[i] * mean[j]
            cov[i][i] += 0.000001
        weights.append(count / N)
        means.append(mean)
        covariances.append(cov)
    return weights, means, covariances


def log_likelihood(Y, weights, means, covariances):
    total = 0.0
    for row in log_terms(Y, weights, means, covariances):
        total += log_sum_exp(row)
    return total


def run_em(Y, weights, means, covariances, num_iterations):
    recorded = []
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        recorded.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, recorded


def mdl(Y, weights, means, covariances):
    N = len(Y)
    p = len(Y[0])
    M = len(weights)
    L = M * (1 + p + (p + 1) * p / 2) - 1
    return -log_likelihood(Y, weights, means, covariances) + 0.5 * L * math.log(N * p)


def merge_closest(Y, weights, means, covariances):
    pi = [float(w) for w in weights]
    mu = np.array(means)
    R = np.array(covariances)
    smallest = None
    for a in range(len(pi)):
        for b in range(a + 1, len(pi)):
            pi_ab = pi[a] + pi[b]
            mu_ab = (pi[a] * mu[a] + pi[b] * mu[b]) / pi_ab
            R_ab = 0
            for k in [a, b]:
                R_ab = R_ab + pi[k] / pi_ab * (R[k] + np.outer(mu[k] - mu_ab, mu[k] - mu_ab))
            d = 0
            for k in [a, b]:
                d += len(Y) * pi[k] / 2 * math.log(np.linalg.det(R_ab) / np.linalg.det(R[k]))
            if smallest is None or d < smallest:
                smallest = d
                chosen = [a, b]
                new_pi, new_mu, new_R = [pi_ab], [mu_ab.tolist()], [R_ab.tolist()]
    for k in range(len(pi)):
        if k not in chosen:
            new_pi.append(pi[k])
            new_mu.append(mu[k].tolist())
            new_R.append(R[k].tolist())
    return new_pi, new_mu, new_R


def estimate_order(Y, max_order, initial_means, num_iterations):
    # one row per order: [M, MDL, weights, means, covariances, MDL of each iteration]
    weights = [1 / max_order] * max_order
    means = [list(v) for v in initial_means]
    covariances = [np.eye(len(Y[0])).tolist() for _ in range(max_order)]
    rows = []
    M = max_order
    while M >= 1:
        weights, means, covariances, recorded = run_em(Y, weights, means, covariances, num_iterations)
        value = mdl(Y, weights, means, covariances)
        penalty = value + recorded[-1]
        rows.insert(0, [M, value, weights, means, covariances, [penalty - ll for ll in recorded]])
        if M > 1:
            weights, means, covariances = merge_closest(Y, weights, means, covariances)
        M -= 1
    return rows
