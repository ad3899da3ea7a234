import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import logsumexp

from gmmlab.config import CFG


def _joint(Y, weights, means, covariances):
    out = []
    for w, mu, L in zip(weights, means, np.linalg.cholesky(covariances)):
        z = solve_triangular(L, (Y - mu).T, lower=True)
        out.append(np.log(w) - np.linalg.norm(z, axis=0) ** 2 / 2 - np.log(np.sqrt(2 * np.pi) * L.diagonal()).sum())
    return np.array(out).T


def e_step(Y, weights, means, covariances):
    joint = _joint(Y, weights, means, covariances)
    return np.exp(joint - logsumexp(joint, axis=1)[:, None])


def m_step(Y, P):
    augmented = np.c_[np.ones(len(Y)), Y]
    stats = np.einsum("nm,ni,nj->mij", P, augmented, augmented)
    counts = stats[:, 0, 0]
    moments = stats / counts[:, None, None]
    R = moments[:, 1:, 1:] - moments[:, 1:, :1] @ moments[:, :1, 1:]
    return counts / len(Y), moments[:, 0, 1:], R + CFG.ridge * np.eye(Y.shape[1])


def log_likelihood(Y, weights, means, covariances):
    return float(logsumexp(_joint(Y, weights, means, covariances), axis=1).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    theta = weights, means, covariances
    history = [log_likelihood(Y, *theta)]
    for _ in range(num_iterations):
        theta = m_step(Y, e_step(Y, *theta))
        history.append(log_likelihood(Y, *theta))
    return (*theta, history)
