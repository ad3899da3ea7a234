import numpy as np


def merge_closest(Y, weights, means, covariances):
    # MERGE_CLOSEST  one component fewer
    n = np.size(Y, 0) * weights
    K = np.size(weights)
    dmin = np.inf
    for a in range(0, K - 1):
        for b in range(a + 1, K):
            mu = (n[a] * means[a] + n[b] * means[b]) / (n[a] + n[b])
            Sa = covariances[a] + np.outer(means[a] - mu, means[a] - mu)
            Sb = covariances[b] + np.outer(means[b] - mu, means[b] - mu)
            S = (n[a] * Sa + n[b] * Sb) / (n[a] + n[b])
            g = np.log(np.linalg.det(S) / np.linalg.det(covariances[[a, b]]))
            d = (n[a] * g[0] + n[b] * g[1]) / 2
            if d < dmin:
                dmin, ia, ib, mubest, Sbest = d, a, b, mu, S
    w2, mu2, S2 = weights.copy(), means.copy(), covariances.copy()
    w2[ia] = weights[ia] + weights[ib]
    mu2[ia] = mubest
    S2[ia] = Sbest
    idx = np.arange(K) != ib
    return w2[idx], mu2[idx], S2[idx]
