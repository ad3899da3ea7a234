"""Creates the Lab 6 plots and prints all reported values."""
import itertools
import os
import numpy as np
import matplotlib.pyplot as plt
from lab6 import e_step, m_step, log_likelihood, run_em, estimate_order

np.set_printoptions(precision=4, suppress=True)
N, NUM_ITERS = 500, 20
W_TRUE = np.array([0.4, 0.4, 0.2])
MU_TRUE = np.array([[2, 2], [-2, -2], [5.5, 2]])
R_TRUE = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])


def finish_plot(xlabel, ylabel, title, filename):
    plt.gca().set(xlabel=xlabel, ylabel=ylabel, title=title)
    plt.legend()
    plt.savefig(filename, dpi=150, bbox_inches="tight")
    plt.close()


def scatter_plot(Y, labels, title, filename, means=None):
    for m in range(3):
        plt.scatter(Y[labels == m, 0], Y[labels == m, 1], s=12, label=f"Class {m}")
    if means is not None:
        plt.scatter(means[:, 0], means[:, 1], marker="x", c="black", s=120, label="Means")
    plt.axis("equal")
    finish_plot("y1", "y2", title, filename)


# ---------- Step 4 ----------
if os.path.exists("data.npz"):
    saved = np.load("data.npz")
    Y, x = saved["y"], saved["x"]
else:
    rng = np.random.default_rng(0)
    x = rng.choice(3, size=N, p=W_TRUE)
    Y = np.array([rng.multivariate_normal(MU_TRUE[m], R_TRUE[m]) for m in x])
    np.savez("data.npz", y=Y, x=x)
scatter_plot(Y, x, "True classes", "fig_data.png")

# ---------- Step 7 ----------
P = e_step(np.vstack([Y, [1000.0, -1000.0]]), W_TRUE, MU_TRUE, R_TRUE)
print("Check 1: max row-sum error =", np.abs(P.sum(axis=1) - 1).max())
w, mu, R = m_step(Y, np.eye(3)[x])
mu_ref = np.array([Y[x == m].mean(axis=0) for m in range(3)])
R_ref = np.array([np.cov(Y[x == m].T, bias=True) for m in range(3)])
print("Check 2: errors =", np.abs(w - np.bincount(x) / N).max(), np.abs(mu - mu_ref).max(), np.abs(R - R_ref).max())
R_inv, det = np.linalg.inv(R_TRUE[0]), np.linalg.det(R_TRUE[0])
direct = sum(-np.log(2 * np.pi) - 0.5 * np.log(det) - 0.5 * d @ R_inv @ d for d in Y - MU_TRUE[0])
print("Check 3:", log_likelihood(Y, np.ones(1), MU_TRUE[:1], R_TRUE[:1]), "direct =", direct)
w, mu, R, ll = run_em(Y, W_TRUE, MU_TRUE, R_TRUE, NUM_ITERS)
print("Check 4: min step =", np.min(np.diff(ll)))
print("  max deviations =", np.abs(w - W_TRUE).max(), np.abs(mu - MU_TRUE).max(), np.abs(R - R_TRUE).max())

# ---------- Step 8 ----------
w_init, R_init = np.ones(3) / 3, np.array([np.eye(2)] * 3)
iterations = np.arange(1, NUM_ITERS + 1)
w, mu, R, ll = run_em(Y, w_init, Y[:3], R_init, NUM_ITERS)
all_costs = [("Step 8", -np.array(ll[1:]))]
plt.plot(iterations, all_costs[0][1], "o-", label="Step 8")
finish_plot("Iteration", "Cost", "EM cost, M = 3", "fig_cost.png")
print("Cost drop at iteration 20:", ll[-1] - ll[-2])
perm = list(min(itertools.permutations(range(3)), key=lambda q: np.linalg.norm(MU_TRUE - mu[list(q)])))
w, mu, R = w[perm], mu[perm], R[perm]
for m in range(3):
    print(f"Component {m}\n  pi: {w[m]:.4f} vs {W_TRUE[m]}\n  mu: {mu[m]} vs {MU_TRUE[m]}")
    print(f"  R: {R[m].ravel()} vs {R_TRUE[m].ravel()}")
hard = e_step(Y, w, mu, R).argmax(axis=1)
print("Misclassified fraction:", np.mean(hard != x))
scatter_plot(Y, hard, "Hard labels", "fig_labels.png", mu)

# ---------- Step 9 ----------
for s in range(5):
    idx = np.random.default_rng(s).choice(N, size=3, replace=False)
    w, mu, R, ll = run_em(Y, w_init, Y[idx], R_init, NUM_ITERS)
    all_costs.append((f"Seed {s}", -np.array(ll[1:])))
    scatter_plot(Y, e_step(Y, w, mu, R).argmax(axis=1), f"Seed {s} (cost {-ll[-1]:.2f})", f"fig_seed{s}.png", mu)
for name, cost in all_costs:
    print(f"{name}: final cost = {cost[-1]:.2f}")
    plt.plot(iterations, cost, label=name)
finish_plot("Iteration", "Cost", "Cost for six starts", "fig_starts.png")

# ---------- Part 2 ----------
mdl_values, params, trace = estimate_order(Y, 9, Y[:9], NUM_ITERS)
mask = trace["is_merge"]
plt.plot(trace["iteration"], trace["mdl"], ".-", label="MDL")
plt.plot(trace["iteration"][mask], trace["mdl"][mask], "rs", label="After merge")
finish_plot("Cumulative EM iterations", "MDL", "Merge search", "fig_mdl_trace.png")
Ms = sorted(mdl_values)
M_hat = min(Ms, key=mdl_values.get)
plt.plot(Ms, [mdl_values[M] for M in Ms], "o-")
plt.plot(M_hat, mdl_values[M_hat], "r*", markersize=15, label=f"M_hat = {M_hat}")
finish_plot("M", "MDL(M)", "MDL versus order", "fig_mdl_order.png")
print("M_hat =", M_hat)
print("Merge-search cost at M = 3:", -log_likelihood(Y, *params[3]))
