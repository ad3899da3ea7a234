import os

import matplotlib.pyplot as plt
import numpy as np
from scipy import special, stats

FIG_DIR = "figs"
os.makedirs(FIG_DIR, exist_ok=True)
plt.rcParams.update({"figure.dpi": 60, "axes.grid": True})


def e_step(Y, weights, means, covariances):
    logP = np.empty((Y.shape[0], len(weights)))
    for m in range(len(weights)):
        logP[:, m] = stats.multivariate_normal(means[m], covariances[m]).logpdf(Y) + np.log(weights[m])
    logP -= special.logsumexp(logP, axis=1, keepdims=True)
    return np.exp(logP)


def m_step(Y, P):
    N, p = Y.shape
    M = P.shape[1]
    weights = P.mean(axis=0)
    means = np.zeros((M, p))
    covariances = np.zeros((M, p, p))
    for m in range(M):
        q = P[:, m] / P[:, m].sum()
        means[m] = q @ Y
        centred = Y - means[m]
        covariances[m] = centred.T @ (q[:, None] * centred) + np.eye(p) * 1e-6
    return weights, means, covariances


def log_likelihood(Y, weights, means, covariances):
    logf = np.empty((len(weights), Y.shape[0]))
    for m in range(len(weights)):
        logf[m] = stats.multivariate_normal(means[m], covariances[m]).logpdf(Y)
    return float(special.logsumexp(logf, axis=0, b=np.reshape(weights, (-1, 1))).sum())


def run_em(Y, weights, means, covariances, num_iterations, plot=True):
    L = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        member = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, member)
        L.append(log_likelihood(Y, weights, means, covariances))
    if plot:
        plt.figure()
        plt.plot(np.negative(L), ".-")
        plt.xlabel("iteration")
        plt.ylabel("cost")
        plt.show()
        plt.close()
    return weights, means, covariances, L


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    cost = -log_likelihood(Y, weights, means, covariances)
    k = len(weights) * (1 + p + p * (p + 1) / 2) - 1
    return cost + k / 2 * (np.log(N) + np.log(p))


def merge_closest(Y, weights, means, covariances):
    M = len(weights)

    def fuse(a, b):
        t = weights[a] / (weights[a] + weights[b])
        mu = t * means[a] + (1 - t) * means[b]
        ea, eb = means[a] - mu, means[b] - mu
        return mu, t * (covariances[a] + np.outer(ea, ea)) + (1 - t) * (covariances[b] + np.outer(eb, eb))

    half = np.zeros((M, M))
    for a, b in np.ndindex(M, M):
        half[a, b] = len(Y) * weights[a] / 2 * np.log(np.linalg.det(fuse(a, b)[1]) / np.linalg.det(covariances[a]))
    D = half + half.T
    np.fill_diagonal(D, np.nan)
    a, b = np.unravel_index(np.nanargmin(D), D.shape)
    mu, R = fuse(a, b)
    others = [m for m in range(M) if m != a and m != b]
    return (np.array([weights[a] + weights[b], *weights[others]]), np.array([mu, *means[others]]),
            np.array([R, *covariances[others]]))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns [(M, mdl, weights, means, covariances), ...], a (step, mdl, merged?) array, and the figure."""
    w, mu = np.ones(max_order) / max_order, initial_means
    R = np.stack([np.eye(Y.shape[1]) for _ in range(max_order)])
    models, points, step = [], [], 0
    for M in range(max_order, 0, -1):
        for _ in range(num_iterations):
            w, mu, R = run_em(Y, w, mu, R, 1, plot=False)[:3]
            step += 1
            points.append([step, mdl(Y, w, mu, R), 0])
        models.append((M, points[-1][1], w, mu, R))
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R)
            points.append([step, mdl(Y, w, mu, R), 1])
    points = np.array(points)
    models.sort(key=lambda row: row[1])  # best model first

    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4))
    left.plot(points[:, 0], points[:, 1])
    left.plot(*points[points[:, 2] == 1, :2].T, "rv")
    right.plot([row[0] for row in models], [row[1] for row in models], "o")
    right.set_title(f"lowest MDL at M = {models[0][0]}")
    fig.savefig(os.path.join(FIG_DIR, "order_search.png"))
    plt.show()
    plt.close(fig)
    return models, points, fig


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    centers = np.array([[2, 2], [-2, -2], [5.5, 2]])
    shapes = np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]])
    x = rng.choice(3, size=500, p=[.4, .4, .2])
    y = np.array([centers[k] + np.linalg.cholesky(shapes[k]) @ rng.standard_normal(2) for k in x])
    run_em(y, np.ones(3) / 3, y[:3], np.array([np.eye(2)] * 3), 20)
    estimate_order(y, 9, y[:9], 20)
