"""The four EM functions."""
import numpy as np


def weighted_log_density(Y, weights, means, covariances) -> np.ndarray:
    centred = Y[:, None, :] - means[None]
    quad = np.einsum("nmi,mij,nmj->nm", centred, np.linalg.inv(covariances), centred)
    return np.log(weights) - (quad + np.linalg.slogdet(2 * np.pi * covariances)[1]) / 2


def e_step(Y, weights, means, covariances) -> np.ndarray:
    """Responsibilities."""
    table = weighted_log_density(Y, weights, means, covariances)
    return np.exp(table - np.logaddexp.reduce(table, axis=1)[:, None])


def m_step(Y, P) -> tuple:
    """Weighted moments."""
    share = P / P.sum(0)
    means = share.T @ Y
    spread = [((Y - c) * s[:, None]).T @ (Y - c) for c, s in zip(means, share.T)]
    return P.mean(0), means, np.stack(spread) + 1e-6 * np.identity(Y.shape[1])


def log_likelihood(Y, weights, means, covariances) -> float:
    """Total log likelihood in nats."""
    table = weighted_log_density(Y, weights, means, covariances)
    return np.logaddexp.reduce(table, axis=1).sum().item()


def run_em(Y, weights, means, covariances, num_iterations) -> tuple:
    """Alternate the two steps, logging after each iteration."""
    model, record = (weights, means, covariances), []
    for _ in range(num_iterations):
        model = m_step(Y, e_step(Y, *model))
        record.append(log_likelihood(Y, *model))
    return (*model, record)
