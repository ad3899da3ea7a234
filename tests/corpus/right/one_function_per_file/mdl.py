import math

from log_likelihood import log_likelihood


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    L = len(weights) * (1 + p + sum(range(p + 1))) - 1
    return L * (math.log(N) + math.log(p)) / 2 - log_likelihood(Y, weights, means, covariances)
