import numpy as np


def weighted_logpdf(Y, weights, means, covariances):
    cols = []
    for w, mu, R in zip(weights, means, covariances):
        L = np.linalg.cholesky(R)
        z = np.linalg.solve(L, (Y - mu).T)
        cols.append(np.log(w) - np.log(np.diag(L)).sum()
                    - 0.5 * (z ** 2).sum(0) - 0.5 * len(mu) * np.log(2 * np.pi))
    return np.stack(cols, axis=1)


def lse(A):
    top = A.max(axis=1)
    return top + np.log(np.exp(A - top[:, None]).sum(axis=1))


def e_step(Y, weights, means, covariances):
    '''Soft assignments.'''
    A = weighted_logpdf(Y, weights, means, covariances)
    return np.exp(A - lse(A)[:, None])


def m_step(Y, P):
    '''New parameters from soft assignments.'''
    n = P.sum(0)
    b = np.einsum('nm,ni->mi', P, Y)
    S = np.einsum('nm,ni,nj->mij', P, Y, Y)
    mu = b / n[:, None]
    R = S / n[:, None, None] - np.einsum('mi,mj->mij', mu, mu)
    return n / len(Y), mu, R + 1e-6 * np.eye(Y.shape[1])


def log_likelihood(Y, weights, means, covariances):
    '''Total log likelihood.'''
    return float(lse(weighted_logpdf(Y, weights, means, covariances)).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    '''EM loop.'''
    lls = []
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        lls.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, lls


def mdl(Y, weights, means, covariances):
    '''Cost plus penalty.'''
    N, p = Y.shape
    L = len(weights) * (1 + p + p * (p + 1) // 2) - 1
    return -log_likelihood(Y, weights, means, covariances) + L / 2 * float(np.log(N * p))


def pool(w, mu, R):
    centre = w @ mu / w.sum()
    d = mu - centre
    return w.sum(), centre, np.tensordot(w, R + d[:, :, None] * d[:, None, :], 1) / w.sum()


def merge_closest(Y, weights, means, covariances):
    '''One component fewer.'''
    M = len(weights)
    logdet = np.linalg.slogdet(covariances)[1]
    D = np.full((M, M), np.inf)
    for i in range(M):
        for j in range(i + 1, M):
            k = [i, j]
            R = pool(weights[k], means[k], covariances[k])[2]
            D[i, j] = len(Y) / 2 * weights[k] @ (np.linalg.slogdet(R)[1] - logdet[k])
    k = list(np.unravel_index(D.argmin(), D.shape))
    rest = [i for i in range(M) if i not in k]
    w, mu, R = pool(weights[k], means[k], covariances[k])
    return (np.append(weights[rest], w), np.vstack([means[rest], mu]),
            np.concatenate([covariances[rest], R[None]]))


def estimate_order(Y, max_order, initial_means, num_iterations):
    '''Fit, score, merge, repeat.'''
    w = np.ones(max_order) / max_order
    mu = np.array(initial_means, dtype=float)
    R = np.array([np.eye(Y.shape[1])] * max_order)
    fits, curves = {}, {}
    for M in reversed(range(1, max_order + 1)):
        curves[M] = [mdl(Y, w, mu, R)]
        for _ in range(num_iterations):
            w, mu, R, _ = run_em(Y, w, mu, R, 1)
            curves[M].append(mdl(Y, w, mu, R))
        fits[M] = (curves[M][-1], w, mu, R)
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R)
    return fits, curves
