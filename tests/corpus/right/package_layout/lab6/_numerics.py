import numpy as np
from scipy.linalg import cho_factor, cho_solve


def log_normal(Y, mean, cov):
    factor = cho_factor(cov)
    resid = (Y - mean).T
    quad = (resid * cho_solve(factor, resid)).sum(axis=0)
    logdet = 2.0 * np.log(factor[0].diagonal()).sum()
    return -0.5 * (quad + logdet + len(mean) * np.log(2.0 * np.pi))


def row_lse(A):
    peak = A.max(axis=1, keepdims=True)
    return peak + np.log(np.exp(A - peak).sum(axis=1, keepdims=True))
