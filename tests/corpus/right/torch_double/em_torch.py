"""EM in PyTorch (float64). Arrays and tensors are both accepted."""
import math

import torch


def _t(*arrays):
    return [torch.as_tensor(a, dtype=torch.float64) for a in arrays]


def _log_terms(Y, weights, means, covariances):
    Y, weights, means, covariances = _t(Y, weights, means, covariances)
    L = torch.linalg.cholesky(covariances)
    diff = (Y.unsqueeze(0) - means.unsqueeze(1)).transpose(1, 2)
    z = torch.linalg.solve_triangular(L, diff, upper=False)
    logdet = 2 * L.diagonal(dim1=1, dim2=2).log().sum(1)
    const = Y.shape[1] * math.log(2 * math.pi)
    return weights.log() - 0.5 * (z.square().sum(1).T + logdet + const)


def e_step(Y, weights, means, covariances):
    terms = _log_terms(Y, weights, means, covariances)
    return (terms - terms.logsumexp(dim=1, keepdim=True)).exp()


def m_step(Y, P):
    Y, P = _t(Y, P)
    N, p = Y.shape
    n_bar = P.sum(0)
    means = P.T @ Y / n_bar[:, None]
    s_bar = torch.einsum("nm,ni,nj->mij", P, Y, Y)
    covariances = s_bar / n_bar[:, None, None] - means[:, :, None] * means[:, None, :]
    return n_bar / N, means, covariances + 1e-6 * torch.eye(p, dtype=Y.dtype)


def log_likelihood(Y, weights, means, covariances):
    return _log_terms(Y, weights, means, covariances).logsumexp(dim=1).sum().item()


def run_em(Y, weights, means, covariances, num_iterations):
    values = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        values.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, torch.tensor(values, dtype=torch.float64)


def _penalty(Y, M):
    N, p = Y.shape
    return 0.5 * (M * (1 + p + p * (p + 1) / 2) - 1) * math.log(N * p)


def mdl(Y, weights, means, covariances):
    return _penalty(Y, len(weights)) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    weights, means, covariances = _t(weights, means, covariances)
    pairs = torch.combinations(torch.arange(len(weights)))  # (K, 2)
    w, mu, R = weights[pairs], means[pairs], covariances[pairs]
    frac = w / w.sum(1, keepdim=True)
    mu_new = (frac[..., None] * mu).sum(1)
    e = mu - mu_new[:, None]
    R_new = (frac[..., None, None] * (R + e[..., :, None] * e[..., None, :])).sum(1)
    d = len(Y) / 2 * (w * (R_new.logdet()[:, None] - R.logdet())).sum(1)
    k = d.argmin()
    keep = torch.ones(len(weights), dtype=torch.bool)
    keep[pairs[k]] = False
    return (torch.cat([weights[keep], w[k].sum()[None]]),
            torch.cat([means[keep], mu_new[k][None]]),
            torch.cat([covariances[keep], R_new[k][None]]))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Columns of equal length; row k of each one describes orders[k]."""
    Y, means = _t(Y, initial_means)
    weights = torch.full((max_order,), 1 / max_order, dtype=Y.dtype)
    covariances = torch.eye(Y.shape[1], dtype=Y.dtype).repeat(max_order, 1, 1)
    out = {"weights": [], "means": [], "covariances": []}
    rows = []
    for M in range(max_order, 0, -1):
        weights, means, covariances, ll = run_em(Y, weights, means, covariances, num_iterations)
        rows.append(_penalty(Y, M) - ll)
        out["weights"].append(weights)
        out["means"].append(means)
        out["covariances"].append(covariances)
        if M > 1:
            weights, means, covariances = merge_closest(Y, weights, means, covariances)
    out["orders"] = torch.arange(max_order, 0, -1)
    out["history"] = torch.stack(rows)
    out["mdl"] = out["history"][:, -1].clone()
    return out
