import numpy as np


def m_step(Y, P):
    N, p = Y.shape
    N_bar = P.sum(axis=0)
    b_bar = P.T @ Y
    S_bar = np.einsum("nm,ni,nj->mij", P, Y, Y)
    weights = N_bar / N
    means = b_bar / N_bar[:, None]
    covariances = S_bar / N_bar[:, None, None] - np.einsum("mi,mj->mij", means, means)
    return weights, means, covariances + 1e-6 * np.eye(p)
