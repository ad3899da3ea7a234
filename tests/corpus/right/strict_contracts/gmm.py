import enum
from dataclasses import dataclass
from numbers import Integral
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import logsumexp

from contracts import check_data, require, takes_mixture


class Phase(enum.Enum):
    INIT = enum.auto()
    EM = enum.auto()
    MERGE = enum.auto()


class TracePoint(NamedTuple):
    step: int
    phase: Phase
    value: float


@dataclass(frozen=True, slots=True)
class Candidate:
    score: float
    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray


class Selection:
    __slots__ = ("candidates", "trace", "selected")

    def __init__(self, candidates, trace):
        self.candidates = MappingProxyType(candidates)
        self.trace = tuple(trace)
        self.selected = min(candidates, key=lambda M: candidates[M].score)


def _log_densities(Y, means, covariances):
    rows = []
    for mean, cov in zip(means, covariances, strict=True):
        factor = cho_factor(cov)
        resid = (Y - mean).T
        energy = (resid * cho_solve(factor, resid)).sum(axis=0)
        log_volume = 2 * np.log(factor[0].diagonal()).sum() + len(mean) * np.log(2 * np.pi)
        rows.append(-(energy + log_volume) / 2)
    return np.transpose(rows)


@takes_mixture
def e_step(Y, weights, means, covariances):
    """Eq. (6). Out: (N, M), entries in [0, 1], unit row sums."""
    joint = _log_densities(Y, means, covariances) + np.log(weights)
    P = np.exp(joint - logsumexp(joint, axis=1, keepdims=True))
    P /= P.sum(axis=1, keepdims=True)
    assert P.shape == (len(Y), len(weights))
    return P


def m_step(Y, P):
    """Eqs. (7)-(8). Out: a valid mixture of order P.shape[1]."""
    check_data(Y)
    require(P.ndim == 2 and len(P) == len(Y), "P needs one row per sample")
    require((P >= 0).all() and np.abs(P.sum(axis=1) - 1).max() < 1e-9, "rows of P are not distributions")
    occupancy = P.sum(axis=0)
    require((occupancy > 0).all(), "empty component")
    means = P.T @ Y / occupancy[:, None]
    resid = Y[:, None] - means
    covariances = np.einsum("nm,nmi,nmj->mij", P, resid, resid) / occupancy[:, None, None]
    covariances += 1e-6 * np.eye(Y.shape[1])
    return occupancy / len(Y), means, covariances


@takes_mixture
def log_likelihood(Y, weights, means, covariances):
    """Eq. (3). Out: a finite float."""
    value = float(logsumexp(_log_densities(Y, means, covariances) + np.log(weights), axis=1).sum())
    assert np.isfinite(value)
    return value


@takes_mixture
def run_em(Y, weights, means, covariances, num_iterations):
    """Out: the fitted mixture and num_iterations + 1 log likelihoods."""
    require(isinstance(num_iterations, Integral) and num_iterations > 0, "num_iterations has to be a positive integer")
    theta = weights, means, covariances
    history = [log_likelihood(Y, *theta)]
    for _ in range(num_iterations):
        theta = m_step(Y, e_step(Y, *theta))
        history.append(log_likelihood(Y, *theta))
    assert len(history) == num_iterations + 1
    return *theta, history


@takes_mixture
def mdl(Y, weights, means, covariances):
    """Eqs. (12)-(13). Out: a float above the cost."""
    M, p = means.shape
    free = M * (1 + p + len(np.triu_indices(p)[0])) - 1
    return float(0.5 * free * np.log(Y.size) - log_likelihood(Y, weights, means, covariances))


@takes_mixture
def merge_closest(Y, weights, means, covariances):
    """Eqs. (14)-(16). Out: a valid mixture with one component fewer."""
    M = len(weights)
    require(M >= 2, "nothing to merge")

    def combine(pair):
        w = weights[pair]
        mean = np.average(means[pair], axis=0, weights=w)
        spread = [covariances[k] + np.outer(means[k] - mean, means[k] - mean) for k in pair]
        return w.sum(), mean, np.average(spread, axis=0, weights=w)

    def distance(pair):
        joined = np.linalg.slogdet(combine(pair)[2])[1]
        return sum(len(Y) * weights[k] / 2 * (joined - np.linalg.slogdet(covariances[k])[1]) for k in pair)

    pair = min(([a, b] for a in range(M) for b in range(a + 1, M)), key=distance)
    parts = [(weights[k], means[k], covariances[k]) for k in range(M) if k not in pair] + [combine(pair)]
    new_weights, new_means, new_covariances = map(np.array, zip(*parts))
    assert np.isclose(new_weights.sum(), 1)
    return new_weights, new_means, new_covariances


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Out: a read-only Selection."""
    check_data(Y)
    require(isinstance(max_order, Integral) and max_order >= 1, "max_order has to be a positive integer")
    require(initial_means.shape == (max_order, Y.shape[1]), "one initial mean per component is needed")
    theta = np.full(max_order, 1 / max_order), initial_means, np.tile(np.eye(Y.shape[1]), (max_order, 1, 1))
    candidates, step = {}, 0
    trace = [TracePoint(0, Phase.INIT, mdl(Y, *theta))]
    for M in range(max_order, 0, -1):
        *theta, history = run_em(Y, *theta, num_iterations)
        score = mdl(Y, *theta)
        candidates[M] = Candidate(score, *theta)
        for ll in history[1:]:
            step += 1
            trace.append(TracePoint(step, Phase.EM, score + history[-1] - ll))
        if M > 1:
            theta = merge_closest(Y, *theta)
            trace.append(TracePoint(step, Phase.MERGE, mdl(Y, *theta)))
    return Selection(candidates, trace)
