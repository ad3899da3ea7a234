"""The objects that do the work."""
from itertools import combinations

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import logsumexp


class Component:
    def __init__(self, weight, mean, covariance):
        self.weight = float(weight)
        self.mean = np.array(mean, dtype=float)
        self.covariance = np.array(covariance, dtype=float)
        self._factor = cho_factor(self.covariance)
        self.log_det = 2 * np.log(self._factor[0].diagonal()).sum()

    @classmethod
    def from_memberships(cls, Y, r):
        mean = r @ Y / r.sum()
        scatter = (Y - mean).T @ ((Y - mean) * r[:, None]) / r.sum()
        return cls(r.mean(), mean, scatter + 1e-6 * np.eye(mean.size))

    def score(self, Y):
        D = (Y - self.mean).T
        quad = (D * cho_solve(self._factor, D)).sum(axis=0)
        return np.log(self.weight) - 0.5 * (quad + self.log_det + self.mean.size * np.log(2 * np.pi))

    def moment_about(self, point):
        return self.weight * (self.covariance + np.outer(self.mean - point, self.mean - point))

    def __add__(self, other):
        weight = self.weight + other.weight
        mean = (self.weight * self.mean + other.weight * other.mean) / weight
        return Component(weight, mean, (self.moment_about(mean) + other.moment_about(mean)) / weight)

    def distance(self, other, N):
        both = self + other
        return N / 2 * sum(c.weight * (both.log_det - c.log_det) for c in (self, other))


class Mixture:
    def __init__(self, components):
        self._components = list(components)

    @classmethod
    def from_arrays(cls, weights, means, covariances):
        return cls(map(Component, weights, means, covariances))

    @classmethod
    def from_posteriors(cls, Y, P):
        return cls(Component.from_memberships(Y, r) for r in P.T)

    def arrays(self):
        return tuple(np.array([getattr(c, name) for c in self._components]) for name in ("weight", "mean", "covariance"))

    def _scores(self, Y):
        return np.stack([c.score(Y) for c in self._components], axis=1)

    def posteriors(self, Y):
        scores = self._scores(Y)
        return np.exp(scores - logsumexp(scores, axis=1, keepdims=True))

    def log_likelihood(self, Y):
        return float(logsumexp(self._scores(Y), axis=1).sum())

    def description_length(self, Y):
        N, p = Y.shape
        size = len(self._components) * (1 + p + p * (p + 1) // 2) - 1
        return float(size / 2 * np.log(N * p)) - self.log_likelihood(Y)

    def iterate(self, Y, count):
        current = self
        for _ in range(count):
            current = Mixture.from_posteriors(Y, current.posteriors(Y))
            yield current

    def reduced(self, N):
        a, b = min(combinations(self._components, 2), key=lambda pair: pair[0].distance(pair[1], N))
        return Mixture(a + b if c is b else c for c in self._components if c is not a)


class SearchLog:
    """What the order search saw: three dicts by M, plus the values right after merges."""

    def __init__(self):
        self.mdl = {}
        self.parameters = {}
        self.iteration_mdl = {}
        self.merge_mdl = []

    def best_order(self):
        return min(self.mdl, key=self.mdl.get)
