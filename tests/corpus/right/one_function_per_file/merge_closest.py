import numpy as np


def merge_closest(Y, weights, means, covariances):
    M, lowest = len(weights), np.inf
    for i, j in np.ndindex(M, M):
        if i <= j:
            continue
        mask = np.isin(np.arange(M), (i, j))
        f = weights[mask] / weights[mask].sum()
        mu = f @ means[mask]
        R = np.tensordot(f, covariances[mask], 1) + (means[mask] - mu).T * f @ (means[mask] - mu)
        d = len(Y) / 2 * weights[mask] @ (np.linalg.slogdet(R)[1] - np.linalg.slogdet(covariances[mask])[1])
        if d < lowest:
            lowest = d
            result = (np.r_[weights[mask].sum(), weights[~mask]], np.r_[[mu], means[~mask]], np.r_[[R], covariances[~mask]])
    return result
