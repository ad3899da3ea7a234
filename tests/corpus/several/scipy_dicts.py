import itertools

import numpy as np
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal as mvn

REG = 1e-6


def log_densities(X, means, covs):
    return np.column_stack([mvn.logpdf(X, m, c) for m, c in zip(means, covs)])


def e_step(X, priors, means, covs):
    return softmax(log_densities(X, means, covs) + np.log(priors), axis=1)


def m_step(X, resp):
    priors = resp.mean(axis=0)
    means = np.array([np.average(X, axis=0, weights=r) for r in resp.T])
    covs = np.array([np.atleast_2d(np.cov(X.T, aweights=r, ddof=0)) for r in resp.T])
    covs += REG * np.eye(X.shape[1])
    return priors, means, covs


def log_likelihood(X, priors, means, covs):
    per_point = logsumexp(log_densities(X, means, covs), b=priors, axis=1)
    return float(np.sum(per_point))


def run_em(X, priors, means, covs, n_iter):
    history = []
    for i in range(n_iter):
        resp = e_step(X, priors=priors, means=means, covs=covs)
        priors, means, covs = m_step(X, resp)
        history.append(log_likelihood(X, priors, means, covs))
    return priors, means, covs, history


def n_params(K, d):
    return K * d + K * d * (d + 1) / 2 + K - 1


def mdl(X, priors, means, covs):
    n, d = X.shape
    return 0.5 * n_params(len(priors), d) * np.log(n * d) - log_likelihood(X, priors, means, covs)


def combine(two):
    ws = np.array([c["w"] for c in two])
    mean = np.average([c["mean"] for c in two], axis=0, weights=ws)
    moments = [c["cov"] + np.outer(c["mean"] - mean, c["mean"] - mean) for c in two]
    return {"w": ws.sum(), "mean": mean, "cov": np.average(moments, axis=0, weights=ws)}


def distance(two):
    det = np.linalg.det(combine(two)["cov"])
    return sum(c["w"] * np.log(det / np.linalg.det(c["cov"])) for c in two)


def merge_closest(X, priors, means, covs):
    comps = [{"w": w, "mean": m, "cov": c} for w, m, c in zip(priors, means, covs)]
    two = min(itertools.combinations(comps, 2), key=distance)
    comps = [c for c in comps if c is not two[0] and c is not two[1]] + [combine(two)]
    return tuple(np.array([c[k] for c in comps]) for k in ("w", "mean", "cov"))


def estimate_order(X, max_order, initial_means, n_iter):
    n, d = X.shape
    priors, means, covs = np.ones(max_order) / max_order, initial_means, np.array([np.eye(d)] * max_order)
    out = {"mdl": {}, "params": {}, "mdl_per_iteration": []}
    for K in range(max_order, 0, -1):
        priors, means, covs, history = run_em(X, priors, means, covs, n_iter)
        out["mdl_per_iteration"] += [0.5 * n_params(K, d) * np.log(n * d) - h for h in history]
        out["mdl"][K] = mdl(X, priors, means, covs)
        out["params"][K] = (priors, means, covs)
        if K > 1:
            priors, means, covs = merge_closest(X, priors, means, covs)
    return out
