from pathlib import Path

import matplotlib
import numpy as np

matplotlib.use("Agg")
import matplotlib.pyplot as plt  # noqa: E402

HERE = Path(__file__).parent


def weighted_logs(Y, weights, means, covariances):
    result = []
    for pi_m, mu_m, R_m in zip(weights, means, covariances):
        G = np.linalg.cholesky(np.linalg.inv(R_m))
        u = (Y - mu_m) @ G
        result.append(np.log(pi_m) + np.log(np.diag(G)).sum()
                      - 0.5 * np.sum(u ** 2, axis=1) - 0.5 * Y.shape[1] * np.log(2 * np.pi))
    return np.array(result).T


def e_step(Y, weights, means, covariances):
    logs = weighted_logs(Y, weights, means, covariances)
    logs -= logs.max(axis=1)[:, None]
    logs -= np.log(np.exp(logs).sum(axis=1))[:, None]
    return np.exp(logs)


def m_step(Y, P):
    p = Y.shape[1]
    weights, means, covariances = [], [], []
    for column in P.T:
        n = column.sum()
        mu = (column[:, None] * Y).sum(axis=0) / n
        S = (column[:, None] * Y).T @ Y
        weights.append(n / Y.shape[0])
        means.append(mu)
        covariances.append(S / n - np.outer(mu, mu) + 1e-6 * np.eye(p))
    return np.array(weights), np.array(means), np.array(covariances)


def log_likelihood(Y, weights, means, covariances):
    logs = weighted_logs(Y, weights, means, covariances)
    top = logs.max(axis=1)
    return float(top.sum() + np.log(np.exp(logs - top[:, None]).sum(axis=1)).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    likelihoods = []
    for k in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        likelihoods.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, likelihoods


y = np.loadtxt(HERE / "points.csv", delimiter=",")[:, :2]
step8 = run_em(y, np.full(3, 1 / 3), y[:3], np.array([np.eye(2)] * 3), 20)
print("Step 8 cost:", -step8[3][-1])
plt.scatter(y[:, 0], y[:, 1], c=e_step(y, *step8[:3]).argmax(axis=1))
plt.savefig("hard_labels.png")
plt.close()
