"""NumPy in and out; the heavy parts run in torch."""
import functools
from dataclasses import dataclass
from enum import Enum

import numpy as np
import torch

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Event(Enum):
    START = "start"
    EM = "em"
    MERGE = "merge"


@dataclass(slots=True)
class Snapshot:
    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray
    mdl: float
    labels: np.ndarray


def bridged(fn):
    @functools.wraps(fn)
    def wrapper(*args, **kwargs):
        def convert(a):
            return torch.tensor(np.array(a, dtype=np.float64), device=DEVICE)

        out = fn(*map(convert, args), **{k: convert(v) for k, v in kwargs.items()})
        if isinstance(out, tuple):
            return tuple(t.cpu().numpy() for t in out)
        return out.item() if out.ndim == 0 else out.cpu().numpy()

    return wrapper


def _log_mix(Y, weights, means, covariances):
    r = Y[None] - means[:, None]
    quad = (torch.linalg.solve(covariances, r.mT).mT * r).sum(-1).T
    return weights.log() - 0.5 * (quad + torch.logdet(covariances) + Y.shape[1] * np.log(2 * np.pi))


@bridged
def e_step(Y, weights, means, covariances):
    s = _log_mix(Y, weights, means, covariances)
    return torch.exp(s - torch.logsumexp(s, 1, keepdim=True))


@bridged
def m_step(Y, P):
    n = P.sum(0).clamp_min(1e-300)
    means = P.T @ Y / n[:, None]
    r = Y[None] - means[:, None]
    covariances = torch.bmm((r * P.T[:, :, None]).mT, r) / n[:, None, None]
    covariances.diagonal(dim1=1, dim2=2).add_(1e-6)
    return n / len(Y), means, covariances


@bridged
def log_likelihood(Y, weights, means, covariances):
    return torch.logsumexp(_log_mix(Y, weights, means, covariances), 1).sum()


def run_em(Y, weights, means, covariances, num_iterations):
    theta = (weights, means, covariances)
    seen = [log_likelihood(Y, *theta)]
    for _ in range(num_iterations):
        theta = m_step(Y, e_step(Y, *theta))
        seen.append(log_likelihood(Y, *theta))
    return theta + (np.array(seen),)


def mdl(Y, weights, means, covariances):
    N, p = np.shape(Y)
    length = len(weights) * (1 + p + p * (p + 1) // 2) - 1
    return float(0.5 * length * np.log(N * p)) - log_likelihood(Y, weights, means, covariances)


@bridged
def merge_closest(Y, weights, means, covariances):
    def attempt(pair):
        w = weights[pair]
        mean = w @ means[pair] / w.sum()
        r = means[pair] - mean
        cov = ((w[:, None, None] * covariances[pair]).sum(0) + (r.T * w) @ r) / w.sum()
        d = len(Y) / 2 * w @ (torch.logdet(cov) - torch.logdet(covariances[pair]))
        return d.item(), pair, w.sum(), mean, cov

    M = len(weights)
    _, pair, *new = min(attempt([a, b]) for a in range(M) for b in range(a + 1, M))
    rest = [k for k in range(M) if k not in pair]
    merged = [torch.cat([old[rest], value[None]]) for old, value in zip((weights, means, covariances), new)]
    heaviest_first = merged[0].argsort(descending=True)
    return tuple(t[heaviest_first] for t in merged)


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns the (MDL, Event) timeline, the snapshots from max_order down, and the best order."""
    theta = np.ones(max_order) / max_order, initial_means, np.array([np.eye(np.shape(Y)[1])] * max_order)
    timeline = [(mdl(Y, *theta), Event.START)]
    snapshots = []
    for M in range(max_order, 0, -1):
        for _ in range(num_iterations):
            theta = m_step(Y, e_step(Y, *theta))
            timeline.append((mdl(Y, *theta), Event.EM))
        snapshots.append(Snapshot(*theta, timeline[-1][0], e_step(Y, *theta).argmax(1)))
        if M > 1:
            theta = merge_closest(Y, *theta)
            timeline.append((mdl(Y, *theta), Event.MERGE))
    return timeline, snapshots, len(min(snapshots, key=lambda s: s.mdl).weights)
