import matplotlib.pyplot as plt
import numpy as np

from part1 import log_likelihood, run_em, y


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    M = weights.size
    L = M + M * p + M * p * (p + 1) / 2 - 1
    return float(L * np.log(N * p) / 2 - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    M = weights.size
    d_min = np.inf
    for i, j in np.ndindex(M, M):
        if i >= j:
            continue
        alpha = weights[i] / (weights[i] + weights[j])
        mu = alpha * means[i] + (1 - alpha) * means[j]
        R = alpha * (covariances[i] + np.outer(means[i] - mu, means[i] - mu))
        R += (1 - alpha) * (covariances[j] + np.outer(means[j] - mu, means[j] - mu))
        term_i = weights[i] * np.log(np.linalg.det(R) / np.linalg.det(covariances[i]))
        term_j = weights[j] * np.log(np.linalg.det(R) / np.linalg.det(covariances[j]))
        d = len(Y) / 2 * (term_i + term_j)
        if d < d_min:
            d_min, keep, drop, mu_best, R_best = d, i, j, mu, R
    w_out, mu_out, R_out = weights.copy(), means.copy(), covariances.copy()
    w_out[keep] += w_out[drop]
    mu_out[keep] = mu_best
    R_out[keep] = R_best
    return np.delete(w_out, drop), np.delete(mu_out, drop, 0), np.delete(R_out, drop, 0)


def estimate_order(Y, max_order, initial_means, num_iterations):
    pi = np.full(max_order, 1 / max_order)
    mu = np.array(initial_means)
    R = np.array([np.identity(Y.shape[1]) for _ in range(max_order)])
    out = {}
    for M in range(max_order, 0, -1):
        before = mdl(Y, pi, mu, R)
        pi, mu, R, ll = run_em(Y, pi, mu, R, num_iterations)
        after = mdl(Y, pi, mu, R)
        out[f"M={M}"] = {"initial_mdl": before, "final_mdl": after, "pi": pi, "mu": mu, "R": R,
                         "log_likelihoods": ll, "mdl_curve": [after + ll[-1] - v for v in ll]}
        if M > 1:
            pi, mu, R = merge_closest(Y, pi, mu, R)
    return out


search = estimate_order(y, 9, y[:9], 20)
plt.bar(list(search), [entry["final_mdl"] for entry in search.values()])
plt.savefig("mdl_by_order.png")
