import numpy as np


def log_gauss(Y, mu, R):
    # LOG_GAUSS  log of (1) for each row of Y
    U = np.linalg.cholesky(R).T
    Q = (Y - mu) @ np.linalg.inv(U)
    c = Y.shape[1] * np.log(2 * np.pi) + 2 * np.sum(np.log(np.diag(U)))
    return -(c + np.sum(Q ** 2, axis=1)) / 2
