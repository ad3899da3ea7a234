"""Order estimation by merging."""
import math
from itertools import combinations

import numpy as np

from mixture import flat_start, log_likelihood, run_em


def mdl(Y, weights, means, covariances) -> float:
    """Return the description length."""
    count, dim = Y.shape
    free = len(weights) * (1 + dim + (dim + 1) * dim / 2) - 1
    return 0.5 * free * math.log(count) - log_likelihood(Y, weights, means, covariances)


def _fuse(a, b):
    weight = a[0] + b[0]
    mean = (a[0] * a[1] + b[0] * b[1]) / weight
    cov = a[0] * (a[2] + np.outer(a[1] - mean, a[1] - mean))
    cov = cov + b[0] * (b[2] + np.outer(b[1] - mean, b[1] - mean))
    return weight, mean, cov / weight


def merge_closest(Y, weights, means, covariances) -> tuple:
    """Fuse the cheapest pair of components."""
    parts = list(zip(weights, means, covariances))

    def distance(pair):
        a, b = parts[pair[0]], parts[pair[1]]
        volume = np.linalg.det(_fuse(a, b)[2])
        return 0.5 * len(Y) * (a[0] * math.log(volume / np.linalg.det(a[2]))
                               + b[0] * math.log(volume / np.linalg.det(b[2])))

    low, high = min(combinations(range(len(parts)), 2), key=distance)
    parts[low] = _fuse(parts[low], parts[high])
    del parts[high]
    return tuple(np.array(column) for column in zip(*parts))


def estimate_order(Y, max_order: int, initial_means, num_iterations: int) -> tuple:
    """Return final MDLs, models and the running MDL log."""
    model = flat_start(np.asarray(initial_means))
    finals, models, log = {}, {}, []
    for stage, order in enumerate(range(max_order, 0, -1)):
        *model, record = run_em(Y, *model, num_iterations)
        finals[order], models[order] = mdl(Y, *model), model
        offset = finals[order] + record[-1]
        log += [{"step": stage * num_iterations + i, "mdl": offset - record[i], "event": "em"}
                for i in range(1, num_iterations + 1)]
        if order > 1:
            model = merge_closest(Y, *model)
            log.append({"step": (stage + 1) * num_iterations, "mdl": mdl(Y, *model), "event": "merge"})
    return finals, models, log
