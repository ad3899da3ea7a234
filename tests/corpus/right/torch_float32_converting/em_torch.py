"""EM on torch.distributions. Arrays, lists and tensors all become float32 tensors."""
import functools
import math
from types import SimpleNamespace

import numpy as np
import torch
from torch.distributions import MultivariateNormal


def to_tensor(x):
    return x.float() if torch.is_tensor(x) else torch.tensor(np.array(x), dtype=torch.float32)


def tensor_args(function):
    def convert(x):
        return x if isinstance(x, (int, np.integer)) else to_tensor(x)

    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*map(convert, args), **{k: convert(v) for k, v in kwargs.items()})

    return wrapper


def component_logits(Y, weights, means, covariances):
    normals = MultivariateNormal(means, scale_tril=torch.linalg.cholesky(covariances))
    return normals.log_prob(Y[:, None, :]) + torch.log(weights)


@tensor_args
def e_step(Y, weights, means, covariances):
    return torch.log_softmax(component_logits(Y, weights, means, covariances), dim=1).exp()


@tensor_args
def m_step(Y, P):
    totals = P.sum(0)
    share = (P / totals).T
    means = share @ Y
    dev = Y - means[:, None]
    covariances = torch.bmm((share[..., None] * dev).transpose(1, 2), dev)
    return totals / len(Y), means, covariances + 1e-6 * torch.eye(Y.shape[1], dtype=torch.float32)


@tensor_args
def log_likelihood(Y, weights, means, covariances):
    return float(torch.logsumexp(component_logits(Y, weights, means, covariances), 1).sum())


@tensor_args
def run_em(Y, weights, means, covariances, num_iterations):
    values = []
    for _ in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        values += [log_likelihood(Y, weights, means, covariances)]
    return weights, means, covariances, values


def complexity(M, N, p):
    return 0.5 * math.log(N * p) * (M + M * p + M * p * (p + 1) / 2 - 1)


@tensor_args
def mdl(Y, weights, means, covariances):
    return complexity(len(weights), *Y.shape) - log_likelihood(Y, weights, means, covariances)


@tensor_args
def merge_closest(Y, weights, means, covariances):
    i, j = torch.triu_indices(len(weights), len(weights), offset=1)
    w = weights[i] + weights[j]
    mu = torch.lerp(means[i], means[j], (weights[j] / w)[:, None])
    R = 0
    for side in (i, j):
        e = means[side] - mu
        R = R + (weights[side] / w)[:, None, None] * (covariances[side] + e[:, :, None] * e[:, None, :])
    d = sum(len(Y) * weights[s] / 2 * (torch.logdet(R) - torch.logdet(covariances[s])) for s in (i, j))
    k = d.argmin()
    out = []
    for old, new in ((weights, w), (means, mu), (covariances, R)):
        out.append(torch.cat([old[:i[k]], new[k][None], old[i[k] + 1:j[k]], old[j[k] + 1:]]))
    return tuple(out)


@tensor_args
def estimate_order(Y, max_order, initial_means, num_iterations):
    N, p = Y.shape
    state = torch.ones(max_order) / max_order, initial_means, torch.eye(p).expand(max_order, p, p)
    found = SimpleNamespace(models=[], events=[{"step": 0, "kind": "start", "mdl": mdl(Y, *state)}])
    step = 0
    for M in range(max_order, 0, -1):
        *state, values = run_em(Y, *state, num_iterations)
        for value in values:
            step += 1
            found.events.append({"step": step, "kind": "em", "mdl": complexity(M, N, p) - value})
        found.models.append(SimpleNamespace(M=M, mdl=mdl(Y, *state), pi=state[0], mu=state[1], R=state[2]))
        if M > 1:
            state = merge_closest(Y, *state)
            found.events.append({"step": step, "kind": "merge", "mdl": mdl(Y, *state)})
    found.M_hat = min(found.models, key=lambda model: model.mdl).M
    return found
