from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from ..settings import SETTINGS
from ._gaussian import component_scores


def e_step(Y: NDArray, weights: NDArray, means: NDArray, covariances: NDArray) -> NDArray:
    joint = component_scores(Y, means, covariances) + np.log(weights)
    return np.exp(joint - logsumexp(joint, axis=1, keepdims=True))


def m_step(Y: NDArray, P: NDArray, *, ridge: float = SETTINGS.ridge) -> tuple[NDArray, NDArray, NDArray]:
    mass = P.sum(axis=0)
    means = np.stack([np.average(Y, axis=0, weights=col) for col in P.T])
    covs = np.stack([np.atleast_2d(np.cov(Y.T, aweights=col, bias=True)) for col in P.T])
    return mass / len(Y), means, covs + ridge * np.identity(Y.shape[1])


def log_likelihood(Y: NDArray, weights: NDArray, means: NDArray, covariances: NDArray) -> float:
    per_sample = logsumexp(component_scores(Y, means, covariances) + np.log(weights), axis=1)
    return float(np.sum(per_sample))


def run_em(Y, weights, means, covariances, num_iterations, callback=None):
    """`callback`, when given, sees the parameters after every update."""
    theta = (weights, means, covariances)
    values = [log_likelihood(Y, *theta)]
    for _ in range(num_iterations):
        theta = m_step(Y, e_step(Y, *theta))
        values.append(log_likelihood(Y, *theta))
        if callback is not None:
            callback(theta)
    return (*theta, values)
