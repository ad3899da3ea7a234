"""Lab 6. The maths lives in two namespaces; the required names are bound at the bottom."""
from dataclasses import dataclass

import numpy as np


@dataclass(slots=True)
class Snapshot:
    mdl: float
    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray


class EM:
    JITTER = 1e-6

    @staticmethod
    def _log_joint(Y, weights, means, covariances):
        whiten = np.linalg.inv(np.linalg.cholesky(covariances))
        z = np.einsum("mij,nmj->nmi", whiten, Y[:, None] - means)
        log_scale = np.log(np.einsum("mii->mi", whiten)).sum(axis=1) - Y.shape[1] / 2 * np.log(2 * np.pi)
        return np.log(np.maximum(weights, 1e-300)) + log_scale - 0.5 * (z**2).sum(axis=2)

    @classmethod
    def expectation(cls, Y, weights, means, covariances):
        joint = cls._log_joint(Y, weights, means, covariances)
        return np.exp(joint - np.logaddexp.reduce(joint, axis=1, keepdims=True))

    @classmethod
    def maximization(cls, Y, P):
        mass = P.sum(axis=0)
        means = P.T @ Y / mass[:, None]
        dev = Y[:, None] - means
        covariances = np.einsum("nm,nmi,nmj->mij", P, dev, dev) / mass[:, None, None]
        return mass / len(Y), means, covariances + cls.JITTER * np.eye(Y.shape[1])

    @classmethod
    def score(cls, Y, weights, means, covariances):
        return float(np.logaddexp.reduce(cls._log_joint(Y, weights, means, covariances), axis=1).sum())

    @classmethod
    def fit(cls, Y, weights, means, covariances, num_iterations):
        theta = weights, means, covariances
        scores = [cls.score(Y, *theta)]
        for _ in range(num_iterations):
            theta = cls.maximization(Y, cls.expectation(Y, *theta))
            scores.append(cls.score(Y, *theta))
        return (*theta, scores)


class Order:
    @staticmethod
    def criterion(Y, weights, means, covariances):
        N, p = Y.shape
        size = len(weights) * (1 + p + p * (p + 1) // 2) - 1
        return float(0.5 * size * np.log(N * p)) - EM.score(Y, weights, means, covariances)

    @staticmethod
    def shrink(Y, weights, means, covariances):
        found = {}
        for j in range(1, len(weights)):
            for i in range(j):
                w = weights[i] + weights[j]
                a, b = weights[i] / w, weights[j] / w
                mu = a * means[i] + b * means[j]
                R = a * covariances[i] + b * covariances[j] + a * b * np.outer(means[i] - means[j], means[i] - means[j])
                ld = np.linalg.slogdet([R, covariances[i], covariances[j]])[1]
                found[i, j] = len(Y) / 2 * np.dot([w, -weights[i], -weights[j]], ld), (w, mu, R)
        pair = min(found, key=lambda key: found[key][0])
        rows = [row for k, row in enumerate(zip(weights, means, covariances)) if k not in pair]
        rows = sorted(rows + [found[pair][1]], key=lambda row: row[0])
        return tuple(np.array(column) for column in zip(*rows))

    @classmethod
    def search(cls, Y, max_order, initial_means, num_iterations):
        """Returns (final, path): final[M] is the last Snapshot in path[M], which has one per iteration."""
        theta = np.full(max_order, 1 / max_order), initial_means, np.array([np.eye(Y.shape[1])] * max_order)
        path = {}
        for M in range(max_order, 0, -1):
            path[M] = []
            for _ in range(num_iterations):
                theta = EM.maximization(Y, EM.expectation(Y, *theta))
                path[M].append(Snapshot(cls.criterion(Y, *theta), *theta))
            if M > 1:
                theta = cls.shrink(Y, *theta)
        return {M: steps[-1] for M, steps in path.items()}, path


e_step = EM.expectation
m_step = EM.maximization
log_likelihood = EM.score
run_em = EM.fit
mdl = Order.criterion
merge_closest = Order.shrink
estimate_order = Order.search
