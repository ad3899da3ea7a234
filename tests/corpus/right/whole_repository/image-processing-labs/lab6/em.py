import math
import sys
from pathlib import Path

import torch

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lab2"))
from utils import DTYPE, as_tensor


def weighted_log_pdf(Y, weights, means, covariances):
    Y, weights, means, covariances = map(as_tensor, (Y, weights, means, covariances))
    p = Y.shape[1]
    diff = Y[:, None, :] - means[None]
    quad = torch.einsum("nmi,mij,nmj->nm", diff, torch.linalg.inv(covariances), diff)
    log_norm = 0.5 * p * math.log(2 * math.pi) + 0.5 * torch.logdet(covariances)
    return weights.log() - log_norm - 0.5 * quad


def e_step(Y, weights, means, covariances):
    s = weighted_log_pdf(Y, weights, means, covariances)
    return (s - torch.logsumexp(s, dim=1, keepdim=True)).exp()


def m_step(Y, P):
    Y, P = as_tensor(Y), as_tensor(P)
    N, p = Y.shape
    n = P.sum(0)
    b = P.T @ Y
    S = torch.einsum("nm,ni,nj->mij", P, Y, Y)
    R = S / n[:, None, None] - b[:, :, None] * b[:, None, :] / n[:, None, None] ** 2
    return n / N, b / n[:, None], R + 1e-6 * torch.eye(p, dtype=DTYPE)


def log_likelihood(Y, weights, means, covariances):
    s = weighted_log_pdf(Y, weights, means, covariances)
    return torch.logsumexp(s, dim=1).sum().item()


def run_em(Y, weights, means, covariances, num_iterations):
    lls = []
    for _ in range(num_iterations):
        post = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, post)
        lls.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, lls
