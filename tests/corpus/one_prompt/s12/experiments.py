"""Generates every figure and number for Lab 6."""
import os
from itertools import permutations
import matplotlib
matplotlib.use("Agg")
import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import multivariate_normal
import lab6

TRUE_W = np.array([0.4, 0.4, 0.2])
TRUE_MU = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
TRUE_COV = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])
truth = (TRUE_W, TRUE_MU, TRUE_COV)
os.makedirs("figures", exist_ok=True)


def save(fig, ax, name, **labels):
    ax.set(**labels)
    ax.legend()
    fig.savefig(f"figures/{name}.png", dpi=150, bbox_inches="tight")
    plt.close(fig)


def plot_clusters(labels, means, name, title):
    fig, ax = plt.subplots()
    for k in range(3):
        ax.scatter(*Y[labels == k].T, s=10, label=f"class {k}")
    if means is not None:
        ax.scatter(*means.T, c="k", marker="X", s=100, label="means")
    save(fig, ax, name, title=title, xlabel="$y_1$", ylabel="$y_2$", aspect="equal")


def plot_costs(histories, name):
    fig, ax = plt.subplots()
    for label, lls in histories.items():
        ax.plot(range(1, len(lls)), -np.array(lls[1:]), marker=".", label=label)
    save(fig, ax, name, xlabel="EM iteration", ylabel="cost")


def fit(means):
    return lab6.run_em(Y, np.full(3, 1 / 3), means, np.tile(np.eye(2), (3, 1, 1)), 20)


# Data (generated once, then reloaded)
if not os.path.exists("data.npz"):
    rng = np.random.default_rng(0)
    x = rng.choice(3, size=500, p=TRUE_W)
    np.savez("data.npz", y=[rng.multivariate_normal(TRUE_MU[k], TRUE_COV[k]) for k in x], x=x)
with np.load("data.npz") as data:
    Y, x = data["y"], data["x"]
plot_clusters(x, None, "true_classes", "True classes")

# Unit checks
P = lab6.e_step(np.vstack([Y, [1e3, 1e3]]), *truth)
print("(1) finite:", np.isfinite(P).all(), "row error:", np.abs(P.sum(1) - 1).max())
expected = (np.bincount(x) / 500, np.array([Y[x == k].mean(0) for k in range(3)]),
            np.array([np.cov(Y[x == k].T, bias=True) for k in range(3)]))
print("(2) errors:", [np.abs(a - b).max() for a, b in zip(lab6.m_step(Y, np.eye(3)[x]), expected)])
print("(3) error:", lab6.log_likelihood(Y, np.ones(1), TRUE_MU[:1], TRUE_COV[:1])
      - multivariate_normal.logpdf(Y, TRUE_MU[0], TRUE_COV[0]).sum())
*theta, lls = lab6.run_em(Y, *truth, 20)
print("(4) worst step:", np.diff(lls).min(), "drift:", [np.abs(a - b).max() for a, b in zip(theta, truth)])

# Step 8
*theta, lls = fit(Y[:3])
histories = {"Step 8": lls}
plot_costs(histories, "step8_cost")
print("Last cost decrease:", lls[-1] - lls[-2])
perm = min(map(list, permutations(range(3))), key=lambda q: np.square(theta[1][q] - TRUE_MU).sum())
theta = [a[perm] for a in theta]
for k in range(3):
    for name, est, true in zip(("pi", "mu", "R"), theta, truth):
        print(f"{name}[{k}]  estimated {est[k].round(3).tolist()}  true {true[k].tolist()}")
labels = lab6.e_step(Y, *theta).argmax(1)
print("Label error rate:", np.mean(labels != x))
plot_clusters(labels, theta[1], "step8_labels", "Step 8 hard labels")

# Step 9
for s in range(5):
    idx = np.random.default_rng(s).choice(500, size=3, replace=False)
    *theta, lls = fit(Y[idx])
    histories[f"seed {s}"] = lls
    plot_clusters(lab6.e_step(Y, *theta).argmax(1), theta[1], f"step9_seed{s}", f"seed {s}: cost {-lls[-1]:.2f}")
plot_costs(histories, "step9_costs")
for label, lls in histories.items():
    print(f"{label:>8}  {-lls[-1]:.2f}")

# Order estimation
mdls, params, traces = lab6.estimate_order(Y, 9, Y[:9], 20)
points = np.array([(20 * (9 - M) + i, v) for M, tr in traces.items() for i, v in enumerate(tr)])
fig, ax = plt.subplots()
ax.plot(*points[1:].T, ".-", label="MDL")
ax.plot(*points[21::21].T, "rv", label="just after merge")
save(fig, ax, "mdl_trace", xlabel="cumulative EM iterations", ylabel="MDL")
M_hat = min(mdls, key=mdls.get)
fig, ax = plt.subplots()
ax.plot(list(mdls), list(mdls.values()), "o-")
ax.plot(M_hat, mdls[M_hat], "r*", ms=15, label=rf"$\hat{{M}} = {M_hat}$")
save(fig, ax, "mdl_vs_order", xlabel="M", ylabel="MDL(M)")
print("M_hat:", M_hat, "| cost of merged M=3 fit:", -lab6.log_likelihood(Y, *params[3]))
