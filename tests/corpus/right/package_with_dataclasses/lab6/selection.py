from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from lab6.core.fitting import log_likelihood, run_em


@dataclass
class Mixture:
    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray


@dataclass
class OrderFit:
    order: int
    mdl: float
    log_likelihood: float
    mixture: Mixture
    mdl_per_iteration: list[float]


@dataclass
class MergeRecord:
    from_order: int
    mdl_before: float
    mdl_after: float


@dataclass
class OrderSearch:
    fits: list[OrderFit] = field(default_factory=list)
    merges: list[MergeRecord] = field(default_factory=list)

    @property
    def best(self) -> OrderFit:
        return min(self.fits, key=lambda fit: fit.mdl)


def _parameter_count(order: int, dim: int) -> int:
    weight_terms = order - 1
    mean_terms = order * dim
    cov_terms = order * dim * (dim + 1) // 2
    return weight_terms + mean_terms + cov_terms


def mdl(Y, weights, means, covariances) -> float:
    count = _parameter_count(*means.shape)
    return float(count * np.log(Y.size) / 2 - log_likelihood(Y, weights, means, covariances))


def _pool(weights, means, covariances):
    share = weights / weights.sum()
    centre = share @ means
    offset = means - centre
    within = np.tensordot(share, covariances, axes=1)
    between = (offset.T * share) @ offset
    return weights.sum(), centre, within + between


def merge_closest(Y, weights, means, covariances):
    def distance(pair):
        pooled = _pool(weights[pair], means[pair], covariances[pair])[2]
        growth = np.linalg.slogdet(pooled)[1] - np.linalg.slogdet(covariances[pair])[1]
        return 0.5 * len(Y) * weights[pair] @ growth

    pair = min(np.transpose(np.triu_indices(len(weights), k=1)), key=distance)
    merged = _pool(weights[pair], means[pair], covariances[pair])
    return tuple(np.concatenate([[new], np.delete(old, pair, axis=0)])
                 for new, old in zip(merged, (weights, means, covariances)))


def estimate_order(Y, max_order, initial_means, num_iterations) -> OrderSearch:
    theta = (np.ones(max_order) / max_order, np.array(initial_means),
             np.stack([np.identity(Y.shape[1])] * max_order))
    search = OrderSearch()
    for order in reversed(range(1, max_order + 1)):
        curve: list[float] = []
        *theta, values = run_em(Y, *theta, num_iterations, callback=lambda t: curve.append(mdl(Y, *t)))
        search.fits.append(OrderFit(order, curve[-1], values[-1], Mixture(*theta), curve))
        if order > 1:
            theta = merge_closest(Y, *theta)
            search.merges.append(MergeRecord(order, curve[-1], mdl(Y, *theta)))
    return search
