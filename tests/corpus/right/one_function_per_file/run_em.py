from e_step import e_step
from log_likelihood import log_likelihood
from m_step import m_step


def run_em(Y, weights, means, covariances, num_iterations):
    recorded = []
    for _ in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        recorded.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, recorded
