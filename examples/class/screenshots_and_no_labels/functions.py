import numpy as np
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal as mvn


def scores(Y, weights, means, covariances):
    S = np.empty((Y.shape[0], len(weights)))
    for k, wk in enumerate(weights):
        S[:, k] = np.log(wk) + mvn.logpdf(Y, mean=means[k], cov=covariances[k])
    return S


def e_step(Y, weights, means, covariances):
    # softmax subtracts the row max, so this is log-sum-exp
    return softmax(scores(Y, weights, means, covariances), axis=1)


def m_step(Y, P):
    w, mu, R = [], [], []
    for col in P.T:
        w.append(np.mean(col))
        mu.append(np.average(Y, axis=0, weights=col))
        d = Y - mu[-1]
        R.append(np.dot(col * d.T, d) / np.sum(col) + np.eye(Y.shape[1]) * 1e-6)
    return np.array(w), np.array(mu), np.array(R)


def log_likelihood(Y, weights, means, covariances):
    per_point = logsumexp(scores(Y, weights, means, covariances), axis=1)
    return float(np.sum(per_point))


def run_em(Y, weights, means, covariances, num_iterations):
    LL = []
    LL.append(log_likelihood(Y, weights, means, covariances))
    for _ in range(num_iterations):
        resp = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, resp)
        LL.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, LL


def mdl(Y, weights, means, covariances):
    N = Y.shape[0]
    M, p = means.shape
    nparams = M + M * p + M * (p * p + p) / 2 - 1
    cost = -log_likelihood(Y, weights, means, covariances)
    return float(cost + 0.5 * nparams * np.log(N * p))


def combine(c1, c2):
    w = c1[0] + c2[0]
    mu = (c1[0] * c1[1] + c2[0] * c2[1]) / w
    R = 0
    for wk, mk, Rk in (c1, c2):
        R = R + wk / w * (Rk + np.outer(mk - mu, mk - mu))
    return w, mu, R


def merge_closest(Y, weights, means, covariances):
    comps = list(zip(weights, means, covariances))
    D = np.full((len(comps), len(comps)), np.inf)
    for m in range(len(comps)):
        for k in range(m):
            big = np.linalg.det(combine(comps[k], comps[m])[2])
            D[k, m] = sum(Y.shape[0] * weights[q] * 0.5 * np.log(big / np.linalg.det(covariances[q])) for q in (k, m))
    k, m = np.unravel_index(D.argmin(), D.shape)
    comps[k] = combine(comps[k], comps[m])
    del comps[m]
    w, mu, R = zip(*comps)
    return np.array(w), np.array(mu), np.array(R)


def estimate_order(Y, max_order, initial_means, num_iterations):
    th = np.ones(max_order) / max_order, initial_means, np.array([np.eye(Y.shape[1]) for _ in initial_means])
    mdl_list, param_list, per_iter = [], [], []
    while True:
        out = run_em(Y, th[0], th[1], th[2], num_iterations)
        th = out[:3]
        mdl_list.insert(0, mdl(Y, *th))
        param_list.insert(0, th)
        per_iter.append(mdl_list[0] + out[3][-1] - np.array(out[3]))
        if len(th[0]) == 1:
            return mdl_list, param_list, np.array(per_iter)
        th = merge_closest(Y, *th)
