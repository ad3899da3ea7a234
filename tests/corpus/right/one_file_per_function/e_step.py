import numpy as np
from scipy.special import logsumexp

from log_gauss import log_gauss


def e_step(Y, weights, means, covariances):
    # E_STEP  N-by-M posteriors
    K = np.size(weights)
    logR = np.zeros((np.size(Y, 0), K))
    for k in range(K):
        logR[:, k] = log_gauss(Y, means[k, :], covariances[k, :, :]) + np.log(weights[k])
    T = logsumexp(logR, axis=1)
    return np.exp(logR - T.reshape(-1, 1))
