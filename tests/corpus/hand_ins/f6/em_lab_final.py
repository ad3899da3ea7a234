# EM lab, everything in one script
import itertools as it
import math

import matplotlib.pyplot as plt
import numpy as np
from scipy.special import logsumexp


def loggauss(Y, mu, R):
    e = (Y - mu).T
    return -0.5 * ((e * np.linalg.solve(R, e)).sum(0) + math.log(np.linalg.det(R)) + len(mu) * math.log(2 * math.pi))


def e_step(Y, weights, means, covariances):
    "posteriors"
    lp = np.array([loggauss(Y, u, R) for u, R in zip(means, covariances)]).T + np.log(weights)
    lp -= logsumexp(lp, axis=1).reshape(-1, 1)
    return np.exp(lp)


def m_step(Y, P):
    "update"
    cnt = P.sum(0)
    b = P.T.dot(Y)
    S = np.tensordot(P.T, Y[:, :, None] * Y[:, None, :], axes=1)
    u = b / cnt[:, None]
    R = S / cnt[:, None, None] - u[:, :, None] * u[:, None, :]
    R += np.eye(Y.shape[1]) * 1e-6
    return cnt / Y.shape[0], u, R


def log_likelihood(Y, weights, means, covariances):
    "log p(y)"
    lp = [math.log(w) + loggauss(Y, u, R) for w, u, R in zip(weights, means, covariances)]
    return float(logsumexp(lp, axis=0).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    "main loop"
    th = weights, means, covariances
    LL = [log_likelihood(Y, *th)]
    for _ in range(num_iterations):
        th = m_step(Y, e_step(Y, *th))
        LL.append(log_likelihood(Y, *th))
    return th[0], th[1], th[2], LL


def mdl(Y, weights, means, covariances):
    "mdl score"
    N, p = Y.shape
    L = len(weights) * (1 + p + (p + 1) * p / 2) - 1
    return -log_likelihood(Y, weights, means, covariances) + 0.5 * L * math.log(N) * p


def merge_closest(Y, weights, means, covariances):
    "M -> M-1"
    cands = []
    for a, c in it.combinations(range(len(weights)), 2):
        wa, wc = weights[a], weights[c]
        u = (wa * means[a] + wc * means[c]) / (wa + wc)
        Ra = covariances[a] + np.outer(means[a] - u, means[a] - u)
        Rc = covariances[c] + np.outer(means[c] - u, means[c] - u)
        R = (wa * Ra + wc * Rc) / (wa + wc)
        ld, la, lc = np.log(np.linalg.det([R, covariances[a], covariances[c]]))
        cands.append((len(Y) / 2 * (wa * (ld - la) + wc * (ld - lc)), a, c, u, R))
    _, a, c, u, R = min(cands)
    W, U, C = np.array(weights, float), np.array(means, float), np.array(covariances, float)
    W[a] += W[c]
    U[a], C[a] = u, R
    alive = np.arange(len(W)) != c
    return W[alive], U[alive], C[alive]


def estimate_order(Y, max_order, initial_means, num_iterations):
    "search over M"
    th = np.ones(max_order) / max_order, initial_means, np.array([np.eye(Y.shape[1])] * max_order)
    score, thetas, segs = {}, {}, []
    M = max_order
    while True:
        seg = [mdl(Y, *th)]
        for _ in range(num_iterations):
            th = run_em(Y, *th, 1)[:-1]
            seg.append(mdl(Y, *th))
        score[M], thetas[M] = seg[-1], th
        segs.append(seg)
        if M == 1:
            return score, thetas, segs
        th = merge_closest(Y, *th)
        M -= 1


def out(n):
    plt.savefig("fig_" + n + ".png", dpi=65, bbox_inches="tight")
    plt.clf()


def dots(lab, u=None):
    for k in 0, 1, 2:
        plt.plot(y[lab == k, 0], y[lab == k, 1], "rgb"[k] + ".", ms=4, label="x=" + str(k))
    if u is not None:
        plt.plot(u[:, 0], u[:, 1], "kP", ms=11)
    plt.axis("scaled")


# ---- data
pi_t = np.array([.4, .4, .2])
mu_t = np.array([[2, 2], [-2, -2], [5.5, 2]])
R_t = np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]])
rng = np.random.default_rng(0)
x, y = [], []
while len(x) < 500:
    x.append(rng.choice([0, 1, 2], p=pi_t))
    y.append(mu_t[x[-1]] + np.linalg.cholesky(R_t[x[-1]]) @ rng.normal(size=2))
np.save("x.npy", x)
np.save("y.npy", y)
x, y = np.load("x.npy"), np.load("y.npy")
dots(x)
plt.legend()
out("data")

# ---- sanity
P = e_step(np.concatenate([y, [[-90, 120]]]), pi_t, mu_t, R_t)
print("rowsum", abs(1 - P.sum(1)).max(), P[-1])
W, U, C = m_step(y, np.eye(3)[x])
print("onehot", W, np.bincount(x), np.max([abs(U[k] - y[x == k].mean(0)) for k in range(3)]),
      np.max([abs(C[k] - np.cov(y[x == k].T, bias=True)) for k in range(3)]))
W, U, C, LL = run_em(y, pi_t, mu_t, R_t, 20)
print("mono", np.diff(LL).min(), abs(W - pi_t).max(), abs(U - mu_t).max(), abs(C - R_t).max())

# ---- 3 clusters
w3, I3 = np.ones(3) / 3, np.array([np.eye(2)] * 3)
W, U, C, LL = run_em(y, w3, y[0:3], I3, 20)
print(np.round(LL, 2), x[:3])
curves = [-np.array(LL)[1:]]
plt.plot(range(1, 21), curves[0], "kx-")
plt.xlabel("iter")
plt.ylabel("cost")
out("cost")
pm = list(min((np.linalg.norm(U[list(q)] - mu_t, axis=1).sum(), q) for q in it.permutations(range(3)))[1])
print(pm, W[pm].round(2), U[pm].round(2).tolist(), C[pm].round(2).tolist())
xhat = np.argmax(e_step(y, W[pm], U[pm], C[pm]), 1)
print("miss %", 100 * np.mean(xhat != x))
dots(xhat, U)
out("hard")
for s in range(5):
    idx = np.random.default_rng(s).choice(500, size=3, replace=False)
    W, U, C, LL = run_em(y, w3, y[idx], I3, 20)
    curves.append(-np.array(LL)[1:])
    print(s, -LL[-1], x[idx], U.round(1).tolist())
    dots(np.argmax(e_step(y, W, U, C), 1), U)
    plt.title("s=%d   final cost %.1f" % (s, -LL[-1]), fontsize=20)
    out("s%d" % s)
for cv, nm in zip(curves, ["first 3", "s=0", "s=1", "s=2", "s=3", "s=4"]):
    plt.plot(range(1, 21), cv, label=nm)
plt.xlabel("iter")
plt.ylabel("cost")
plt.legend()
out("all")

# ---- how many
score, thetas, segs = estimate_order(y, 9, y[0:9], 20)
print(score, -log_likelihood(y, *thetas[3]), segs[6][0])
for n, seg in enumerate(segs):
    plt.plot(np.arange(21) + 20 * n, seg, "b.-", ms=3)
    if n > 0:
        plt.axvline(20 * n, c="r", ls=":")
plt.xlabel("iter (cumulative)")
plt.ylabel("MDL")
out("mdliter")
Mh = min(score, key=score.get)
plt.plot(list(score), list(score.values()), "bo-")
plt.annotate("M^ = %d" % Mh, (Mh, score[Mh] + 25))
plt.xlabel("M")
plt.ylabel("MDL")
out("mdl")
