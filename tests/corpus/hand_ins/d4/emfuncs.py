import numpy as np


def log_gauss(Y, mu, R):
    """log of the gaussian density at each row of Y"""
    diff = Y - mu
    q = np.sum(diff * np.linalg.solve(R, diff.T).T, axis=1)
    return -0.5 * q - 0.5 * np.log(np.linalg.det(R)) - 0.5 * Y.shape[1] * np.log(2 * np.pi)


def log_terms(Y, weights, means, covariances):
    """returns the log numerators and their log-sum-exp"""
    T = np.zeros((len(Y), len(weights)))
    for m in range(len(weights)):
        T[:, m] = np.log(weights[m]) + log_gauss(Y, means[m], covariances[m])
    big = np.max(T, axis=1).reshape(-1, 1)
    return T, big + np.log(np.sum(np.exp(T - big), axis=1)).reshape(-1, 1)


def e_step(Y, weights, means, covariances):
    """E step"""
    T, total = log_terms(Y, weights, means, covariances)
    return np.exp(T - total)


def m_step(Y, P):
    """M step"""
    N, p = Y.shape
    M = P.shape[1]
    weights = np.zeros(M)
    means = np.zeros((M, p))
    covariances = np.zeros((M, p, p))
    for m in range(M):
        Nm = np.sum(P[:, m])
        weighted = Y * P[:, [m]]
        weights[m] = Nm / N
        means[m] = np.sum(weighted, axis=0) / Nm
        covariances[m] = np.dot(weighted.T, Y) / Nm - np.outer(means[m], means[m]) + 1e-6 * np.eye(p)
    return weights, means, covariances


def log_likelihood(Y, weights, means, covariances):
    """log likelihood of the data"""
    return float(np.sum(log_terms(Y, weights, means, covariances)[1]))


def run_em(Y, weights, means, covariances, num_iterations):
    """runs EM"""
    ll_list = []
    ll_list.append(log_likelihood(Y, weights, means, covariances))
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        ll_list.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, ll_list


def mdl(Y, weights, means, covariances):
    """MDL criterion"""
    N, p = Y.shape
    M = len(weights)
    num_params = M * (1 + p + (p + 1) * p / 2) - 1
    cost = -log_likelihood(Y, weights, means, covariances)
    return float(cost + 0.5 * num_params * np.log(N))


def merge_closest(Y, weights, means, covariances):
    """merges the two closest clusters"""
    N = len(Y)
    M = len(weights)
    options = []
    for i in range(M):
        for j in range(i + 1, M):
            w = weights[i] + weights[j]
            mu = (weights[i] * means[i] + weights[j] * means[j]) / w
            Ri = covariances[i] + np.outer(means[i] - mu, means[i] - mu)
            Rj = covariances[j] + np.outer(means[j] - mu, means[j] - mu)
            R = (weights[i] * Ri + weights[j] * Rj) / w
            d = N * weights[i] / 2 * np.log(np.linalg.det(R) / np.linalg.det(covariances[i]))
            d += N * weights[j] / 2 * np.log(np.linalg.det(R) / np.linalg.det(covariances[j]))
            options.append((d, i, j, w, mu, R))
    d, i, j, w, mu, R = min(options)
    new_w, new_mu, new_R = [w], [mu], [R]
    for k in range(M):
        if k != i and k != j:
            new_w.append(weights[k])
            new_mu.append(means[k])
            new_R.append(covariances[k])
    return np.array(new_w), np.array(new_mu), np.array(new_R)


def estimate_order(Y, max_order, initial_means, num_iterations):
    """tries all the orders"""
    w = np.ones(max_order) / max_order
    mu = np.array(initial_means)
    R = np.array([np.eye(Y.shape[1]) for _ in range(max_order)])
    mdl_values, parameters, history = {}, {}, []
    count = 0
    for M in range(max_order, 0, -1):
        for _ in range(num_iterations):
            w, mu, R, _ = run_em(Y, w, mu, R, 1)
            count += 1
            history.append([count, mdl(Y, w, mu, R)])
        mdl_values[M] = mdl(Y, w, mu, R)
        parameters[M] = (w, mu, R)
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R)
            history.append([count, mdl(Y, w, mu, R)])
    return mdl_values, parameters, np.array(history)
