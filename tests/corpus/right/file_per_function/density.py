import numpy as np


def log_density(Y, means, covariances):
    """(N, M) log density of every sample under every component."""
    centered = Y[:, None, :] - means
    distance = np.einsum("nmi,mij,nmj->nm", centered, np.linalg.inv(covariances), centered)
    log_norm = 0.5 * Y.shape[1] * np.log(2 * np.pi) + 0.5 * np.linalg.slogdet(covariances)[1]
    return -0.5 * distance - log_norm
