"""Tame substitutes for a student's faulty functions. They are deliberately not EM.

A fault can make the student's own functions useless as building blocks: a crash, NaN, a constant.
With these in their place, the functions built on them can still show whether their logic is right.
The steps are a kind of fuzzy c-means, so their "log likelihood" never falls, which a caller may assert.
This file's text is also run inside the sandbox.
"""

from typing import Any

import numpy as np


def _spreads(Y: Any, means: Any) -> Any:
    return 0.1 + ((Y[:, None] - means) ** 2).sum(axis=2)


def _closeness(Y: Any, weights: Any, means: Any, covariances: Any) -> Any:
    scales = covariances[:, 0, 0]
    return weights / (_spreads(Y, means) / scales + scales)


def e_step(Y: Any, weights: Any, means: Any, covariances: Any) -> Any:
    closeness = _closeness(Y, weights, means, covariances)
    return closeness / closeness.sum(axis=1, keepdims=True)


def m_step(Y: Any, P: Any) -> Any:
    pull = P**2
    totals = pull.sum(axis=0)
    centers = pull.T @ Y / totals[:, None]
    scales = np.sqrt((pull * _spreads(Y, centers)).sum(axis=0) / totals)
    sizes = np.sqrt(totals * scales)
    return sizes / sizes.sum(), centers, scales[:, None, None] * np.eye(Y.shape[1])


def log_likelihood(Y: Any, weights: Any, means: Any, covariances: Any) -> Any:
    return -float((1 / _closeness(Y, weights, means, covariances).sum(axis=1)).sum())


def run_em(Y: Any, weights: Any, means: Any, covariances: Any, num_iterations: Any) -> Any:
    states = [(weights, means, covariances)]
    while len(states) <= num_iterations:
        states.append(m_step(Y, e_step(Y, *states[-1])))
    return (*states[-1], [log_likelihood(Y, *state) for state in states])


def run_em_without_start(Y: Any, weights: Any, means: Any, covariances: Any, num_iterations: Any) -> Any:
    *mixture, history = run_em(Y, weights, means, covariances, num_iterations)
    return (*mixture, history[1:])


def mdl(Y: Any, weights: Any, means: Any, covariances: Any) -> Any:
    return 7.3 * len(weights) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y: Any, weights: Any, means: Any, covariances: Any) -> Any:
    return weights[1:] + weights[0] / len(weights[1:]), means[1:] + 0.1 * means[0], covariances[1:]
