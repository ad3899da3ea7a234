import numpy as np
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal as mvn


def scores(Y, weights, means, covariances):
    out = np.zeros((len(Y), len(weights)))
    for k in range(len(weights)):
        out[:, k] = np.log(weights[k]) + mvn.logpdf(Y, means[k], covariances[k])
    return out


def e_step(Y, weights, means, covariances):
    # eq 6, scipy's softmax subtracts the row max
    return softmax(scores(Y, weights, means, covariances), axis=1)


def m_step(Y, P):
    # eq 7 + 8
    Nbar = np.sum(P, 0)
    bbar = np.dot(P.T, Y)
    covs = []
    for k in range(len(Nbar)):
        Sbar = np.dot(Y.T, Y * P[:, [k]])
        covs.append(Sbar / Nbar[k] - np.outer(bbar[k], bbar[k]) / Nbar[k] ** 2 + 1e-6 * np.eye(Y.shape[1]))
    return Nbar / len(Y), bbar / Nbar.reshape(-1, 1), np.array(covs)


def log_likelihood(Y, weights, means, covariances):
    # eq 3
    return float(np.sum(logsumexp(scores(Y, weights, means, covariances), 1)))


def run_em(Y, weights, means, covariances, num_iterations):
    hist = []
    for _ in range(num_iterations):
        post = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, post)
        hist.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, hist


def mdl(Y, weights, means, covariances):
    # eq 12, 13
    dim = Y.shape[1]
    nparams = len(weights) * (1 + dim + dim * (dim + 1) / 2) - 1
    return float(-log_likelihood(Y, weights, means, covariances) + 0.5 * nparams * np.log(Y.size))


def merge_closest(Y, weights, means, covariances):
    K = len(weights)
    dist = np.full((K, K), np.inf)
    merged = {}
    for i in range(K):
        for j in range(i):
            w = weights[i] + weights[j]
            m = (weights[i] * means[i] + weights[j] * means[j]) / w
            C = np.zeros_like(covariances[0], dtype=float)
            for k in (i, j):
                C += weights[k] / w * (covariances[k] + np.outer(means[k] - m, means[k] - m))
            dist[i, j] = sum(len(Y) * weights[k] / 2 * np.log(np.linalg.det(C) / np.linalg.det(covariances[k]))
                             for k in (i, j))
            merged[i, j] = w, m, C
    i, j = np.unravel_index(dist.argmin(), dist.shape)
    ws, ms, Cs = list(weights), list(means), list(covariances)
    ws[j], ms[j], Cs[j] = merged[i, j]
    del ws[i], ms[i], Cs[i]
    return np.array(ws), np.array(ms), np.array(Cs)


def estimate_order(Y, max_order, initial_means, num_iterations):
    w = np.repeat(1 / max_order, max_order)
    m = initial_means
    C = np.repeat(np.eye(Y.shape[1])[None], max_order, 0)
    mdls, params, curve = {}, {}, []
    for K in range(max_order, 0, -1):
        w, m, C, hist = run_em(Y, w, m, C, num_iterations)
        mdls[K] = mdl(Y, w, m, C)
        params[K] = (w, m, C)
        curve += [mdls[K] + hist[-1] - h for h in hist]
        if K > 1:
            w, m, C = merge_closest(Y, w, m, C)
            curve.append(mdl(Y, w, m, C))
    return mdls, params, curve
