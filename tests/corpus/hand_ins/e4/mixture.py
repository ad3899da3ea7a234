"""EM and MDL order selection for Gaussian mixtures."""
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import logsumexp, softmax

RIDGE = 1e-6


class Search(NamedTuple):
    mdl: dict
    theta: dict
    path: np.ndarray


def _scores(Y, weights, means, covariances):
    rows = []
    for w, mu, C in zip(weights, means, np.linalg.cholesky(covariances)):
        z = solve_triangular(C, (Y - mu).T, lower=True)
        rows.append(np.log(w) - np.log(np.diag(C)).sum() - 0.5 * (z * z + np.log(2 * np.pi)).sum(0))
    return np.array(rows).T


def e_step(Y, weights, means, covariances) -> np.ndarray:
    """Responsibilities."""
    return softmax(_scores(Y, weights, means, covariances), axis=1)


def m_step(Y, P) -> tuple:
    """Weighted ML estimates."""
    n, b = P.sum(0), P.T @ Y
    S = [Y.T @ (q[:, None] * Y) for q in P.T]
    R = np.array([Sm / nm - np.outer(bm, bm) / nm**2 for nm, bm, Sm in zip(n, b, S)])
    return n / len(Y), b / n[:, None], (R + R.swapaxes(1, 2)) / 2 + RIDGE * np.eye(Y.shape[1])


def log_likelihood(Y, weights, means, covariances) -> float:
    """Incomplete-data log likelihood."""
    return logsumexp(_scores(Y, weights, means, covariances), axis=1).sum().item()


def run_em(Y, weights, means, covariances, num_iterations) -> tuple:
    """A fixed number of EM sweeps."""
    ell = []
    for _ in range(num_iterations):
        resp = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, resp)
        ell.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, ell


def mdl(Y, weights, means, covariances) -> float:
    """Penalised cost."""
    M, p = means.shape
    n_params = (M - 1) + M * p + M * p * (p + 1) // 2
    return float(n_params * np.log(len(Y) * p) / 2 - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances) -> tuple:
    """Reduce the order by one."""
    i, j = np.triu_indices(len(weights), k=1)
    w = weights[i] + weights[j]
    t = (weights[i] / w)[:, None]
    mu = t * means[i] + (1 - t) * means[j]
    gap, t = means[i] - means[j], t[:, None]
    R = t * covariances[i] + (1 - t) * covariances[j] + t * (1 - t) * np.einsum("ka,kb->kab", gap, gap)
    own = weights * np.linalg.slogdet(covariances)[1]
    k = np.argmin(len(Y) / 2 * (w * np.linalg.slogdet(R)[1] - own[i] - own[j]))
    return tuple(np.concatenate([new[k:k + 1], np.delete(old, [i[k], j[k]], 0)])
                 for old, new in ((weights, w), (means, mu), (covariances, R)))


def initial(mu):
    """Uniform weights, unit covariances."""
    return np.ones(len(mu)) / len(mu), mu, np.array([np.eye(len(v)) for v in mu])


def estimate_order(Y, max_order, initial_means, num_iterations) -> Search:
    """Agglomerative order search."""
    theta, values, thetas, path = initial(initial_means), {}, {}, []
    for done, M in enumerate(range(max_order, 0, -1)):
        if done:
            theta = merge_closest(Y, *theta)
            path.append((done * num_iterations, mdl(Y, *theta), 1))
        *theta, ell = run_em(Y, *theta, num_iterations)
        values[M], thetas[M] = mdl(Y, *theta), theta
        path += [(done * num_iterations + k, values[M] + ell[-1] - v, 0) for k, v in enumerate(ell, 1)]
    return Search(values, thetas, np.array(path))
