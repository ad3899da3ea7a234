"""The seven specified functions."""
from typing import NamedTuple

import numpy as np

RIDGE = 1e-6


class Search(NamedTuple):
    mdl_by_order: dict
    params_by_order: dict
    timeline: list


def _evidence(Y, weights, means, covariances):
    """Per-component log joint and its row-wise log-sum-exp."""
    joint = []
    for m, cov in enumerate(covariances):
        lam, axes = np.linalg.eigh(cov)
        white = (Y - means[m]) @ axes / np.sqrt(lam)
        joint.append(np.log(weights[m]) - 0.5 * (np.log(2 * np.pi * lam).sum() + np.square(white).sum(1)))
    joint = np.array(joint)
    peak = joint.max(0)
    return joint, peak + np.log(np.exp(joint - peak).sum(0))


def e_step(Y: np.ndarray, weights, means, covariances) -> np.ndarray:
    """Membership probabilities."""
    joint, total = _evidence(Y, weights, means, covariances)
    return np.exp(joint - total).T


def m_step(Y: np.ndarray, P: np.ndarray) -> tuple:
    """Weighted moments of each component."""
    means, covs = [], []
    for column in P.T:
        centre = np.average(Y, axis=0, weights=column)
        r = Y - centre
        means.append(centre)
        covs.append((r.T * column) @ r / column.sum() + RIDGE * np.eye(len(centre)))
    return P.mean(axis=0), np.array(means), np.array(covs)


def log_likelihood(Y: np.ndarray, weights, means, covariances) -> float:
    """Log probability of the data set."""
    return float(_evidence(Y, weights, means, covariances)[1].sum())


def run_em(Y: np.ndarray, weights, means, covariances, num_iterations: int) -> tuple:
    """Alternate the two steps."""
    record = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        membership = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, membership)
        record += [log_likelihood(Y, weights, means, covariances)]
    return weights, means, covariances, record


def mdl(Y: np.ndarray, weights, means, covariances) -> float:
    """Penalised cost."""
    M, p = np.shape(means)
    free = (M - 1) + M * p + M * p * (p + 1) // 2
    return float(free * np.log(len(Y) * p) / 2 - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y: np.ndarray, weights, means, covariances) -> tuple:
    """Fuse the nearest two components."""
    parts = list(zip(weights, means, covariances))

    def fuse(u, v):
        w = u[0] + v[0]
        a, b, gap = u[0] / w, v[0] / w, u[1] - v[1]
        return w, a * u[1] + b * v[1], a * u[2] + b * v[2] + a * b * np.outer(gap, gap)

    def volume(c):
        return len(Y) * c[0] * np.linalg.slogdet(c[2])[1] / 2

    _, i, j = min((volume(fuse(u, v)) - volume(u) - volume(v), i, j)
                  for i, u in enumerate(parts) for j, v in enumerate(parts) if i < j)
    parts[i] = fuse(parts[i], parts[j])
    parts.pop(j)
    return tuple(np.array(field) for field in zip(*parts))


def estimate_order(Y: np.ndarray, max_order: int, initial_means, num_iterations: int) -> Search:
    """Fit, score, fuse, repeat."""
    p = Y.shape[1]
    model = np.full(max_order, 1 / max_order), initial_means, np.zeros((max_order, p, p)) + np.eye(p)
    found, clock = Search({}, {}, []), 0
    for order in reversed(range(1, max_order + 1)):
        if order < max_order:
            model = merge_closest(Y, *model)
            found.timeline.append((clock, "merge", mdl(Y, *model)))
        for _ in range(num_iterations):
            model = run_em(Y, *model, 1)[:3]
            clock += 1
            found.timeline.append((clock, "em", mdl(Y, *model)))
        found.mdl_by_order[order] = mdl(Y, *model)
        found.params_by_order[order] = model
    return found
