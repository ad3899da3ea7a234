import numpy as np
from utils import shifted_joint


def log_likelihood(Y, weights, means, covariances):
    rest, top = shifted_joint(Y, weights, means, covariances)
    return float(top.sum() + np.log(np.exp(rest).sum(axis=1)).sum())
