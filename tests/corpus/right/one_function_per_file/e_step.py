import numpy as np
from utils import shifted_joint


def e_step(Y, weights, means, covariances):
    P = np.exp(shifted_joint(Y, weights, means, covariances)[0])
    return P / P.sum(axis=1, keepdims=True)
