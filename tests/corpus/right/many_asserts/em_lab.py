import numpy as np


def lse(v):
    """log-sum-exp down the first axis"""
    big = np.max(v, axis=0)
    return big + np.log(np.sum(np.exp(v - big), axis=0))


def log_pi_times_density(Y, weights, means, covariances):
    assert isinstance(Y, np.ndarray) and Y.ndim == 2
    N, p = Y.shape
    M = weights.shape[0]
    assert means.shape == (M, p), means.shape
    assert covariances.shape == (M, p, p), covariances.shape
    assert np.isclose(weights.sum(), 1.0)
    v = np.zeros((M, N))
    for m in range(M):
        sign, logdet = np.linalg.slogdet(covariances[m])
        assert sign > 0, "bad covariance"
        e = Y - means[m]
        dist2 = np.einsum("ni,ij,nj->n", e, np.linalg.inv(covariances[m]), e)
        v[m] = np.log(weights[m]) - p / 2 * np.log(2 * np.pi) - logdet / 2 - dist2 / 2
    return v


def e_step(Y, weights, means, covariances):
    v = log_pi_times_density(Y, weights, means, covariances)
    P = np.exp(v - lse(v)).T
    assert np.allclose(P.sum(axis=1), 1.0)
    return P


def m_step(Y, P):
    assert Y.shape[0] == P.shape[0]
    N, p = Y.shape
    Nbar = np.sum(P, axis=0)
    assert np.all(Nbar > 0), "empty cluster"
    means = np.array([P[:, m] @ Y / Nbar[m] for m in range(len(Nbar))])
    covariances = np.zeros((len(Nbar), p, p))
    for m in range(len(Nbar)):
        e = Y - means[m]
        covariances[m] = np.einsum("n,ni,nj->ij", P[:, m], e, e) / Nbar[m]
        covariances[m] += np.eye(p) * 1e-6
        assert np.allclose(covariances[m], covariances[m].T)
    return Nbar / N, means, covariances


def log_likelihood(Y, weights, means, covariances):
    total = float(np.sum(lse(log_pi_times_density(Y, weights, means, covariances))))
    assert np.isfinite(total)
    return total


def run_em(Y, weights, means, covariances, num_iterations):
    assert num_iterations >= 1
    lls = [log_likelihood(Y, weights, means, covariances)]
    while len(lls) <= num_iterations:
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        lls.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, lls[1:]


def L_of(M, p):
    return M * (1 + p + (p + 1) * p // 2) - 1


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    return -log_likelihood(Y, weights, means, covariances) + 0.5 * L_of(len(weights), p) * np.log(N * p)


def combine(w1, m1, R1, w2, m2, R2):
    w = w1 + w2
    m = (w1 * m1 + w2 * m2) / w
    c1, c2 = (m1 - m).reshape(-1, 1), (m2 - m).reshape(-1, 1)
    return w, m, (w1 * (R1 + c1 @ c1.T) + w2 * (R2 + c2 @ c2.T)) / w


def merge_closest(Y, weights, means, covariances):
    M = len(weights)
    assert M >= 2, "nothing to merge"
    comp = [(weights[m], means[m], covariances[m]) for m in range(M)]
    det = np.linalg.det
    d = {}
    for i in range(M):
        for j in range(i + 1, M):
            R = combine(*comp[i], *comp[j])[2]
            d[i, j] = len(Y) / 2 * (weights[i] * np.log(det(R) / det(covariances[i]))
                                    + weights[j] * np.log(det(R) / det(covariances[j])))
    i, j = min(d, key=d.get)
    comp[i] = combine(*comp[i], *comp[j])
    del comp[j]
    new_w, new_m, new_R = (np.array(c) for c in zip(*comp))
    assert len(new_w) == M - 1 and np.isclose(new_w.sum(), 1.0)
    return new_w, new_m, new_R


def estimate_order(Y, max_order, initial_means, num_iterations):
    """MDL[M] and theta[M] are indexed by the order itself, so slot 0 is unused."""
    N, p = Y.shape
    assert initial_means.shape == (max_order, p)
    w, m, R = np.ones(max_order) / max_order, initial_means, np.array([np.eye(p)] * max_order)
    MDL = np.full(max_order + 1, np.inf)
    theta = [None] * (max_order + 1)
    per_iter = np.full((max_order + 1, num_iterations), np.nan)
    for M in range(max_order, 0, -1):
        assert len(w) == M
        w, m, R, lls = run_em(Y, w, m, R, num_iterations)
        MDL[M] = mdl(Y, w, m, R)
        theta[M] = (w, m, R)
        per_iter[M] = 0.5 * L_of(M, p) * np.log(N * p) - np.array(lls)
        if M > 1:
            w, m, R = merge_closest(Y, w, m, R)
    return MDL, theta, per_iter


assert L_of(3, 2) == 17
