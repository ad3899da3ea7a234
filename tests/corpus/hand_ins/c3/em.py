import numpy as np
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal as mvn


def scores(Y, weights, means, covariances):
    return np.log(weights) + np.column_stack([np.atleast_1d(mvn.logpdf(Y, a, b)) for a, b in zip(means, covariances)])


def e_step(Y, weights, means, covariances):
    # softmax subtracts the row max itself
    return softmax(scores(Y, weights, means, covariances), axis=1)


def m_step(Y, P):
    M, p = P.shape[1], Y.shape[1]
    means = np.zeros((M, p))
    covs = np.zeros((M, p, p))
    for k in range(M):
        means[k] = np.average(Y, axis=0, weights=P[:, k])
        Z = Y - means[k]
        covs[k] = Z.T @ (Z * P[:, [k]]) / P[:, k].sum() + 1e-6 * np.identity(p)
    return P.mean(axis=0), means, covs


def log_likelihood(Y, weights, means, covariances):
    return float(np.sum(logsumexp(scores(Y, weights, means, covariances), axis=1)))


def run_em(Y, weights, means, covariances, num_iterations):
    model = (weights, means, covariances)
    record = []
    for _ in range(num_iterations):
        model = m_step(Y, e_step(Y, *model))
        record.append(log_likelihood(Y, *model))
    return model + (record,)


def mdl(Y, weights, means, covariances):
    M, p = means.shape
    nparams = M * (p + 1) * (p + 2) / 2 - 1
    return float(0.5 * nparams * np.log(Y.size) - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    def pooled(i, j):
        t = weights[i] / (weights[i] + weights[j])
        gap = means[i] - means[j]
        return (weights[i] + weights[j], t * means[i] + (1 - t) * means[j],
                t * covariances[i] + (1 - t) * covariances[j] + t * (1 - t) * np.outer(gap, gap))

    def distance(ij):
        big = np.linalg.det(pooled(*ij)[2])
        return sum(len(Y) * weights[k] / 2 * np.log(big / np.linalg.det(covariances[k])) for k in ij)

    i, j = min(zip(*np.triu_indices(len(weights), 1)), key=distance)
    comps = list(zip(weights, means, covariances))
    comps[i] = pooled(i, j)
    del comps[j]
    return tuple(np.array(part) for part in zip(*comps))


def estimate_order(Y, max_order, initial_means, num_iterations):
    model = (np.repeat(1 / max_order, max_order), initial_means, np.stack([np.identity(Y.shape[1])] * max_order))
    stages = []
    while True:
        offset = mdl(Y, *model) + log_likelihood(Y, *model)
        start = mdl(Y, *model)
        *model, record = run_em(Y, *model, num_iterations)
        stages.append({"M": len(model[0]), "mdl": mdl(Y, *model), "params": model,
                       "curve": [start] + [offset - v for v in record]})
        if len(model[0]) == 1:
            return stages
        model = merge_closest(Y, *model)
