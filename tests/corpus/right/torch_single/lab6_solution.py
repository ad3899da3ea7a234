import math

import torch

DTYPE = torch.float32
LOG_2PI = math.log(2 * math.pi)


def to_tensor(a):
    return torch.as_tensor(a).to(DTYPE)


def log_weighted_pdf(Y, weights, means, covariances):
    Y, weights, means, covariances = map(to_tensor, (Y, weights, means, covariances))
    delta = Y[:, None, :] - means[None, :, :]
    precision = torch.inverse(covariances)
    quad = torch.einsum("nmi,mij,nmj->nm", delta, precision, delta)
    return torch.log(weights) - 0.5 * quad - 0.5 * torch.logdet(covariances) - 0.5 * Y.shape[1] * LOG_2PI


def e_step(Y, weights, means, covariances):
    # softmax subtracts the row maximum internally
    return torch.softmax(log_weighted_pdf(Y, weights, means, covariances), dim=1)


def m_step(Y, P):
    Y, P = to_tensor(Y), to_tensor(P)
    Nk = P.sum(0)
    means = (P.T @ Y) / Nk[:, None]
    delta = Y[:, None, :] - means[None, :, :]
    cov = (P[:, :, None, None] * delta[..., None] * delta[..., None, :]).sum(0) / Nk[:, None, None]
    cov = 0.5 * (cov + cov.mT) + 1e-6 * torch.eye(Y.shape[1], dtype=DTYPE)
    return Nk / Y.shape[0], means, cov


def log_likelihood(Y, weights, means, covariances):
    per_sample = torch.logsumexp(log_weighted_pdf(Y, weights, means, covariances), dim=1)
    return float(per_sample.sum())


def run_em(Y, weights, means, covariances, num_iterations):
    trace = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        resp = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, resp)
        trace.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, trace


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    size = len(weights) * (1 + p + (p * p + p) // 2) - 1
    return size * math.log(N * p) / 2 - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    w, mu, R = map(to_tensor, (weights, means, covariances))
    M = len(w)
    # every ordered pair at once
    W = w[:, None] + w[None, :]
    a = w[:, None] / W
    b = w[None, :] / W
    MU = a[..., None] * mu[:, None] + b[..., None] * mu[None, :]
    gap = mu[:, None] - mu[None, :]
    RR = (a[..., None, None] * R[:, None] + b[..., None, None] * R[None, :]
          + (a * b)[..., None, None] * gap[..., None] * gap[..., None, :])
    own = w * torch.logdet(R)
    dist = len(Y) / 2 * (W * torch.logdet(RR) - own[:, None] - own[None, :])
    dist.fill_diagonal_(math.inf)
    i, j = divmod(int(dist.argmin()), M)
    others = [k for k in range(M) if k not in (i, j)]
    return (torch.cat([W[i, j][None], w[others]]), torch.cat([MU[i, j][None], mu[others]]),
            torch.cat([RR[i, j][None], R[others]]))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Entry M - 1 of every returned sequence belongs to order M."""
    Y = to_tensor(Y)
    w = torch.ones(max_order) / max_order
    mu = to_tensor(initial_means)
    R = torch.eye(Y.shape[1]).expand(max_order, -1, -1)
    scores = torch.zeros(max_order)
    models = [None] * max_order
    curves = [None] * max_order
    for M in range(max_order, 0, -1):
        w, mu, R, ll = run_em(Y, w, mu, R, num_iterations)
        final = mdl(Y, w, mu, R)
        scores[M - 1] = final
        models[M - 1] = {"pi": w, "mu": mu, "R": R}
        curves[M - 1] = [final + (ll[-1] - v) for v in ll[1:]]
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R)
    return scores, models, curves
