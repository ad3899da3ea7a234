import sys
from collections import namedtuple

import matplotlib
matplotlib.use("TkAgg")
import matplotlib.pyplot as plt
import numpy as np

plt.ion()
print("=== Lab 6 ===")
part = input("Which part do you want (1, 2 or q)? ").strip()
if part not in ("1", "2"):
    sys.exit("bye")

Theta = namedtuple("Theta", "weights means covariances")
EMRun = namedtuple("EMRun", "weights means covariances history")
Search = namedtuple("Search", "best_order orders mdl_values models iteration_mdl post_merge_mdl")


def lse(a):
    peak = np.max(a, axis=-1, keepdims=True)
    return peak + np.log(np.sum(np.exp(a - peak), axis=-1, keepdims=True))


def scores(Y, weights, means, covariances):
    dev = Y[None] - means[:, None]
    quad = np.sum(dev @ np.linalg.inv(covariances) * dev, axis=2).T
    return np.log(weights) - (np.linalg.slogdet(2 * np.pi * covariances)[1] + quad) / 2


def e_step(Y, weights, means, covariances):
    a = scores(Y, weights, means, covariances)
    return np.exp(a - lse(a))


def m_step(Y, P):
    size = P.sum(axis=0)
    share = P / size
    means = share.T @ Y
    dev = Y[None] - means[:, None]
    covs = np.einsum("nm,mni,mnj->mij", share, dev, dev)
    return Theta(size / Y.shape[0], means, covs + 1e-6 * np.eye(Y.shape[1]))


def log_likelihood(Y, weights, means, covariances):
    return lse(scores(Y, weights, means, covariances)).sum().item()


def run_em(Y, weights, means, covariances, num_iterations):
    theta = Theta(weights, means, covariances)
    history = []
    for k in range(num_iterations):
        theta = m_step(Y, e_step(Y, *theta))
        history.append(log_likelihood(Y, *theta))
        print(f"\r  M={len(weights)} iteration {k + 1}/{num_iterations}", end="", flush=True)
    print()
    return EMRun(*theta, history)


rng = np.random.default_rng(0)
centers = np.array([[2, 2], [-2, -2], [5.5, 2]])
shapes = np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]])
x = rng.choice(3, size=500, p=[.4, .4, .2])
y = np.array([centers[k] + np.linalg.cholesky(shapes[k]) @ rng.standard_normal(2) for k in x])

if part == "1":
    run = run_em(y, np.ones(3) / 3, y[:3], np.array([np.eye(2)] * 3), 20)
    plt.plot(np.negative(run.history))
    input("Press Enter to close")
    sys.exit(0)


def code_length(M, Y):
    N, p = Y.shape
    return (M * (p + 1) * (p + 2) / 2 - 1) * np.log(N * p) / 2


def mdl(Y, weights, means, covariances):
    return code_length(len(weights), Y) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    i, j = np.triu_indices(len(weights), 1)
    total = weights[i] + weights[j]
    f = weights[i] / total
    mu = f[:, None] * means[i] + (1 - f)[:, None] * means[j]
    gap = means[i] - means[j]
    f = f[:, None, None]
    R = f * covariances[i] + (1 - f) * covariances[j] + f * (1 - f) * gap[:, :, None] * gap[:, None, :]
    own = weights * np.linalg.slogdet(covariances)[1]
    d = len(Y) / 2 * (total * np.linalg.slogdet(R)[1] - own[i] - own[j])
    k = d.argmin()
    rest = np.setdiff1d(np.arange(len(weights)), [i[k], j[k]])
    return Theta(np.r_[total[[k]], weights[rest]], np.r_[mu[[k]], means[rest]], np.r_[R[[k]], covariances[rest]])


def estimate_order(Y, max_order, initial_means, num_iterations):
    theta = Theta(np.ones(max_order) / max_order, initial_means, np.array([np.eye(Y.shape[1])] * max_order))
    orders = np.arange(max_order, 0, -1)
    values, models, curves, jumps = [], [], [], []
    for M in orders:
        run = run_em(Y, *theta, num_iterations)
        theta = Theta(*run[:3])
        models.append(theta)
        values.append(mdl(Y, *theta))
        curves.append(code_length(M, Y) - np.array(run.history))
        if M > 1:
            theta = merge_closest(Y, *theta)
            jumps.append(mdl(Y, *theta))
    return Search(orders[np.argmin(values)], orders, values, models, np.concatenate(curves), jumps)


found = estimate_order(y, 9, y[:9], 20)
print("best order:", found.best_order)
plt.plot(found.orders, found.mdl_values, "o-")
input("Press Enter to close")
sys.exit(0)
