# %% Imports
import numpy as np

np.set_printoptions(precision=4, suppress=True)


# %% Densities
def log_pdf(Y, mu, R):
    p = len(mu)
    diff = Y - mu
    quad = np.einsum("ij,ij->i", diff @ np.linalg.inv(R), diff)
    return -p / 2 * np.log(2 * np.pi) - 0.5 * np.log(np.linalg.det(R)) - 0.5 * quad


def log_sum_exp(A):
    c = A.max(axis=1, keepdims=True)
    return c + np.log(np.exp(A - c).sum(axis=1, keepdims=True))


# %% Step 6
def e_step(Y, weights, means, covariances):
    M = len(weights)
    log_num = np.array([np.log(weights[m]) + log_pdf(Y, means[m], covariances[m]) for m in range(M)]).T
    P = np.exp(log_num - log_sum_exp(log_num))
    return P


def m_step(Y, P):
    N, p = Y.shape
    weights, means, covariances = [], [], []
    for m in range(P.shape[1]):
        Nm = np.sum(P[:, m])
        bm = Y.T @ P[:, m]
        Sm = Y.T @ (P[:, m:m + 1] * Y)
        weights.append(Nm / N)
        means.append(bm / Nm)
        covariances.append(Sm / Nm - np.outer(bm, bm) / Nm**2 + 1e-6 * np.eye(p))
    return np.array(weights), np.array(means), np.array(covariances)


def log_likelihood(Y, weights, means, covariances):
    terms = np.array([np.log(w) + log_pdf(Y, mu, R) for w, mu, R in zip(weights, means, covariances)]).T
    return float(log_sum_exp(terms).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    ll_list = []
    for i in range(1, num_iterations + 1):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        ll_list.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, ll_list


# %% Order selection
def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    M = len(weights)
    L = M * (1 + p + (p + 1) * p / 2) - 1
    return -log_likelihood(Y, weights, means, covariances) + 0.5 * L * np.log(N * p)


def merge_closest(Y, weights, means, covariances):
    N = Y.shape[0]
    candidates = []
    for a in range(len(weights)):
        for b in range(a + 1, len(weights)):
            pi = weights[a] + weights[b]
            mu = (weights[a] * means[a] + weights[b] * means[b]) / pi
            u, v = means[a] - mu, means[b] - mu
            R = (weights[a] * (covariances[a] + np.outer(u, u)) + weights[b] * (covariances[b] + np.outer(v, v))) / pi
            d = N * weights[a] / 2 * np.log(np.linalg.det(R) / np.linalg.det(covariances[a]))
            d += N * weights[b] / 2 * np.log(np.linalg.det(R) / np.linalg.det(covariances[b]))
            candidates.append({"d": d, "pair": [a, b], "pi": pi, "mu": mu, "R": R})
    c = min(candidates, key=lambda c: c["d"])
    return (np.append(np.delete(weights, c["pair"]), c["pi"]),
            np.append(np.delete(means, c["pair"], axis=0), [c["mu"]], axis=0),
            np.append(np.delete(covariances, c["pair"], axis=0), [c["R"]], axis=0))


def estimate_order(Y, max_order, initial_means, num_iterations):
    N, p = Y.shape
    weights = np.ones(max_order) / max_order
    means = initial_means.copy()
    covariances = np.array([np.eye(p)] * max_order)
    scores, clusters, curve = [], {}, {}
    for M in range(max_order, 0, -1):
        weights, means, covariances, ll_list = run_em(Y, weights, means, covariances, num_iterations)
        penalty = 0.5 * (M * (1 + p + (p + 1) * p / 2) - 1) * np.log(N * p)
        for i, ll in enumerate(ll_list, start=1):
            curve[(M, i)] = penalty - ll
        scores.append((M, mdl(Y, weights, means, covariances)))
        clusters[M] = [{"weight": w, "mean": mu, "cov": R} for w, mu, R in zip(weights, means, covariances)]
        if M > 1:
            weights, means, covariances = merge_closest(Y, weights, means, covariances)
            curve[(M, "merge")] = mdl(Y, weights, means, covariances)
    return scores, clusters, curve


# %% Quick sanity check
rng = np.random.default_rng(0)
toy = np.vstack([rng.normal(-3, 1, (40, 2)), rng.normal(3, 1, (40, 2))])
print("toy MDL:", estimate_order(toy, 3, toy[[0, 40, 1]], 5)[0])
