"""Gaussian mixture fitting and order estimation."""
from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular
from scipy.special import logsumexp

Array = NDArray[np.float64]
COVARIANCE_RIDGE = 1e-6


@dataclass(frozen=True)
class OrderFit:
    order: int
    mdl: float
    log_likelihood: float
    weights: Array
    means: Array
    covariances: Array


@dataclass(frozen=True)
class TracePoint:
    iteration: int
    order: int
    mdl: float
    after_merge: bool = False


@dataclass
class OrderSearch:
    fits: dict[int, OrderFit] = field(default_factory=dict)
    trace: list[TracePoint] = field(default_factory=list)

    @property
    def best_order(self) -> int:
        return min(self.fits.values(), key=lambda fit: fit.mdl).order


def _weighted_log_densities(Y: Array, weights: Array, means: Array, covariances: Array) -> Array:
    n_samples, dim = Y.shape
    out = np.empty((n_samples, len(weights)))
    for m, (mean, cov) in enumerate(zip(means, covariances)):
        chol = np.linalg.cholesky(cov)
        white = solve_triangular(chol, (Y - mean).T, lower=True)
        half_logdet = np.log(np.diag(chol)).sum()
        out[:, m] = -0.5 * (white**2).sum(axis=0) - half_logdet - 0.5 * dim * math.log(2 * math.pi)
    return out + np.log(weights)


def e_step(Y: Array, weights: Array, means: Array, covariances: Array) -> Array:
    """Eq. (6). Output is (N, M), nonnegative, with unit row sums."""
    scores = _weighted_log_densities(Y, weights, means, covariances)
    return np.exp(scores - logsumexp(scores, axis=1, keepdims=True))


def m_step(Y: Array, P: Array) -> tuple[Array, Array, Array]:
    """Eqs. (7)-(8), in centred form. Covariances come out positive definite."""
    mass = P.sum(axis=0)
    means = P.T @ Y / mass[:, None]
    centred = Y[None] - means[:, None]
    scatter = np.einsum("nm,mni,mnj->mij", P, centred, centred)
    covariances = scatter / mass[:, None, None] + COVARIANCE_RIDGE * np.eye(Y.shape[1])
    return mass / len(Y), means, covariances


def log_likelihood(Y: Array, weights: Array, means: Array, covariances: Array) -> float:
    """Eq. (3), in nats."""
    return float(logsumexp(_weighted_log_densities(Y, weights, means, covariances), axis=1).sum())


def run_em(
    Y: Array, weights: Array, means: Array, covariances: Array, num_iterations: int
) -> tuple[Array, Array, Array, list[float]]:
    """Run a fixed number of updates; the history has num_iterations + 1 entries."""
    history = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        posteriors = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, posteriors)
        history.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, history


def _description_cost(order: int, n_samples: int, dim: int) -> float:
    per_component = 1 + dim + dim * (dim + 1) // 2
    return 0.5 * (order * per_component - 1) * math.log(n_samples * dim)


def mdl(Y: Array, weights: Array, means: Array, covariances: Array) -> float:
    """Eqs. (12)-(13)."""
    return _description_cost(len(weights), *Y.shape) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y: Array, weights: Array, means: Array, covariances: Array) -> tuple[Array, Array, Array]:
    """Eqs. (14)-(16). The merged component is placed first."""
    logdets = np.linalg.slogdet(covariances)[1]
    candidates = []
    for a, b in zip(*np.triu_indices(len(weights), k=1)):
        total = weights[a] + weights[b]
        fa, fb = weights[a] / total, weights[b] / total
        gap = means[a] - means[b]
        mean = fa * means[a] + fb * means[b]
        cov = fa * covariances[a] + fb * covariances[b] + fa * fb * np.outer(gap, gap)
        loss = total * np.linalg.slogdet(cov)[1] - weights[a] * logdets[a] - weights[b] * logdets[b]
        candidates.append((0.5 * len(Y) * loss, [a, b], (total, mean, cov)))
    _, pair, merged = min(candidates, key=lambda c: c[0])
    return tuple(
        np.concatenate([[new], np.delete(old, pair, axis=0)])
        for new, old in zip(merged, (weights, means, covariances))
    )


def estimate_order(Y: Array, max_order: int, initial_means: Array, num_iterations: int) -> OrderSearch:
    """Fit every order from max_order to 1, warm-starting each from a merge."""
    n_samples, dim = Y.shape
    weights = np.full(max_order, 1.0 / max_order)
    means = np.array(initial_means, dtype=np.float64)
    covariances = np.repeat(np.eye(dim)[None], max_order, axis=0)
    search = OrderSearch()
    step = 0
    for order in range(max_order, 0, -1):
        weights, means, covariances, history = run_em(Y, weights, means, covariances, num_iterations)
        penalty = _description_cost(order, n_samples, dim)
        for value in history[1:]:
            step += 1
            search.trace.append(TracePoint(step, order, penalty - value))
        search.fits[order] = OrderFit(order, penalty - history[-1], history[-1], weights, means, covariances)
        if order > 1:
            weights, means, covariances = merge_closest(Y, weights, means, covariances)
            search.trace.append(TracePoint(step, order - 1, mdl(Y, weights, means, covariances), True))
    return search
