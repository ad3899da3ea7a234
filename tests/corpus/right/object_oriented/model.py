import numpy as np
from scipy.special import logsumexp


class Component:
    def __init__(self, weight, mean, cov):
        self.weight = float(weight)
        self.mean = np.array(mean, dtype=float)
        self.cov = np.array(cov, dtype=float)

    @property
    def logdet(self):
        return np.linalg.slogdet(self.cov)[1]

    def score(self, Y):
        r = Y - self.mean
        quad = ((r @ np.linalg.inv(self.cov)) * r).sum(axis=1)
        return np.log(self.weight) - (quad + self.logdet + self.mean.size * np.log(2 * np.pi)) / 2

    def moment_about(self, point):
        shift = self.mean - point
        return self.weight * (self.cov + np.outer(shift, shift))

    def __add__(self, other):
        weight = self.weight + other.weight
        mean = (self.weight * self.mean + other.weight * other.mean) / weight
        return Component(weight, mean, (self.moment_about(mean) + other.moment_about(mean)) / weight)


class Mixture:
    def __init__(self, weights, means, covariances):
        self.weights = np.array(weights)
        self.means = np.array(means)
        self.covariances = np.array(covariances)

    @classmethod
    def of(cls, parts):
        return cls([c.weight for c in parts], [c.mean for c in parts], [c.cov for c in parts])

    def arrays(self):
        return self.weights, self.means, self.covariances

    def components(self):
        return [Component(*args) for args in zip(*self.arrays())]

    def scores(self, Y):
        return np.array([c.score(Y) for c in self.components()]).T

    def posterior(self, Y):
        s = self.scores(Y)
        return np.exp(s - logsumexp(s, axis=1, keepdims=True))

    def evidence(self, Y):
        return logsumexp(self.scores(Y), axis=1)
