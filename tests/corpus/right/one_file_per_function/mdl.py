import numpy as np

from log_likelihood import log_likelihood


def mdl(Y, weights, means, covariances):
    # MDL  scalar value of (12)
    n, d = Y.shape
    nparam = np.size(weights) * (1 + d + d * (d + 1) / 2) - 1
    return float(nparam * np.log(n * d) / 2 - log_likelihood(Y, weights, means, covariances))
