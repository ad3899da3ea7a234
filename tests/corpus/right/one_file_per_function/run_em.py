from e_step import e_step
from log_likelihood import log_likelihood
from m_step import m_step


def run_em(Y, weights, means, covariances, num_iterations):
    # RUN_EM  llh[0] is the starting value
    w, mu, Sigma = weights, means, covariances
    llh = [log_likelihood(Y, w, mu, Sigma)]
    for _ in range(1, num_iterations + 1):
        R = e_step(Y, w, mu, Sigma)
        w, mu, Sigma = m_step(Y, R)
        llh.append(log_likelihood(Y, w, mu, Sigma))
    return w, mu, Sigma, llh
