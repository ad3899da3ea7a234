import numpy as np


def m_step(Y, P):
    n = np.maximum(P.sum(axis=0), 1e-12)
    mu = P.T @ Y / n[:, None]
    R = np.array([(Y - mu[m]).T @ (P[:, [m]] * (Y - mu[m])) / n[m] for m in range(len(n))])
    return n / n.sum(), mu, R + np.diag([1e-6] * Y.shape[1])
