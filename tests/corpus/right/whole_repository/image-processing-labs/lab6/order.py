import math
import os
import sys
from itertools import combinations

import torch

sys.path.append(os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "lab2"))
import em
from utils import DTYPE, as_tensor


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    L = len(weights) * (1 + p + (p + 1) * p / 2) - 1
    return -em.log_likelihood(Y, weights, means, covariances) + 0.5 * L * math.log(N * p)


def merge_closest(Y, weights, means, covariances):
    w, mu, R = map(as_tensor, (weights, means, covariances))
    options = []
    for i, j in combinations(range(len(w)), 2):
        tot = w[i] + w[j]
        c = (w[i] * mu[i] + w[j] * mu[j]) / tot
        C = sum(w[k] * (R[k] + torch.outer(mu[k] - c, mu[k] - c)) for k in (i, j)) / tot
        d = sum(len(Y) * w[k] / 2 * (C.logdet() - R[k].logdet()) for k in (i, j))
        options.append((d.item(), i, j, tot, c, C))
    _, i, j, tot, c, C = min(options, key=lambda o: o[0])
    w[i], mu[i], R[i] = tot, c, C
    alive = torch.arange(len(w)) != j
    return w[alive], mu[alive], R[alive]


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Parallel lists, largest order first. Trace rows are (iteration, M, mdl, kind)."""
    Y = as_tensor(Y)
    w = torch.full((max_order,), 1 / max_order, dtype=DTYPE)
    mu = as_tensor(initial_means)
    R = torch.eye(Y.shape[1], dtype=DTYPE).repeat(max_order, 1, 1)
    out = {key: [] for key in ("orders", "mdl", "weights", "means", "covariances", "trace")}
    t = 0
    for M in range(max_order, 0, -1):
        for _ in range(num_iterations):
            w, mu, R, _ll = em.run_em(Y, w, mu, R, 1)
            t += 1
            out["trace"].append((t, M, mdl(Y, w, mu, R), "em"))
        out["orders"].append(M)
        out["mdl"].append(mdl(Y, w, mu, R))
        out["weights"].append(w)
        out["means"].append(mu)
        out["covariances"].append(R)
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R)
            out["trace"].append((t, M - 1, mdl(Y, w, mu, R), "merge"))
    out["M_hat"] = min(zip(out["mdl"], out["orders"]))[1]
    return out
