"""Makes the figures and prints the numbers for Lab 6."""
from itertools import permutations
from pathlib import Path
import matplotlib.pyplot as plt
import numpy as np
from lab6 import e_step, estimate_order, log_likelihood, m_step, run_em

OUT = Path("results")
OUT.mkdir(exist_ok=True)
PI_TRUE = np.array([0.4, 0.4, 0.2])
MU_TRUE = np.array([[2, 2], [-2, -2], [5.5, 2]])
R_TRUE = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])


def finish(name, title, xlabel="$y_1$", ylabel="$y_2$"):
    plt.gca().set(title=title, xlabel=xlabel, ylabel=ylabel)
    plt.legend()
    plt.savefig(OUT / f"{name}.png", dpi=150)
    plt.close()


def draw(y, labels, means=None):
    for m in range(3):
        plt.scatter(*y[labels == m].T, s=12, alpha=0.7, label=f"Class {m}")
    if means is not None:
        plt.scatter(*means.T, c="k", marker="x", s=120, label="Estimated means")
    plt.axis("equal")


def max_err(a, b):
    return float(np.max(np.abs(np.asarray(a) - b)))


# Step 4
if not (OUT / "data.npz").exists():
    rng = np.random.default_rng(0)
    x = rng.choice(3, size=500, p=PI_TRUE)
    y = np.array([rng.multivariate_normal(MU_TRUE[m], R_TRUE[m]) for m in x])
    np.savez(OUT / "data.npz", x=x, y=y)
data = np.load(OUT / "data.npz")
x, y = data["x"], data["y"]
draw(y, x)
finish("data", "Generated data")

# Step 7
P = e_step(np.vstack([y, [1000, 1000]]), PI_TRUE, MU_TRUE, R_TRUE)
print("[e_step]", max_err(P.sum(axis=1), 1))
w, mu, R = m_step(y, np.eye(3)[x])
groups = [y[x == m] for m in range(3)]
print("[m_step]", max_err(w, np.bincount(x) / 500), max_err(mu, [g.mean(axis=0) for g in groups]),
      max_err(R, [np.cov(g.T, bias=True) + 1e-6 * np.eye(2) for g in groups]))
d = y - MU_TRUE[0]
direct = -0.5 * (np.sum(d @ np.linalg.inv(R_TRUE[0]) * d) + 500 * np.log(np.linalg.det(2 * np.pi * R_TRUE[0])))
print("[log_likelihood]", log_likelihood(y, [1.0], MU_TRUE[:1], R_TRUE[:1]), direct)
w, mu, R, lls = run_em(y, PI_TRUE, MU_TRUE, R_TRUE, 20)
print("[run_em]", np.diff(lls).min(), max_err(w, PI_TRUE), max_err(mu, MU_TRUE), max_err(R, R_TRUE))

# Step 8
w0, R0, iters = np.full(3, 1 / 3), np.tile(np.eye(2), (3, 1, 1)), np.arange(1, 21)
w, mu, R, lls = run_em(y, w0, y[:3], R0, 20)
costs = {"Step 8": -np.array(lls[1:])}
plt.plot(iters, costs["Step 8"], "o-", label="Step 8")
finish("cost", f"Last decrease: {lls[-1] - lls[-2]:.3g}", "Iteration", "Cost")
perm = list(min(permutations(range(3)), key=lambda q: ((mu[list(q)] - MU_TRUE) ** 2).sum()))
w, mu, R = w[perm], mu[perm], R[perm]
for m in range(3):
    print(m, PI_TRUE[m], w[m].round(3), MU_TRUE[m], mu[m].round(3), R_TRUE[m].ravel(), R[m].ravel().round(3), sep=" | ")
labels = e_step(y, w, mu, R).argmax(axis=1)
print("Disagreement:", (labels != x).mean())
draw(y, labels, mu)
finish("hard_labels", "Step 8 clustering")

# Step 9
for s in range(5):
    idx = np.random.default_rng(s).choice(500, size=3, replace=False)
    w, mu, R, lls = run_em(y, w0, y[idx], R0, 20)
    costs[f"Seed {s}"] = -np.array(lls[1:])
    draw(y, e_step(y, w, mu, R).argmax(axis=1), mu)
    finish(f"start_{s}", f"Seed {s}, final cost {-lls[-1]:.2f}")
for name, cost in costs.items():
    plt.plot(iters, cost, label=name)
    print(f"{name:<8}{cost[-1]:.2f}")
finish("cost_all", "Six initializations", "Iteration", "Cost")

# Part 2
scores, models, trace = estimate_order(y, 9, y[:9], 20)
merges = [t for t in trace if t["merge"]]
plt.plot([t["iter"] for t in trace], [t["mdl"] for t in trace], ".-", label="EM iteration")
plt.plot([t["iter"] for t in merges], [t["mdl"] for t in merges], "r^", label="After merge")
finish("mdl_trace", "MDL during the search", "Cumulative iteration", "MDL")
M_hat = min(scores, key=scores.get)
plt.plot(list(scores), list(scores.values()), "o-")
plt.plot(M_hat, scores[M_hat], "r*", ms=16, label=f"M_hat = {M_hat}")
finish("mdl_order", "MDL versus order", "M", "MDL")
print(f"M_hat = {M_hat}, M=3 cost = {-log_likelihood(y, *models[3]):.2f}")
