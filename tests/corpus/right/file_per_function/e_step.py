import numpy as np
from scipy.special import logsumexp

from density import log_density


def e_step(Y, weights, means, covariances):
    numerator = log_density(Y, means, covariances) + np.log(weights)
    return np.exp(numerator - logsumexp(numerator, axis=1, keepdims=True))
