"""Generate all plots and numbers for Lab 6."""
import os
from itertools import permutations
import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import multivariate_normal
from lab6 import e_step, m_step, log_likelihood, run_em, estimate_order

TRUE_W = np.array([0.4, 0.4, 0.2])
TRUE_MU = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
TRUE_R = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])
os.makedirs("figures", exist_ok=True)


def save(name, xlabel, ylabel):
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)
    plt.legend()
    plt.savefig(f"figures/{name}.png", dpi=150, bbox_inches="tight")
    plt.close()


def scatter(Y, labels, means, title, name):
    for m in range(3):
        plt.scatter(*Y[labels == m].T, s=10, label=f"class {m}")
    if means is not None:
        plt.scatter(*means.T, c="k", marker="x", s=100, label="means")
    plt.axis("equal")
    plt.title(title)
    save(name, "$y_1$", "$y_2$")


# Step 4: data
if not os.path.exists("data.npz"):
    rng = np.random.default_rng(0)
    x = rng.choice(3, size=500, p=TRUE_W)
    Y = np.array([rng.multivariate_normal(TRUE_MU[k], TRUE_R[k]) for k in x])
    np.savez("data.npz", y=Y, x=x)
data = np.load("data.npz")
Y, x = data["y"], data["x"]
scatter(Y, x, None, "True classes", "data")

# Step 7: checks
P = e_step(np.vstack([Y, [1e3, 1e3]]), TRUE_W, TRUE_MU, TRUE_R)
print("row-sum error:", np.abs(P.sum(axis=1) - 1).max())
w, mu, R = m_step(Y, np.eye(3)[x])
for m in range(3):
    Ym = Y[x == m]
    print("m_step errors:", abs(w[m] - len(Ym) / 500), np.abs(mu[m] - Ym.mean(0)).max(),
          np.abs(R[m] - np.cov(Ym.T, bias=True)).max())
direct = multivariate_normal(TRUE_MU[0], TRUE_R[0]).logpdf(Y).sum()
print("M=1 error:", abs(log_likelihood(Y, np.ones(1), TRUE_MU[:1], TRUE_R[:1]) - direct))
w, mu, R, hist = run_em(Y, TRUE_W, TRUE_MU, TRUE_R, 20)
print("largest decrease:", min(0.0, np.diff(hist).min()))
print("drift:", np.abs(w - TRUE_W).max(), np.abs(mu - TRUE_MU).max(), np.abs(R - TRUE_R).max())

# Step 8: M = 3
w0, R0 = np.full(3, 1 / 3), np.tile(np.eye(2), (3, 1, 1))
w, mu, R, hist = run_em(Y, w0, Y[:3], R0, 20)
costs = {"Step 8": -np.array(hist)}
plt.plot(range(1, 21), costs["Step 8"][1:], "o-", label="Step 8")
save("cost", "iteration", "cost")
print("last cost drop:", hist[-1] - hist[-2])
perm = list(min(permutations(range(3)), key=lambda q: np.sum((mu[list(q)] - TRUE_MU) ** 2)))
for m, k in enumerate(perm):
    print(f"class {m} (true, estimate):", TRUE_W[m], w[k], TRUE_MU[m], mu[k], TRUE_R[m], R[k], sep="\n")
labels = e_step(Y, w, mu, R)[:, perm].argmax(axis=1)
print("error rate:", np.mean(labels != x))
scatter(Y, labels, mu, "Hard labels", "labels")

# Step 9: random starts
for s in range(5):
    idx = np.random.default_rng(s).choice(500, size=3, replace=False)
    w, mu, R, hist = run_em(Y, w0, Y[idx], R0, 20)
    costs[f"seed {s}"] = -np.array(hist)
    scatter(Y, e_step(Y, w, mu, R).argmax(axis=1), mu, f"Seed {s}, cost {-hist[-1]:.2f}", f"seed{s}")
for name, c in costs.items():
    plt.plot(range(1, 21), c[1:], label=name)
    print(f"{name}: {c[-1]:.2f}")
save("all_costs", "iteration", "cost")

# Order estimation
mdl_values, params, trace = estimate_order(Y, 9, Y[:9], 20)
trace = np.array(trace)
merges = np.flatnonzero(np.diff(trace[:, 1])) + 1
plt.plot(trace[1:, 0], trace[1:, 2], ".-", label="MDL")
plt.plot(trace[merges, 0], trace[merges, 2], "rv", label="after merge")
save("mdl_trace", "cumulative EM iteration", "MDL")
M_hat = min(mdl_values, key=mdl_values.get)
plt.plot(list(mdl_values), list(mdl_values.values()), "o-")
plt.plot(M_hat, mdl_values[M_hat], "r*", ms=15, label=f"M_hat = {M_hat}")
save("mdl_order", "M", "MDL(M)")
print("M_hat:", M_hat, "| merged M=3 cost:", -log_likelihood(Y, *params[3]))
