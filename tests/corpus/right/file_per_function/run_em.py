from e_step import e_step
from log_likelihood import log_likelihood
from m_step import m_step


def run_em(Y, weights, means, covariances, num_iterations):
    log_likelihoods = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        log_likelihoods.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, log_likelihoods
