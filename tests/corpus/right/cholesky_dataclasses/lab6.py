"""Mixture estimation in which every determinant and solve uses a Cholesky factor."""
from __future__ import annotations

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

RIDGE = 1e-6


@dataclass(frozen=True)
class OrderFit:
    order: int
    mdl: float
    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray


@dataclass(frozen=True)
class TracePoint:
    iteration: int
    order: int
    mdl: float
    after_merge: bool = False


@dataclass
class SearchResult:
    fits: list[OrderFit] = field(default_factory=list)
    trace: list[TracePoint] = field(default_factory=list)

    @property
    def best(self) -> OrderFit:
        return min(self.fits, key=lambda fit: fit.mdl)


def _half_log_det(R: np.ndarray) -> float:
    return float(np.log(np.diag(np.linalg.cholesky(R))).sum())


def _log_joint(Y, weights, means, covariances) -> np.ndarray:
    columns = []
    for weight, mean, R in zip(weights, means, covariances):
        factor = np.linalg.cholesky(R)
        white = np.linalg.solve(factor, (Y - mean).T)
        constant = np.log(np.diag(factor)).sum() + 0.5 * Y.shape[1] * np.log(2 * np.pi)
        columns.append(np.log(weight) - constant - 0.5 * (white**2).sum(axis=0))
    return np.column_stack(columns)


def _logsumexp_rows(A: np.ndarray) -> np.ndarray:
    peak = A.max(axis=1, keepdims=True)
    return peak + np.log(np.exp(A - peak).sum(axis=1, keepdims=True))


def e_step(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    """Posteriors (6) as an (N, M) array with unit row sums."""
    joint = _log_joint(Y, weights, means, covariances)
    return np.exp(joint - _logsumexp_rows(joint))


def m_step(Y: np.ndarray, P: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Update (8) in centred form; shapes (M,), (M, p), (M, p, p)."""
    counts = P.sum(axis=0)
    means = P.T @ Y / counts[:, None]
    covariances = []
    for column, count, mean in zip(P.T, counts, means):
        root = np.sqrt(column / count)[:, None] * (Y - mean)
        covariances.append(root.T @ root + RIDGE * np.eye(Y.shape[1]))
    return counts / Y.shape[0], means, np.stack(covariances)


def log_likelihood(Y, weights, means, covariances) -> float:
    """Value of (3)."""
    return float(_logsumexp_rows(_log_joint(Y, weights, means, covariances)).sum())


def run_em(Y, weights, means, covariances, num_iterations: int):
    """Final parameters and num_iterations log likelihoods."""
    history: list[float] = []
    while len(history) < num_iterations:
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        history.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, history


def _code_length(order: int, N: int, p: int) -> float:
    free = (order - 1) + order * p + order * p * (p + 1) // 2
    return float(free / 2 * np.log(N * p))


def mdl(Y, weights, means, covariances) -> float:
    """Value of (12)."""
    return _code_length(len(weights), *Y.shape) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    """Order M - 1 mixture, with the merged component at index 0."""

    def pooled(i, j):
        total = weights[i] + weights[j]
        t = weights[i] / total
        gap = means[i] - means[j]
        R = t * covariances[i] + (1 - t) * covariances[j] + t * (1 - t) * np.outer(gap, gap)
        return total, means[j] + t * gap, R

    def distance(pair):
        joined = _half_log_det(pooled(*pair)[2])
        return len(Y) * sum(weights[k] * (joined - _half_log_det(covariances[k])) for k in pair)

    pair = min(combinations(range(len(weights)), 2), key=distance)
    parts = [pooled(*pair)]
    parts += [(weights[k], means[k], covariances[k]) for k in range(len(weights)) if k not in pair]
    return tuple(np.array(column) for column in zip(*parts))


def estimate_order(Y, max_order: int, initial_means, num_iterations: int) -> SearchResult:
    """Fit every order from max_order to 1."""
    N, p = Y.shape
    theta = (np.full(max_order, 1.0 / max_order), np.array(initial_means), np.stack([np.eye(p)] * max_order))
    result, clock = SearchResult(), 0
    for order in range(max_order, 0, -1):
        *theta, history = run_em(Y, *theta, num_iterations)
        for value in history:
            clock += 1
            result.trace.append(TracePoint(clock, order, _code_length(order, N, p) - value))
        result.fits.append(OrderFit(order, mdl(Y, *theta), *theta))
        if order > 1:
            theta = merge_closest(Y, *theta)
            result.trace.append(TracePoint(clock, order - 1, mdl(Y, *theta), after_merge=True))
    return result
