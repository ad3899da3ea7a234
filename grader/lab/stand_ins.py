"""Tame substitutes for a student's faulty functions. They are deliberately not EM.

A fault can make the student's own functions useless as building blocks: NaN, a wrong shape, a constant.
With these in their place, the functions built on them can still show whether their logic is right.
This file's text is run inside the sandbox.
"""

from typing import Any

import numpy as np


def e_step(Y: Any, weights: Any, means: Any, covariances: Any) -> Any:
    distances = np.abs(Y[:, None] - means).sum(axis=2)
    closeness = (1 + weights) / (1 + distances + covariances[:, 0, 0]) ** 3
    return closeness / closeness.sum(axis=1, keepdims=True)


def m_step(Y: Any, P: Any) -> Any:
    pull = P**3
    weights = (P.mean(axis=0) + 1 / P.shape[1]) / 2
    means = np.array([np.average(Y, axis=0, weights=column) for column in pull.T])
    return weights, means, (1 + weights + pull.max(axis=0))[:, None, None] * np.eye(Y.shape[1])


def log_likelihood(Y: Any, weights: Any, means: Any, covariances: Any) -> Any:
    return -float(np.abs(Y[:, None] - means).sum(axis=2).min(axis=1).sum() + weights @ covariances[:, 0, 0])


def run_em(Y: Any, weights: Any, means: Any, covariances: Any, num_iterations: Any) -> Any:
    history = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(int(num_iterations)):
        means = 0.8 * means + 0.2 * Y[: len(means)]
        history.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, history


def mdl(Y: Any, weights: Any, means: Any, covariances: Any) -> Any:
    return 7.3 * len(weights) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y: Any, weights: Any, means: Any, covariances: Any) -> Any:
    return weights[1:] + weights[0] / len(weights[1:]), means[1:] + 0.1 * means[0], covariances[1:]
