"""PyTorch version. Every array argument has to be a float64 tensor."""
import math

import torch


def _log_joint(Y, weights, means, covariances):
    L = torch.linalg.cholesky(covariances)
    centred = Y.unsqueeze(0) - means.unsqueeze(1)
    z = torch.linalg.solve_triangular(L, centred.mT, upper=False)
    log_norm = L.diagonal(dim1=-2, dim2=-1).log().sum(-1) + Y.size(1) / 2 * math.log(2 * math.pi)
    return weights.log() - log_norm - z.square().sum(dim=1).t() / 2


def e_step(Y: torch.Tensor, weights: torch.Tensor, means: torch.Tensor, covariances: torch.Tensor):
    joint = _log_joint(Y, weights, means, covariances)
    return (joint - joint.logsumexp(dim=1, keepdim=True)).exp()


def m_step(Y: torch.Tensor, P: torch.Tensor):
    n = P.sum(dim=0)
    means = P.t().mm(Y) / n.unsqueeze(1)
    second = torch.einsum("nm,na,nb->mab", P, Y, Y) / n.view(-1, 1, 1)
    ridge = 1e-6 * torch.eye(Y.size(1), dtype=Y.dtype, device=Y.device)
    return n / Y.size(0), means, second - means.unsqueeze(2) * means.unsqueeze(1) + ridge


def log_likelihood(Y, weights, means, covariances):
    return _log_joint(Y, weights, means, covariances).logsumexp(dim=1).sum().item()


@torch.no_grad()
def run_em(Y, weights, means, covariances, num_iterations):
    history = Y.new_empty(num_iterations + 1)
    history[0] = log_likelihood(Y, weights, means, covariances)
    for step in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        history[step + 1] = log_likelihood(Y, weights, means, covariances)
    return weights, means, covariances, history


def _penalty(Y, M):
    p = Y.size(1)
    return (M * (1 + p + math.comb(p + 1, 2)) - 1) * math.log(Y.numel()) / 2


def mdl(Y, weights, means, covariances):
    return _penalty(Y, weights.numel()) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    options = []
    for pair in torch.combinations(torch.arange(weights.numel())):
        w = weights.index_select(0, pair)
        mu = w @ means[pair] / w.sum()
        off = means[pair] - mu
        R = (w.view(2, 1, 1) * (covariances[pair] + off.unsqueeze(2) * off.unsqueeze(1))).sum(0) / w.sum()
        d = Y.size(0) / 2 * w.dot(R.logdet() - covariances[pair].logdet())
        options.append((d.item(), pair, w.sum(), mu, R))
    _, pair, w, mu, R = min(options, key=lambda option: option[0])
    others = torch.ones_like(weights, dtype=torch.bool)
    others[pair] = False
    return (torch.cat([w.view(1), weights[others]]),
            torch.cat([mu.unsqueeze(0), means[others]]),
            torch.cat([R.unsqueeze(0), covariances[others]]))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Maps M to a dict with "mdl", "params" and "history" (starting value first)."""
    w = Y.new_full((max_order,), 1 / max_order)
    mu = initial_means.clone()
    R = torch.eye(Y.size(1), dtype=Y.dtype).repeat(max_order, 1, 1)
    results = {}
    for M in range(max_order, 0, -1):
        w, mu, R, history = run_em(Y, w, mu, R, num_iterations)
        results[M] = {"mdl": mdl(Y, w, mu, R), "params": {"pi": w, "mu": mu, "R": R},
                      "history": _penalty(Y, M) - history}
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R)
    return results
