"""Computes in torch float64, like the earlier labs, and hands numpy arrays back."""
import math
import time
from collections import OrderedDict

import numpy as np
import torch

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _t(*xs):
    return [torch.as_tensor(np.ascontiguousarray(x), dtype=torch.float64, device=DEVICE) for x in xs]


def _n(*xs):
    return tuple(x.cpu().numpy() for x in xs)


def _logits(Y, weights, means, covariances):
    Y, w, mu, R = _t(Y, weights, means, covariances)
    diff = Y[None] - mu[:, None]
    quad = (diff @ torch.linalg.inv(R) * diff).sum(-1).T
    return w.log() - 0.5 * (quad + torch.logdet(R) + Y.shape[1] * math.log(math.tau))


def e_step(Y, weights, means, covariances):
    logits = _logits(Y, weights, means, covariances)
    return torch.exp(logits - torch.logsumexp(logits, dim=1, keepdim=True)).cpu().numpy()


def m_step(Y, P):
    Y, P = _t(Y, P)
    Nm = P.sum(0)
    mu = P.T @ Y / Nm[:, None]
    diff = Y[None] - mu[:, None]
    R = (P.T[..., None] * diff).mT @ diff / Nm[:, None, None]
    return _n(Nm / len(Y), mu, R + 1e-6 * torch.eye(Y.shape[1]).to(R))


def log_likelihood(Y, weights, means, covariances):
    return torch.logsumexp(_logits(Y, weights, means, covariances), dim=1).sum().item()


def run_em(Y, weights, means, covariances, num_iterations):
    ll_history = []
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        ll_history.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, ll_history


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    L = len(weights) * (1 + p + p * (p + 1) // 2) - 1
    return -log_likelihood(Y, weights, means, covariances) + 0.5 * L * math.log(N * p)


def merge_closest(Y, weights, means, covariances):
    w, mu, R = _t(weights, means, covariances)
    best = (math.inf,)
    for i, j in torch.combinations(torch.arange(len(w))).tolist():
        w_new = w[i] + w[j]
        mu_new = (w[i] * mu[i] + w[j] * mu[j]) / w_new
        R_new = sum(w[k] * (R[k] + torch.outer(mu[k] - mu_new, mu[k] - mu_new)) for k in (i, j)) / w_new
        d = sum(len(Y) * w[k] / 2 * (R_new.logdet() - R[k].logdet()) for k in (i, j)).item()
        if d < best[0]:
            best = (d, i, j, w_new, mu_new, R_new)
    _, i, j, *new = best
    keep = [k for k in range(len(w)) if k not in (i, j)]
    return _n(*(torch.cat([old[keep], x[None]]) for old, x in zip((w, mu, R), new)))


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns (fits keyed "M=9", "M=8", ..., an array of [iteration, M, MDL, is_merge] rows)."""
    theta = np.full(max_order, 1 / max_order), initial_means, np.tile(np.eye(Y.shape[1]), (max_order, 1, 1))
    fits, rows, t = OrderedDict(), [], 0
    for M in range(max_order, 0, -1):
        began = time.perf_counter()
        *theta, lls = run_em(Y, *theta, num_iterations)
        score = mdl(Y, *theta)
        for ll in lls:
            t += 1
            rows.append([t, M, score + lls[-1] - ll, 0])
        fits[f"M={M}"] = dict(MDL=score, pi=theta[0], mu=theta[1], Sigma=theta[2], seconds=time.perf_counter() - began)
        if M > 1:
            theta = merge_closest(Y, *theta)
            rows.append([t, M - 1, mdl(Y, *theta), 1])
    return fits, np.array(rows)
