"""All arguments must be torch tensors of one floating dtype."""
import math

import torch
from torch.distributions import MultivariateNormal


def component_scores(Y, weights, means, covariances):
    normal = MultivariateNormal(means, scale_tril=torch.linalg.cholesky(covariances))
    return normal.log_prob(Y.unsqueeze(1)) + torch.log(weights)


@torch.no_grad()
def e_step(Y, weights, means, covariances):
    return torch.log_softmax(component_scores(Y, weights, means, covariances), dim=1).exp()


@torch.no_grad()
def m_step(Y, P):
    totals = P.sum(dim=0)
    means = P.t().mm(Y) / totals.unsqueeze(1)
    ridge = 1e-6 * torch.eye(Y.size(1), dtype=Y.dtype, device=Y.device)
    covs = []
    for m in range(P.size(1)):
        D = Y - means[m]
        covs.append((D * P[:, m].unsqueeze(1)).t().mm(D) / totals[m] + ridge)
    return totals / Y.size(0), means, torch.stack(covs)


@torch.no_grad()
def log_likelihood(Y, weights, means, covariances):
    return torch.logsumexp(component_scores(Y, weights, means, covariances), dim=1).sum().item()


def run_em(Y, weights, means, covariances, num_iterations):
    log = []
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        log.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, log


def mdl(Y, weights, means, covariances):
    p = Y.size(1)
    dof = weights.numel() - 1 + means.numel() + weights.numel() * p * (p + 1) // 2
    return -log_likelihood(Y, weights, means, covariances) + 0.5 * dof * math.log(Y.numel())


def merge_closest(Y, weights, means, covariances):
    M = weights.size(0)
    winner = None
    for a in range(M - 1):
        for b in range(a + 1, M):
            w = weights[a] + weights[b]
            mu = (weights[a] * means[a] + weights[b] * means[b]) / w
            R = sum(weights[k] * (covariances[k] + torch.outer(means[k] - mu, means[k] - mu)) for k in (a, b)) / w
            d = sum(Y.size(0) * weights[k] / 2 * (torch.logdet(R) - torch.logdet(covariances[k])) for k in (a, b))
            if winner is None or d < winner[0]:
                winner = (d, a, b, w, mu, R)
    _, a, b, w, mu, R = winner
    weights, means, covariances = weights.clone(), means.clone(), covariances.clone()
    weights[a], means[a], covariances[a] = w, mu, R
    keep = [k for k in range(M) if k != b]
    return weights[keep], means[keep], covariances[keep]


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns best_M, [(M, mdl, theta), ...], [(iteration, mdl), ...]."""
    theta = (Y.new_ones(max_order) / max_order,
             initial_means.clone(),
             torch.diag_embed(Y.new_ones(max_order, Y.size(1))))
    table, points, clock = [], [], 0
    for M in range(max_order, 0, -1):
        points.append((clock, mdl(Y, *theta)))
        for _ in range(num_iterations):
            theta = m_step(Y, e_step(Y, *theta))
            clock += 1
            points.append((clock, mdl(Y, *theta)))
        table.append((M, mdl(Y, *theta), theta))
        if M > 1:
            theta = merge_closest(Y, *theta)
    best_M = min(table, key=lambda row: row[1])[0]
    return best_M, table, points
