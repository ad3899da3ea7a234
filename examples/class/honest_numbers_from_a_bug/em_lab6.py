"""Lab 6, everything in one file."""
import math
from itertools import permutations

import numpy as np
from matplotlib import pyplot as plt

TRUE_W = np.array([0.4, 0.4, 0.2])
TRUE_M = np.array([[2, 2], [-2, -2], [5.5, 2]])
TRUE_C = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])


def log_gauss(Y, mean, cov):
    """Log of (1) for each row."""
    lam, vec = np.linalg.eigh(cov)
    return -0.5 * ((((Y - mean) @ vec) ** 2 / lam).sum(1) + np.log(math.tau * lam).sum())


def joint_and_total(Y, weights, means, covariances):
    """Log numerators (M, N) and log denominators (N,) of (6)."""
    J = np.array([math.log(weights[m]) + log_gauss(Y, means[m], covariances[m]) for m in range(len(weights))])
    peak = J.max(0)
    return J, peak + np.log(np.exp(J - peak).sum(0))


def e_step(Y, weights, means, covariances):
    """E-step."""
    J, total = joint_and_total(Y, weights, means, covariances)
    return np.exp(J - total).T


def m_step(Y, P):
    """M-step."""
    count = np.sum(P, 0)
    first = np.dot(P.T, Y)
    covs = [np.dot(Y.T, P[:, m, None] * Y) / count[m] - np.outer(first[m], first[m]) / count[m] ** 2
            for m in range(count.size)]
    return count / len(Y), first / count.reshape(-1, 1), np.array(covs) + np.eye(Y.shape[1]) * 1e-6


def log_likelihood(Y, weights, means, covariances):
    """Total log likelihood."""
    return math.fsum(joint_and_total(Y, weights, means, covariances)[1])


def run_em(Y, weights, means, covariances, num_iterations):
    """EM loop."""
    log = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        resp = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, resp)
        log += [log_likelihood(Y, weights, means, covariances)]
    return weights, means, covariances, log


def mdl(Y, weights, means, covariances):
    """Cost plus penalty."""
    N, p = Y.shape
    size = len(weights) * (1 + p + (p + 1) * p / 2) - 1
    return -log_likelihood(Y, weights, means, covariances) + 0.5 * size * math.log(N)


def merge_closest(Y, weights, means, covariances):
    """Drop the order by one."""
    table = {}
    for a, b in permutations(range(len(weights)), 2):
        if a > b:
            continue
        wa, wb = weights[a], weights[b]
        mean = (wa * means[a] + wb * means[b]) / (wa + wb)
        ea, eb = (means[a] - mean)[:, None], (means[b] - mean)[:, None]
        cov = (wa * (covariances[a] + ea @ ea.T) + wb * (covariances[b] + eb @ eb.T)) / (wa + wb)
        la, lb, lab = np.log(np.linalg.det([covariances[a], covariances[b], cov]))
        table[a, b] = (len(Y) * (wa * (lab - la) + wb * (lab - lb)) / 2, wa + wb, mean, cov)
    a, b = min(table, key=lambda k: table[k][0])
    keep = np.arange(len(weights)) != b
    W, U, C = weights[keep], means[keep], covariances[keep]
    W[a], U[a], C[a] = table[a, b][1:]
    return W, U, C


def flat_start(means):
    """Initialization (11) for any order."""
    k, p = means.shape
    return np.ones(k) / k, means, np.array([np.eye(p) for _ in range(k)])


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Merge search."""
    th = flat_start(initial_means)
    mdl_of, theta_of, per_iter = {}, {}, {}
    for M in range(max_order, 0, -1):
        per_iter[M] = [mdl(Y, *th)]
        for _ in range(num_iterations):
            th = run_em(Y, *th, 1)[:3]
            per_iter[M].append(mdl(Y, *th))
        mdl_of[M], theta_of[M] = per_iter[M][-1], th
        if M != 1:
            th = merge_closest(Y, *th)
    return mdl_of, theta_of, per_iter


def generate():
    """Step 4."""
    rng = np.random.default_rng(0)
    X, Y = [], []
    for _ in range(500):
        k = int(np.searchsorted(np.cumsum(TRUE_W), rng.random()))
        X.append(k)
        Y.append(TRUE_M[k] + np.linalg.cholesky(TRUE_C[k]) @ rng.normal(size=2))
    np.save("Y.npy", Y)
    np.save("X.npy", X)


def write(name, **labels):
    """Label and save the current figure."""
    plt.gca().set(**labels)
    plt.savefig(name + ".png", dpi=70, bbox_inches="tight")
    plt.close()


if __name__ == "__main__":
    generate()
    Y, X = np.load("Y.npy"), np.load("X.npy")
    truth = TRUE_W, TRUE_M, TRUE_C
    dots = plt.scatter(*Y.T, c=X, s=12, cmap="Dark2")
    plt.legend(*dots.legend_elements(), title="class")
    write("fig1", aspect="equal")

    Q = e_step(np.vstack((Y, (200, 200))), *truth)
    print("check 1", abs(Q.sum(1) - 1).max(), Q[-1])
    got = m_step(Y, np.eye(3)[X])
    print("check 2", got[0], np.bincount(X) / 500, abs(got[1] - [Y[X == k].mean(0) for k in range(3)]).max(),
          abs(got[2] - [np.cov(Y[X == k].T, bias=True) for k in range(3)]).max())
    got = run_em(Y, *truth, 20)
    print("check 4", np.diff(got[3]).min(), [abs(got[i] - truth[i]).max() for i in range(3)])

    *th, log = run_em(Y, *flat_start(Y[:3]), 20)
    plt.plot(range(1, 21), [-v for v in log[1:]], marker="d")
    write("fig2", xlabel="Iteration", ylabel="Cost")
    best = sorted(permutations(range(3)), key=lambda q: sum(math.dist(th[1][j], TRUE_M[i]) for i, j in enumerate(q)))[0]
    th = [part[list(best)] for part in th]
    print(log[-3:], *[part.round(3) for part in th], sep="\n")
    Xhat = e_step(Y, *th).argmax(1)
    print("errors", (Xhat != X).sum())
    plt.scatter(*Y.T, c=Xhat, s=12, cmap="Dark2")
    plt.scatter(*th[1].T, c="red", marker="^", s=90)
    write("fig3", aspect="equal")

    logs = [log]
    plt.figure(figsize=(10, 5.6))
    for s in range(5):
        *th, log = run_em(Y, *flat_start(Y[np.random.default_rng(s).choice(500, size=3, replace=False)]), 20)
        logs.append(log)
        print(s, round(-log[-1], 3), th[0].round(2), th[1].round(1).tolist())
        plt.subplot(2, 3, s + 1, aspect="equal", title=f"s = {s}: cost {-log[-1]:.0f}")
        plt.scatter(*Y.T, c=e_step(Y, *th).argmax(1), s=5, cmap="Dark2")
        plt.scatter(*th[1].T, c="red", marker="^", s=50)
    write("fig5")
    for log in logs:
        plt.plot(range(1, 21), [-v for v in log[1:]])
    plt.legend(["Step 8"] + [f"s = {s}" for s in range(5)])
    write("fig4", xlabel="Iteration", ylabel="Cost")

    mdl_of, theta_of, per_iter = estimate_order(Y, 9, Y[:9], 20)
    print({M: round(v, 1) for M, v in mdl_of.items()}, -log_likelihood(Y, *theta_of[3]))
    for M, vals in per_iter.items():
        t0 = 20 * (9 - M)
        plt.plot(range(t0 + 1, t0 + 21), vals[1:], "b.", ms=3)
        if M < 9:
            plt.plot([t0, t0], [mdl_of[M + 1], vals[0]], "r-o", ms=4)
    write("fig6", xlabel="Cumulative iterations", ylabel="MDL", title="merges in red")
    M_hat = min(mdl_of, key=mdl_of.get)
    plt.plot(*zip(*mdl_of.items()), marker="d")
    plt.annotate(f"minimum, M = {M_hat}", (M_hat + 0.2, mdl_of[M_hat] - 8))
    write("fig7", xlabel="M", ylabel="MDL")
