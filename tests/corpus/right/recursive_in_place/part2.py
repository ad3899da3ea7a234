import numpy as np

import part1


class Level:
    """One order of the search. `.below` is the next smaller order and `.above` the next larger."""

    def __init__(self, above):
        self.above = above
        self.below = None

    def __iter__(self):
        yield self
        if self.below is not None:
            yield from self.below


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    M = weights.size
    L = (M - 1) + M * p + M * p * (p + 1) / 2
    return L * np.log(np.sqrt(N * p)) - part1.log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    # reuses the storage of its arguments
    def trial(i, j):
        a, b = weights[i], weights[j]
        c = (a * means[i] + b * means[j]) / (a + b)
        C = (a * (covariances[i] + np.outer(means[i] - c, means[i] - c))
             + b * (covariances[j] + np.outer(means[j] - c, means[j] - c))) / (a + b)
        v = np.log(np.linalg.det([C, covariances[i], covariances[j]]))
        return len(Y) / 2 * (a * (v[0] - v[1]) + b * (v[0] - v[2])), c, C

    _, i, j = min((trial(i, j)[0], i, j) for j in range(weights.size) for i in range(j))
    _, means[i], covariances[i] = trial(i, j)
    weights[i] += weights[j]
    return np.delete(weights, j), np.delete(means, j, 0), np.delete(covariances, j, 0)


def _descend(Y, w, mu, R, iters, above=None):
    node = Level(above)
    node.order = w.size
    w, mu, R, lls = part1.run_em(Y, w, mu, R, iters)
    node.mdl = mdl(Y, w, mu, R)
    node.params = (w.copy(), mu.copy(), R.copy())
    node.curve = {k: node.mdl + lls[-1] - ll for k, ll in enumerate(lls, start=1)}
    if w.size > 1:
        node.below = _descend(Y, *merge_closest(Y, w, mu, R), iters, node)
    return node


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns the top Level; loop over it to visit every order."""
    R = np.zeros((max_order, Y.shape[1], Y.shape[1])) + np.eye(Y.shape[1])
    return _descend(Y, np.ones(max_order) / max_order, np.array(initial_means, dtype=float), R, num_iterations)
