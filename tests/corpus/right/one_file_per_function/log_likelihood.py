import numpy as np
from scipy.special import logsumexp

from log_gauss import log_gauss


def log_likelihood(Y, weights, means, covariances):
    # LOG_LIKELIHOOD  scalar value of (3)
    A = np.vstack([log_gauss(Y, means[k], covariances[k]) + np.log(weights[k]) for k in range(np.size(weights))])
    return float(np.sum(logsumexp(A, axis=0)))
