#!/usr/bin/env python3
"""usage: cli.py {fit,search} [--iters K]"""
import argparse

import numpy as np

parser = argparse.ArgumentParser()
parser.add_argument("command", choices=["fit", "search"])
parser.add_argument("--iters", type=int, default=20)
args = parser.parse_args()

JITTER = 1e-6


def _posterior_and_ll(Y, weights, means, covariances):
    """One pass gives both (6) and (3)."""
    whiteners = np.linalg.inv(np.linalg.cholesky(covariances))
    z = np.einsum("mij,nmj->nmi", whiteners, Y[:, None] - means)
    log_scale = np.log(np.einsum("mii->mi", whiteners)).sum(-1) - Y.shape[1] * np.log(2 * np.pi) / 2
    a = np.log(weights) + log_scale - (z ** 2).sum(-1) / 2
    top = a.max(-1, keepdims=True)
    norm = top + np.log(np.exp(a - top).sum(-1, keepdims=True))
    return np.exp(a - norm), float(norm.sum())


def e_step(Y, weights, means, covariances):
    return _posterior_and_ll(Y, weights, means, covariances)[0]


def log_likelihood(Y, weights, means, covariances):
    return _posterior_and_ll(Y, weights, means, covariances)[1]


def m_step(Y, P):
    n = P.sum(0)
    mu = np.einsum("nm,ni->mi", P, Y) / n[:, None]
    dev = Y[:, None] - mu
    R = np.einsum("nm,nmi,nmj->mij", P / n, dev, dev)
    return n / n.sum(), mu, R + JITTER * np.eye(Y.shape[1])


def run_em(Y, weights, means, covariances, num_iterations):
    P, ll = _posterior_and_ll(Y, weights, means, covariances)
    lls = [ll]
    for _ in range(num_iterations):
        weights, means, covariances = m_step(Y, P)
        P, ll = _posterior_and_ll(Y, weights, means, covariances)
        lls.append(ll)
    return weights, means, covariances, lls


def mdl(Y, weights, means, covariances):
    M, p = means.shape
    return (M * (p * p + 3 * p + 2) / 2 - 1) * np.log(Y.size) / 2 - log_likelihood(Y, weights, means, covariances)


def _merges(N, w, mu, R):
    for j in range(len(w)):
        for i in range(j):
            s = w[i] + w[j]
            gap = mu[j] - mu[i]
            c = mu[i] + w[j] / s * gap
            C = (w[i] * R[i] + w[j] * R[j]) / s + w[i] * w[j] / s ** 2 * np.outer(gap, gap)
            lc, li, lj = np.linalg.slogdet([C, R[i], R[j]])[1]
            yield N / 2 * (s * lc - w[i] * li - w[j] * lj), (i, j), (s, c, C)


def merge_closest(Y, weights, means, covariances):
    _, pair, merged = min(_merges(len(Y), weights, means, covariances), key=lambda t: t[0])
    return [np.insert(np.delete(old, pair, 0), pair[0], new, 0)
            for old, new in zip((weights, means, covariances), merged)]


def _events(Y, theta, iters):
    while True:
        M = len(theta[0])
        for k in range(iters):
            theta = m_step(Y, e_step(Y, *theta))
            yield {"event": "iteration", "M": M, "k": k + 1, "mdl": mdl(Y, *theta)}
        yield {"event": "fitted", "M": M, "mdl": mdl(Y, *theta), "theta": theta}
        if M == 1:
            return
        theta = merge_closest(Y, *theta)
        yield {"event": "merged", "M": M - 1, "mdl": mdl(Y, *theta)}


def estimate_order(Y, max_order, initial_means, num_iterations):
    """One chronological log. The 'fitted' entries carry each order's MDL and parameters."""
    start = np.ones(max_order) / max_order, initial_means, np.eye(Y.shape[1]) * np.ones((max_order, 1, 1))
    return list(_events(Y, start, num_iterations))


rng = np.random.default_rng(0)
centers = np.array([[2, 2], [-2, -2], [5.5, 2]])
shapes = np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]])
x = rng.choice(3, size=500, p=[.4, .4, .2])
y = np.array([centers[k] + np.linalg.cholesky(shapes[k]) @ rng.standard_normal(2) for k in x])
if args.command == "fit":
    print(-run_em(y, np.ones(3) / 3, y[:3], np.array([np.eye(2)] * 3), args.iters)[3][-1])
    raise SystemExit
for entry in estimate_order(y, 9, y[:9], args.iters):
    if entry["event"] == "fitted":
        print(entry["M"], round(entry["mdl"], 2))
