import functools
import math
from types import SimpleNamespace

import numpy as np
import torch
from torch.distributions import MultivariateNormal

torch.set_default_dtype(torch.float64)
torch.manual_seed(0)


def tensorize(fn):
    """Let callers pass numpy arrays or lists."""
    def convert(v):
        if isinstance(v, (np.ndarray, list)):
            return torch.from_numpy(np.array(v, dtype=np.float64))
        return v.double() if torch.is_tensor(v) else v

    @functools.wraps(fn)
    def inner(*args, **kwargs):
        return fn(*map(convert, args), **{k: convert(v) for k, v in kwargs.items()})
    return inner


@torch.no_grad()
@tensorize
def e_step(Y, weights, means, covariances):
    logp = MultivariateNormal(means, covariance_matrix=covariances).log_prob(Y[:, None, :])
    logp = logp + torch.log(weights)
    return torch.exp(logp - logp.logsumexp(-1, keepdim=True))


@torch.no_grad()
@tensorize
def m_step(Y, P):
    totals = P.sum(0)
    means = (P.T @ Y) / totals[:, None]
    second = torch.einsum("nk,na,nb->kab", P, Y, Y) / totals[:, None, None]
    covariances = second - torch.einsum("ka,kb->kab", means, means)
    covariances.diagonal(dim1=-2, dim2=-1).add_(1e-6)
    return totals / totals.sum(), means, covariances


@torch.no_grad()
@tensorize
def log_likelihood(Y, weights, means, covariances):
    logp = MultivariateNormal(means, covariance_matrix=covariances).log_prob(Y[:, None, :])
    return float((logp + weights.log()).logsumexp(-1).sum())


@tensorize
def run_em(Y, weights, means, covariances, num_iterations=20, verbose=False):
    curve = []
    for epoch in range(num_iterations):
        soft = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, soft)
        curve.append(log_likelihood(Y, weights, means, covariances))
        if verbose:
            print(epoch, curve[-1])
    return weights, means, covariances, curve


@tensorize
def mdl(Y, weights, means, covariances):
    (N, p), M = Y.shape, weights.shape[0]
    size = M * (1 + p + math.comb(p + 1, 2)) - 1
    return size * math.log(N * p) / 2 - log_likelihood(Y, weights, means, covariances)


@tensorize
def merge_closest(Y, weights, means, covariances, return_pair=False):
    M = len(weights)
    raw = covariances + means[:, :, None] * means[:, None, :]
    table, cands = torch.full((M, M), math.inf), {}
    for a in range(M):
        for b in range(a + 1, M):
            w = weights[a] + weights[b]
            mu = (weights[a] * means[a] + weights[b] * means[b]) / w
            R = (weights[a] * raw[a] + weights[b] * raw[b]) / w - mu.outer(mu)
            cands[a, b] = (w, mu, R)
            table[a, b] = len(Y) / 2 * (w * R.logdet() - weights[a] * covariances[a].logdet()
                                        - weights[b] * covariances[b].logdet())
    a, b = divmod(int(table.argmin()), M)
    out = tuple(torch.stack([new if k == a else old[k] for k in range(M) if k != b])
                for new, old in zip(cands[a, b], (weights, means, covariances)))
    return (out, (a, b), float(table[a, b])) if return_pair else out


@tensorize
def estimate_order(Y, max_order, initial_means, num_iterations=20):
    theta = (torch.ones(max_order) / max_order, initial_means[:max_order],
             torch.eye(Y.shape[1]).repeat(max_order, 1, 1))
    res = SimpleNamespace(mdl={}, params={}, history=[], merges=[])
    for M in range(max_order, 0, -1):
        for it in range(1, num_iterations + 1):
            *theta, (ll,) = run_em(Y, *theta, num_iterations=1)
            res.history.append({"order": M, "iteration": it, "loglik": ll, "mdl": mdl(Y, *theta), "is_merge": False})
        res.mdl[M] = res.history[-1]["mdl"]
        res.params[M] = SimpleNamespace(weights=theta[0], means=theta[1], covariances=theta[2])
        if M > 1:
            theta, pair, gap = merge_closest(Y, *theta, return_pair=True)
            res.merges.append({"order": M, "pair": pair, "distance": gap})
            res.history.append({"order": M - 1, "iteration": 0, "loglik": None, "mdl": mdl(Y, *theta), "is_merge": True})
    res.best_order = min(res.mdl, key=res.mdl.get)
    res.best_params = res.params[res.best_order]
    return res
