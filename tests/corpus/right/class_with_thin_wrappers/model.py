import numpy as np


class Component:
    def __init__(self, weight, mean, cov):
        self.weight = float(weight)
        self.mean = np.array(mean, dtype=float)
        self.cov = np.array(cov, dtype=float)

    @property
    def logdet(self):
        return np.linalg.slogdet(self.cov)[1]

    def score(self, Y):
        r = np.asarray(Y) - self.mean
        dist2 = (r * np.linalg.solve(self.cov, r.T).T).sum(axis=1)
        return np.log(self.weight) - 0.5 * (dist2 + self.logdet + self.mean.size * np.log(2 * np.pi))

    def __add__(self, other):
        weight = self.weight + other.weight
        mean = (self.weight * self.mean + other.weight * other.mean) / weight
        cov = sum(c.weight * (c.cov + np.outer(c.mean - mean, c.mean - mean)) for c in (self, other))
        return Component(weight, mean, cov / weight)


class GaussianMixture:
    def __init__(self, weights, means, covariances):
        self.weights_ = np.array(weights, dtype=float)
        self.means_ = np.array(means, dtype=float)
        self.covariances_ = np.array(covariances, dtype=float)
        self.mdl_ = None
        self.mdl_path_ = []

    def __len__(self):
        return len(self.weights_)

    def arrays(self):
        return self.weights_, self.means_, self.covariances_

    def components(self):
        return [Component(*c) for c in zip(*self.arrays())]

    def scores(self, Y):
        return np.column_stack([c.score(Y) for c in self.components()])

    def predict_proba(self, Y):
        s = self.scores(Y)
        return np.exp(s - np.logaddexp.reduce(s, axis=1, keepdims=True))

    def total_score(self, Y):
        return float(np.logaddexp.reduce(self.scores(Y), axis=1).sum())

    def shrink(self, N):
        comps = self.components()

        def loss(pair):
            both = pair[0] + pair[1]
            return sum(N * c.weight / 2 * (both.logdet - c.logdet) for c in pair)

        a, b = min(((u, v) for i, u in enumerate(comps) for v in comps[i + 1:]), key=loss)
        left = [c for c in comps if c is not a and c is not b] + [a + b]
        left.sort(key=lambda c: -c.weight)
        return GaussianMixture([c.weight for c in left], [c.mean for c in left], [c.cov for c in left])
