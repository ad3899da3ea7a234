"""Batched over components, with checks of its own."""

from collections import namedtuple

import numpy as np

Fit = namedtuple("Fit", "order mdl weights means covariances mdl_history")


def _scores(Y, weights, means, covariances):
    chol = np.linalg.cholesky(covariances)
    white = np.linalg.solve(chol, np.swapaxes(Y[None] - means[:, None], 1, 2))
    half_logdet = np.log(np.diagonal(chol, axis1=1, axis2=2)).sum(1)
    const = Y.shape[1] * 0.5 * np.log(2 * np.pi)
    return (np.log(weights) - half_logdet - const)[None] - 0.5 * np.square(white).sum(1).T


def _normalizer(scores):
    top = scores.max(1, keepdims=True)
    return top + np.log(np.exp(scores - top).sum(1, keepdims=True))


def e_step(Y, weights, means, covariances):
    scores = _scores(Y, weights, means, covariances)
    P = np.exp(scores - _normalizer(scores))
    assert np.allclose(P.sum(1), 1), "rows must sum to one"
    return P


def m_step(Y, P):
    mass = P.sum(0)
    centres = (P / mass).T @ Y
    gap = Y[None] - centres[:, None]
    spread = np.einsum("nm,mni,mnj->mij", P, gap, gap) / mass[:, None, None]
    return mass / mass.sum(), centres, spread + 1e-6 * np.eye(Y.shape[1])


def log_likelihood(Y, weights, means, covariances):
    return _normalizer(_scores(Y, weights, means, covariances)).sum().item()


def run_em(Y, weights, means, covariances, num_iterations):
    theta = (weights, means, covariances)
    curve = np.empty(num_iterations + 1)
    curve[0] = log_likelihood(Y, *theta)
    for step in range(1, num_iterations + 1):
        theta = m_step(Y, e_step(Y, *theta))
        curve[step] = log_likelihood(Y, *theta)
    return (*theta, curve)


def _penalty(Y, order):
    dim = Y.shape[1]
    free = (order - 1) + order * dim + order * dim * (dim + 1) // 2
    return 0.5 * free * np.log(Y.size)


def mdl(Y, weights, means, covariances):
    return _penalty(Y, weights.size) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    i, j = np.triu_indices(weights.size, 1)
    total = weights[i] + weights[j]
    a, b = weights[i] / total, weights[j] / total
    centre = a[:, None] * means[i] + b[:, None] * means[j]
    gap = means[i] - means[j]
    pooled = a[:, None, None] * covariances[i] + b[:, None, None] * covariances[j]
    pooled = pooled + (a * b)[:, None, None] * gap[:, :, None] * gap[:, None, :]
    logdet, joint = np.linalg.slogdet(covariances)[1], np.linalg.slogdet(pooled)[1]
    loss = weights[i] * (joint - logdet[i]) + weights[j] * (joint - logdet[j])
    k = loss.argmin()
    rest = np.setdiff1d(np.arange(weights.size), [i[k], j[k]])
    return (
        np.r_[total[k], weights[rest]],
        np.concatenate([centre[k][None], means[rest]]),
        np.concatenate([pooled[k][None], covariances[rest]]),
    )


def estimate_order(Y, max_order, initial_means, num_iterations):
    theta = np.full(max_order, 1 / max_order), initial_means, np.stack([np.eye(Y.shape[1])] * max_order)
    fits = []
    for order in reversed(range(1, max_order + 1)):
        *theta, curve = run_em(Y, *theta, num_iterations)
        fits.append(Fit(order, mdl(Y, *theta), *theta, _penalty(Y, order) - curve[1:]))
        if order != 1:
            theta = merge_closest(Y, *theta)
    return fits
