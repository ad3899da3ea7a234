import numpy as np
from scipy.special import logsumexp

from density import log_density


def log_likelihood(Y, weights, means, covariances):
    per_point = logsumexp(log_density(Y, means, covariances), b=weights, axis=1)
    return float(np.sum(per_point))
