import logging
import time
from collections import Counter
from functools import wraps

import numpy as np

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s",
                    handlers=[logging.StreamHandler(), logging.FileHandler("lab6.log", mode="w")])
log = logging.getLogger("lab6")
SECONDS = Counter()


def timed(fn):
    @wraps(fn)
    def wrapper(*args, **kwargs):
        began = time.perf_counter()
        try:
            return fn(*args, **kwargs)
        finally:
            SECONDS[fn.__name__] += time.perf_counter() - began
    return wrapper


def _log_weighted(Y, weights, means, covariances):
    dim = Y.shape[1]
    result = np.zeros((Y.shape[0], len(weights)))
    for k, cov in enumerate(covariances):
        centered = Y - means[k]
        precision = np.linalg.inv(cov)
        exponent = -0.5 * np.einsum("ij,ij->i", centered @ precision, centered)
        log_coef = -0.5 * dim * np.log(2 * np.pi) - 0.5 * np.linalg.slogdet(cov)[1]
        result[:, k] = np.log(weights[k]) + log_coef + exponent
    return result


@timed
def e_step(Y, weights, means, covariances):
    logs = _log_weighted(Y, weights, means, covariances)
    scaled = np.exp(logs - logs.max(axis=1, keepdims=True))
    return scaled / scaled.sum(axis=1, keepdims=True)


@timed
def m_step(Y, P):
    count, dim = Y.shape
    soft_counts = P.sum(axis=0)
    if soft_counts.min() < dim + 1:
        log.warning("a component holds only %.2f samples", soft_counts.min())
    means = np.zeros((P.shape[1], dim))
    covariances = np.zeros((P.shape[1], dim, dim))
    for k, n_k in enumerate(soft_counts):
        means[k] = P[:, k] @ Y / n_k
        covariances[k] = (Y.T * P[:, k]) @ Y / n_k - np.outer(means[k], means[k])
        covariances[k] += 1e-6 * np.eye(dim)
    return soft_counts / count, means, covariances


@timed
def log_likelihood(Y, weights, means, covariances):
    logs = _log_weighted(Y, weights, means, covariances)
    row_max = logs.max(axis=1)
    return float(np.sum(row_max + np.log(np.exp(logs - row_max[:, None]).sum(axis=1))))


@timed
def run_em(Y, weights, means, covariances, num_iterations, history=None):
    history = [] if history is None else history
    previous = log_likelihood(Y, weights, means, covariances)
    for it in range(num_iterations):
        posteriors = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, posteriors)
        current = log_likelihood(Y, weights, means, covariances)
        history.append(current)
        if abs(current - previous) < 1e-4 * abs(previous):
            log.debug("flat at iteration %d", it + 1)
        previous = current
    log.info("M=%d finished with cost %.3f", len(weights), -previous)
    return weights, means, covariances, history
