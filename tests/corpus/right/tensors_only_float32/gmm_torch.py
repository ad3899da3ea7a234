"""Every array argument is a torch tensor. Work is done in single precision."""
import math

import torch
from torch import Tensor

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _f32(*tensors):
    return [t.to(device=device, dtype=torch.float32) for t in tensors]


def _logits(Y, weights, means, covariances):
    Y, weights, means, covariances = _f32(Y, weights, means, covariances)
    chol = torch.linalg.cholesky(covariances)
    delta = (Y.unsqueeze(0) - means.unsqueeze(1)).mT
    z = torch.linalg.solve_triangular(chol, delta, upper=False)
    log_sigma = chol.diagonal(dim1=1, dim2=2).log().sum(1)
    return weights.log() - log_sigma - 0.5 * z.square().sum(1).T - 0.5 * Y.size(1) * math.log(math.tau)


def e_step(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor) -> Tensor:
    return torch.log_softmax(_logits(Y, weights, means, covariances), dim=1).exp()


def m_step(Y: Tensor, P: Tensor):
    Y, P = _f32(Y, P)
    nk = P.sum(dim=0)
    means = P.T @ Y / nk.unsqueeze(1)
    delta = Y.unsqueeze(0) - means.unsqueeze(1)
    cov = (delta * P.T.unsqueeze(2)).mT @ delta / nk.view(-1, 1, 1)
    cov = (cov + cov.mT) / 2 + 1e-6 * torch.eye(Y.size(1), device=device)
    return nk / Y.size(0), means, cov


def log_likelihood(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor) -> float:
    return _logits(Y, weights, means, covariances).logsumexp(dim=1).sum().item()


def run_em(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor, num_iterations: int):
    track = torch.empty(num_iterations + 1)
    track[0] = log_likelihood(Y, weights, means, covariances)
    for step in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        track[step + 1] = log_likelihood(Y, weights, means, covariances)
    return weights, means, covariances, track


def mdl(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor) -> float:
    p = Y.size(1)
    dof = weights.numel() - 1 + means.numel() + weights.numel() * p * (p + 1) // 2
    return 0.5 * dof * math.log(Y.numel()) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor):
    weights, means, covariances = _f32(weights, means, covariances)
    pairs = torch.combinations(torch.arange(weights.numel(), device=device))
    w, mu, R = weights[pairs], means[pairs], covariances[pairs]
    frac = w / w.sum(1, keepdim=True)
    centre = (frac[..., None] * mu).sum(1)
    off = mu - centre[:, None]
    pooled = (frac[..., None, None] * (R + off[..., :, None] * off[..., None, :])).sum(1)
    dist = 0.5 * Y.size(0) * (w * (pooled.logdet()[:, None] - R.logdet())).sum(1)
    k = int(dist.argmin())
    keep = torch.ones_like(weights, dtype=torch.bool)
    keep[pairs[k]] = False
    return (torch.cat([weights[keep], w[k].sum().view(1)]), torch.cat([means[keep], centre[k:k + 1]]),
            torch.cat([covariances[keep], pooled[k:k + 1]]))


def estimate_order(Y: Tensor, max_order: int, initial_means: Tensor, num_iterations: int):
    """Row r is order max_order - r. Column 0 of `grid` is the value before any EM update."""
    state = (torch.ones(max_order) / max_order, initial_means.clone(), torch.eye(Y.size(1)).expand(max_order, -1, -1))
    grid = torch.zeros(max_order, num_iterations + 1)
    checkpoints = []
    for row in range(max_order):
        if row:
            state = merge_closest(Y, *state)
        *state, track = run_em(Y, *state, num_iterations)
        grid[row] = mdl(Y, *state) + (track[-1] - track)
        checkpoints.append(dict(zip(("pi", "mu", "sigma"), state)))
    return grid[:, -1].clone(), checkpoints, grid
