"""Plots and numbers for the Lab 6 report."""
import os
import numpy as np
import matplotlib.pyplot as plt
from scipy.optimize import linear_sum_assignment
from scipy.stats import multivariate_normal
from lab6 import e_step, m_step, log_likelihood, run_em, estimate_order

np.set_printoptions(precision=3, suppress=True)
true_w = np.array([0.4, 0.4, 0.2])
true_mu = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
true_R = np.array([[[1.0, 0.1], [0.1, 1.0]], [[1.0, -0.1], [-0.1, 1.0]], [[1.0, 0.2], [0.2, 0.5]]])


def savefig(name, xlabel, ylabel, title=""):
    plt.gca().set(xlabel=xlabel, ylabel=ylabel, title=title)
    plt.legend()
    plt.savefig(name + ".png", dpi=150)
    plt.close()


def cluster_plot(name, title, labels, means):
    for k in range(3):
        plt.plot(*y[labels == k].T, ".", label=f"Class {k}")
    plt.plot(*means.T, "kx", ms=12, mew=2, label="Means")
    plt.axis("equal")
    savefig(name, "$y_1$", "$y_2$", title)


def fit(init_means):
    return run_em(y, np.ones(3) / 3, init_means, np.stack([np.eye(2)] * 3), 20)


if not os.path.exists("data.npz"):
    rng = np.random.default_rng(0)
    x = rng.choice(3, size=500, p=true_w)
    np.savez("data.npz", x=x, y=[rng.multivariate_normal(true_mu[k], true_R[k]) for k in x])
with np.load("data.npz") as f:
    x, y = f["x"], f["y"]
cluster_plot("step4_data", "True labels", x, true_mu)

print("=== Step 7 ===")
P = e_step(np.vstack([y, [1000, 1000]]), true_w, true_mu, true_R)
print("e_step: max |row sum - 1| =", np.abs(P.sum(1) - 1).max(), "far point:", P[-1])
w, mu, R = m_step(y, np.eye(3)[x])
print("m_step weights:", np.abs(w - np.bincount(x) / 500).max())
print("m_step means:", max(np.abs(mu[k] - y[x == k].mean(0)).max() for k in range(3)))
print("m_step covariances:", max(np.abs(R[k] - np.cov(y[x == k].T, bias=True)).max() for k in range(3)))
print("log_likelihood:", log_likelihood(y, [1.0], true_mu[:1], true_R[:1]),
      "direct:", multivariate_normal.logpdf(y, true_mu[0], true_R[0]).sum())
w, mu, R, ll = run_em(y, true_w, true_mu, true_R, 20)
print("run_em: min change", np.diff(ll).min(), "drift", w - true_w, mu - true_mu, R - true_R, sep="\n")

print("=== Step 8 ===")
w, mu, R, ll = fit(y[:3])
curves = [("First three", ll)]
plt.plot(range(1, 21), -np.array(ll[1:]), "o-", label="First three")
savefig("step8_cost", "Iteration", "Cost")
print("Decrease at iteration 20:", ll[20] - ll[19])
_, order = linear_sum_assignment(np.linalg.norm(true_mu[:, None] - mu[None], axis=2))
w, mu, R = w[order], mu[order], R[order]
for k in range(3):
    print(f"pi {true_w[k]} / {w[k]:.3f}  mu {true_mu[k]} / {mu[k]}  R {true_R[k].ravel()} / {R[k].ravel()}")
x_hat = e_step(y, w, mu, R).argmax(1)
cluster_plot("step8_labels", f"Error rate {np.mean(x_hat != x):.3f}", x_hat, mu)

print("=== Step 9 ===")
for s in range(5):
    w, mu, R, ll = fit(y[np.random.default_rng(s).choice(500, size=3, replace=False)])
    curves.append((f"s = {s}", ll))
    cluster_plot(f"step9_s{s}", f"s = {s}, cost = {-ll[-1]:.1f}", e_step(y, w, mu, R).argmax(1), mu)
for name, ll in curves:
    print(f"{name:12s}{-ll[-1]:10.2f}")
    plt.plot(range(1, 21), -np.array(ll[1:]), label=name)
savefig("step9_costs", "Iteration", "Cost")

print("=== Part 2 ===")
results, trace = estimate_order(y, 9, y[:9], 20)
its, vals, merged = map(np.array, zip(*trace))
plt.plot(its, vals, ".-", label="EM")
plt.plot(its[merged], vals[merged], "rs", label="Merge")
savefig("mdl_trace", "Cumulative EM iterations", "MDL")
orders = sorted(results)
M_hat = min(orders, key=lambda M: results[M]["mdl"])
plt.plot(orders, [results[M]["mdl"] for M in orders], "o-")
plt.axvline(M_hat, color="r", ls="--", label=rf"$\hat M$ = {M_hat}")
savefig("mdl_order", "M", "MDL(M)")
print("M_hat:", M_hat, "\nCost at M = 3:", -log_likelihood(y, *results[3]["params"]))
