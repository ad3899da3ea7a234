from collections import namedtuple

import numpy as np

from ._numerics import log_normal, row_lse

Mixture = namedtuple("Mixture", "weights means covariances")
EMResult = namedtuple("EMResult", "weights means covariances log_likelihoods")


def _class_logpdfs(Y, means, covariances):
    return np.stack([log_normal(Y, mean, cov) for mean, cov in zip(means, covariances)], axis=1)


def e_step(Y, weights, means, covariances):
    joint = _class_logpdfs(Y, means, covariances) + np.log(weights)
    return np.exp(joint - row_lse(joint))


def m_step(Y, P):
    n = P.sum(axis=0)
    b = np.einsum("nm,ni->mi", P, Y)
    S = np.einsum("nm,ni,nj->mij", P, Y, Y)
    n3 = n[:, None, None]
    R = S / n3 - np.einsum("mi,mj->mij", b, b) / n3**2
    return Mixture(n / len(Y), b / n[:, None], R + 1e-6 * np.eye(Y.shape[1]))


def log_likelihood(Y, weights, means, covariances):
    return float(row_lse(np.log(weights) + _class_logpdfs(Y, means, covariances)).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    model = Mixture(weights, means, covariances)
    record = [log_likelihood(Y, *model)]
    for _ in range(num_iterations):
        model = m_step(Y, e_step(Y, *model))
        record.append(log_likelihood(Y, *model))
    return EMResult(*model, record)
