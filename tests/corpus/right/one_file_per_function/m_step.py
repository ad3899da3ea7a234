import numpy as np


def m_step(Y, P):
    # M_STEP  new weights, means and covariances
    n, d = Y.shape
    K = np.size(P, 1)
    nk = np.sum(P, 0)
    mu = np.diag(1 / nk) @ P.T @ Y
    Sigma = np.zeros((K, d, d))
    for k in range(K):
        Xo = Y - np.tile(mu[k], (n, 1))
        Xo = Xo * np.sqrt(P[:, [k]])
        Sigma[k] = Xo.T @ Xo / nk[k] + np.eye(d) * 1e-6
    return nk / n, mu, Sigma
