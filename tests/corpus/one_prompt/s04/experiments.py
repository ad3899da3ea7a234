"""Reproduces all Lab 6 figures (in figs/) and prints the numbers."""
import os
from itertools import permutations
import matplotlib
matplotlib.use("Agg")
import matplotlib.pyplot as plt
import numpy as np
from lab6 import e_step, estimate_order, log_likelihood, m_step, run_em

W = np.array([0.4, 0.4, 0.2])
MU = np.array([[2, 2], [-2, -2], [5.5, 2]])
R = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])
N, ITERS = 500, 20
os.makedirs("figs", exist_ok=True)


def save(ax, name):
    ax.legend()
    ax.figure.savefig(os.path.join("figs", name), dpi=150)
    plt.close(ax.figure)


def axes(xlabel, ylabel, title):
    return plt.subplots(subplot_kw=dict(xlabel=xlabel, ylabel=ylabel, title=title))[1]


def scatter(labels, title, name, means=None):
    ax = axes("y[0]", "y[1]", title)
    for m in range(3):
        ax.scatter(*Y[labels == m].T, s=10, label=f"class {m}")
    if means is not None:
        ax.scatter(*means.T, marker="*", c="k", s=180, label="estimated means")
    ax.set_aspect("equal")
    save(ax, name)


# ---- Data ----
if not os.path.exists("mixture.npz"):
    rng = np.random.default_rng(0)
    x = rng.choice(3, size=N, p=W)
    np.savez("mixture.npz", x=x, y=np.array([rng.multivariate_normal(MU[m], R[m]) for m in x]))
data = np.load("mixture.npz")
x, Y = data["x"], data["y"]
scatter(x, "Samples", "samples.png")

# ---- Checks ----
print("1. row sums:", abs(e_step(np.vstack([Y, [1e4, 1e4]]), W, MU, R).sum(1) - 1).max())
w, mu, cov = m_step(Y, np.eye(3)[x])
for m in range(3):
    print("2. class", m, w[m] - np.mean(x == m), abs(mu[m] - Y[x == m].mean(0)).max(),
          abs(cov[m] - np.cov(Y[x == m].T, ddof=0)).max())
direct = sum(-0.5 * (d @ np.linalg.solve(R[0], d) + np.log(np.linalg.det(2 * np.pi * R[0]))) for d in Y - MU[0])
print("3. difference:", log_likelihood(Y, np.ones(1), MU[:1], R[:1]) - direct)
w, mu, cov, h = run_em(Y, W, MU, R, ITERS)
print("4. worst step:", np.diff(h).min(), "drift:", abs(w - W).max(), abs(mu - MU).max(), abs(cov - R).max())

# ---- Known order ----
init_w, init_R = np.full(3, 1 / 3), np.tile(np.eye(2), (3, 1, 1))
steps = np.arange(1, ITERS + 1)
w, mu, cov, h8 = run_em(Y, init_w, Y[:3], init_R, ITERS)
ax = axes("iteration", "cost", "Step 8")
ax.plot(steps, -np.array(h8[1:]), "o-", label="cost")
save(ax, "step8_cost.png")
print(f"Step 8 cost {-h8[-1]:.2f}, last decrease {h8[-1] - h8[-2]:.4f}")
perm = min(map(list, permutations(range(3))), key=lambda q: np.linalg.norm(mu[q] - MU))
for name, true, est in (("pi", W, w), ("mu", MU, mu), ("R", R, cov)):
    for m in range(3):
        print(f"{name}_{m}: true {true[m].tolist()}  est {est[perm[m]].round(3).tolist()}")
labels = e_step(Y, w[perm], mu[perm], cov[perm]).argmax(1)
print("fraction mislabeled:", np.mean(labels != x))
scatter(labels, "Step 8 hard labels", "step8_labels.png", mu)

# ---- Random starts ----
ax = axes("iteration", "cost", "Effect of initialization")
ax.plot(steps, -np.array(h8[1:]), "k--", label="Step 8")
for s in range(5):
    idx = np.random.default_rng(s).choice(N, size=3, replace=False)
    w, mu, cov, h = run_em(Y, init_w, Y[idx], init_R, ITERS)
    ax.plot(steps, -np.array(h[1:]), label=f"seed {s}")
    print(f"seed {s} cost {-h[-1]:.2f}")
    scatter(e_step(Y, w, mu, cov).argmax(1), f"seed {s}, cost {-h[-1]:.2f}", f"seed_{s}.png", mu)
save(ax, "step9_costs.png")

# ---- Unknown order ----
values, params, traces = estimate_order(Y, 9, Y[:9], ITERS)
ax = axes("cumulative iteration", "MDL", "Merge search")
ax.plot(*zip(*[((9 - M) * ITERS + i, v) for M in traces for i, v in enumerate(traces[M])][1:]), ".-")
ax.plot(ITERS * np.arange(1, 9), [traces[M][0] for M in range(8, 0, -1)], "rx", label="after merge")
save(ax, "mdl_trace.png")
M_hat = min(values, key=values.get)
ax = axes("M", "MDL", "MDL by order")
ax.plot(list(values), list(values.values()), "o-")
ax.plot(M_hat, values[M_hat], "r*", ms=14, label=f"M_hat = {M_hat}")
save(ax, "mdl_order.png")
print("M_hat =", M_hat, "; merge-search cost at M=3:", -log_likelihood(Y, *params[3]))
