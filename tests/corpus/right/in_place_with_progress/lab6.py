# Lab 6. run_em and merge_closest reuse the arrays they are given, so copy first if you need them.
import numpy as np


def fill_log_joint(out, Y, weights, means, covariances):
    for k in range(len(weights)):
        diff = Y - means[k]
        out[:, k] = np.sum((diff @ np.linalg.inv(covariances[k])) * diff, axis=1)
        out[:, k] += np.log(np.linalg.det(covariances[k])) + Y.shape[1] * np.log(2 * np.pi)
    out *= -0.5
    out += np.log(weights)
    return out


def e_step(Y, weights, means, covariances, out=None):
    if out is None:
        out = np.empty((Y.shape[0], len(weights)))
    fill_log_joint(out, Y, weights, means, covariances)
    out -= out.max(axis=1, keepdims=True)
    np.exp(out, out=out)
    out /= out.sum(axis=1, keepdims=True)
    return out


def m_step(Y, P, reg=1e-6):
    N, p = Y.shape
    Nk = P.sum(axis=0)
    P /= Nk  # each column is now a set of averaging weights
    means = P.T @ Y
    covs = np.empty((len(Nk), p, p))
    for k in range(len(Nk)):
        diff = Y - means[k]
        covs[k] = (P[:, k] * diff.T) @ diff
        covs[k].flat[::p + 1] += reg
    return Nk / N, means, covs


def log_likelihood(Y, weights, means, covariances, per_sample=False):
    a = fill_log_joint(np.empty((Y.shape[0], len(weights))), Y, weights, means, covariances)
    each = a.max(axis=1)
    a -= each[:, None]
    each += np.log(np.exp(a).sum(axis=1))
    return each if per_sample else float(each.sum())


def run_em(Y, weights, means, covariances, num_iterations=20, verbose=True, callback=None):
    buffer = np.empty((Y.shape[0], len(weights)))
    lls = []
    for it in range(num_iterations):
        e_step(Y, weights, means, covariances, out=buffer)
        weights[:], means[:], covariances[:] = m_step(Y, buffer)
        lls.append(log_likelihood(Y, weights, means, covariances))
        if verbose:
            print(f"  iter {it + 1:3d}/{num_iterations}  cost {-lls[-1]:.4f}", flush=True)
        if callback is not None:
            callback(weights, means, covariances)
    return weights, means, covariances, lls


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    n_params = len(weights) * (1 + p + p * (p + 1) / 2) - 1
    return -log_likelihood(Y, weights, means, covariances) + n_params * np.log(N * p) / 2


def merge_closest(Y, weights, means, covariances, *, verbose=True):
    M = len(weights)
    smallest = np.inf
    for i in range(M - 1):
        for j in range(i + 1, M):
            w = weights[i] + weights[j]
            mu = (weights[i] * means[i] + weights[j] * means[j]) / w
            R = weights[i] * (covariances[i] + np.outer(means[i] - mu, means[i] - mu))
            R += weights[j] * (covariances[j] + np.outer(means[j] - mu, means[j] - mu))
            R /= w
            ratios = np.linalg.det(R) / np.linalg.det(covariances[[i, j]])
            d = len(Y) / 2 * np.dot(weights[[i, j]], np.log(ratios))
            if d < smallest:
                smallest, choice = d, (i, j, w, mu, R)
    i, j, w, mu, R = choice
    if verbose:
        print(f"merging {i} and {j} (d = {smallest:.3f})")
    for array, value in ((weights, w), (means, mu), (covariances, R)):
        array[i] = value
        array[j] = array[M - 1]  # plug the hole with the last component
    return weights[:-1], means[:-1], covariances[:-1]


def estimate_order(Y, max_order, initial_means, num_iterations=20, verbose=True):
    w = np.ones(max_order) / max_order
    mu = np.array(initial_means, dtype=float)
    R = np.array([np.eye(Y.shape[1])] * max_order)
    records = []
    for M in range(max_order, 0, -1):
        if verbose:
            print(f"===== M = {M} =====")
        steps = []
        run_em(Y, w, mu, R, num_iterations, verbose, lambda *theta: steps.append(mdl(Y, *theta)))
        record = {"M": M, "mdl": steps[-1], "weights": w.copy(), "means": mu.copy(),
                  "covariances": R.copy(), "mdl_per_iteration": steps, "mdl_after_merge": None}
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R, verbose=verbose)
            record["mdl_after_merge"] = mdl(Y, w, mu, R)
        records.append(record)
    return records
