"""The seven required functions, on top of the classes in model.py."""
import numpy as np

from model import Component, Mixture


class SearchLog:
    def __init__(self):
        self.models = []
        self.mdl_values = []
        self.iteration_mdl = []
        self.post_merge_mdl = []

    def add(self, model, value):
        self.models.append(model)
        self.mdl_values.append(value)

    def best(self):
        return self.models[int(np.argmin(self.mdl_values))]


def e_step(Y, weights, means, covariances):
    return Mixture(weights, means, covariances).posterior(Y)


def m_step(Y, P):
    parts = []
    for share in P.T:
        size = share.sum()
        mean = share @ Y / size
        cov = (Y - mean).T @ ((Y - mean) * share[:, None]) / size
        parts.append(Component(size / len(Y), mean, cov + 1e-6 * np.eye(mean.size)))
    return Mixture.of(parts).arrays()


def log_likelihood(Y, weights, means, covariances):
    return float(Mixture(weights, means, covariances).evidence(Y).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    progress = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        soft = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, soft)
        progress.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, progress


def mdl(Y, weights, means, covariances):
    p = Y.shape[1]
    unknowns = len(weights) * (1 + p + p * (p + 1) // 2) - 1
    return float(unknowns * np.log(Y.size) / 2 - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    parts = Mixture(weights, means, covariances).components()

    def loss(pair):
        union = pair[0] + pair[1]
        return sum(len(Y) * c.weight / 2 * (union.logdet - c.logdet) for c in pair)

    a, b = min(((a, b) for i, a in enumerate(parts) for b in parts[i + 1:]), key=loss)
    return Mixture.of([c for c in parts if c is not a and c is not b] + [a + b]).arrays()


def estimate_order(Y, max_order, initial_means, num_iterations):
    current = Mixture.of([Component(1 / max_order, mean, np.eye(Y.shape[1])) for mean in initial_means])
    log = SearchLog()
    for remaining in range(max_order, 0, -1):
        for _ in range(num_iterations):
            current = Mixture(*m_step(Y, e_step(Y, *current.arrays())))
            log.iteration_mdl.append(mdl(Y, *current.arrays()))
        log.add(current, mdl(Y, *current.arrays()))
        if remaining > 1:
            current = Mixture(*merge_closest(Y, *current.arrays()))
            log.post_merge_mdl.append(mdl(Y, *current.arrays()))
    return log
