from collections import namedtuple

import numpy as np

from . import em

Stage = namedtuple("Stage", "order mdl model start_mdl iteration_mdl")
Search = namedtuple("Search", "best_order stages")


def penalty(order, shape):
    N, p = shape
    free = order * (1 + p + p * (p + 1) // 2) - 1
    return free * np.log(N * p) / 2


def mdl(Y, weights, means, covariances):
    return float(penalty(len(weights), Y.shape) - em.log_likelihood(Y, weights, means, covariances))


def _fuse(w, mu, R):
    share = w / w.sum()
    centre = share @ mu
    dev = mu - centre
    return w.sum(), centre, np.tensordot(share, R, 1) + (dev.T * share) @ dev


def merge_closest(Y, weights, means, covariances):
    M = len(weights)
    pairs = [[a, b] for a in range(M) for b in range(a + 1, M)]
    fused = [_fuse(weights[ix], means[ix], covariances[ix]) for ix in pairs]
    logdet = np.linalg.slogdet(covariances)[1]
    costs = [len(Y) / 2 * weights[ix] @ (np.linalg.slogdet(f[2])[1] - logdet[ix]) for ix, f in zip(pairs, fused)]
    pick = int(np.argmin(costs))
    parts = [np.insert(np.delete(old, pairs[pick], axis=0), pairs[pick][0], new, axis=0)
             for old, new in zip((weights, means, covariances), fused[pick])]
    return em.Mixture(*parts)


def estimate_order(Y, max_order, initial_means, num_iterations):
    identity = np.eye(Y.shape[1])
    model = em.Mixture(np.full(max_order, 1 / max_order), np.array(initial_means), np.array([identity] * max_order))
    stages = []
    for order in range(max_order, 0, -1):
        result = em.run_em(Y, *model, num_iterations)
        model = em.Mixture(*result[:3])
        values = penalty(order, Y.shape) - np.array(result.log_likelihoods)
        stages.append(Stage(order, mdl(Y, *model), model, values[0], values[1:]))
        if order > 1:
            model = merge_closest(Y, *model)
    stages.sort(key=lambda s: s.order)
    return Search(min(stages, key=lambda s: s.mdl).order, tuple(stages))
