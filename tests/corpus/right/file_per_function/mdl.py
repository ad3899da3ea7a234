import numpy as np

from log_likelihood import log_likelihood


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    parameter_count = len(weights) * (1 + p + p * (p + 1) // 2) - 1
    cost = -log_likelihood(Y, weights, means, covariances)
    return cost + float(0.5 * parameter_count * np.log(N * p))
