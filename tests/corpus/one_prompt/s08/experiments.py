"""Produce every plot and number needed for the report."""
import os
from itertools import permutations
import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import multivariate_normal
from lab6 import e_step, m_step, log_likelihood, run_em, estimate_order

pi_true = np.array([0.4, 0.4, 0.2])
mu_true = np.array([[2, 2], [-2, -2], [5.5, 2]])
R_true = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])
DATA_FILE = "lab6_data.npz"


def scatter(ax, y, labels, title, means=None):
    for m in range(3):
        ax.scatter(*y[labels == m].T, s=8, label=f"class {m}")
    if means is not None:
        ax.scatter(*means.T, color="k", marker="x", s=90, label="means")
    ax.set(title=title, xlabel="$y_1$", ylabel="$y_2$", aspect="equal")
    ax.legend()


def save(fig, name):
    fig.tight_layout()
    fig.savefig(name, dpi=150)
    plt.close(fig)


# Step 4
if not os.path.exists(DATA_FILE):
    rng = np.random.default_rng(0)
    x = rng.choice(3, size=500, p=pi_true)
    y = np.array([rng.multivariate_normal(mu_true[m], R_true[m]) for m in x])
    np.savez(DATA_FILE, y=y, x=x)
data = np.load(DATA_FILE)
y, x = data["y"], data["x"]
fig, ax = plt.subplots()
scatter(ax, y, x, "True classes")
save(fig, "step4.png")

# Step 7
P = e_step(np.vstack([y, [100, 100]]), pi_true, mu_true, R_true)
print("Check 1:", np.abs(P.sum(1) - 1).max())
w, mu, R = m_step(y, np.eye(3)[x])
print("Check 2:", np.abs(w - np.bincount(x) / 500).max(),
      np.abs(mu - [y[x == m].mean(0) for m in range(3)]).max(),
      np.abs(R - [np.cov(y[x == m].T, bias=True) for m in range(3)]).max())
print("Check 3:", log_likelihood(y, np.ones(1), mu_true[:1], R_true[:1])
      - multivariate_normal(mu_true[0], R_true[0]).logpdf(y).sum())
w, mu, R, ll = run_em(y, pi_true, mu_true, R_true, 20)
print("Check 4:", np.diff(ll).min(), np.abs(w - pi_true).max(), np.abs(mu - mu_true).max(), np.abs(R - R_true).max())

# Step 8
pi0, R0, its = np.full(3, 1 / 3), np.tile(np.eye(2), (3, 1, 1)), range(1, 21)
w, mu, R, ll = run_em(y, pi0, y[:3], R0, 20)
cost8 = -np.array(ll[1:])
print(f"Step 8: final cost {cost8[-1]:.2f}, last change {cost8[-1] - cost8[-2]:.4f}")
order = list(min(permutations(range(3)), key=lambda q: np.linalg.norm(mu[list(q)] - mu_true)))
w, mu, R = w[order], mu[order], R[order]
for m in range(3):
    print(f"  pi {w[m]:.3f} ({pi_true[m]}), mu {mu[m].round(2)} ({mu_true[m]}), "
          f"R {R[m].round(2).tolist()} ({R_true[m].tolist()})")
x_hat = e_step(y, w, mu, R).argmax(1)
print("  error rate:", np.mean(x_hat != x))
fig, (ax1, ax2) = plt.subplots(1, 2, figsize=(11, 4.5))
ax1.plot(its, cost8, "o-")
ax1.set(xlabel="iteration", ylabel="cost")
scatter(ax2, y, x_hat, "Hard labels", mu)
save(fig, "step8.png")

# Step 9
fig, axes = plt.subplots(2, 3, figsize=(15, 9))
cost_ax = axes.flat[5]
cost_ax.plot(its, cost8, "k--", label="Step 8")
for s in range(5):
    idx = np.random.default_rng(s).choice(500, size=3, replace=False)
    w, mu, R, ll = run_em(y, pi0, y[idx], R0, 20)
    print(f"Seed {s}: final cost {-ll[-1]:.2f}")
    cost_ax.plot(its, -np.array(ll[1:]), label=f"seed {s}")
    scatter(axes.flat[s], y, e_step(y, w, mu, R).argmax(1), f"seed {s}: cost {-ll[-1]:.2f}", mu)
cost_ax.set(xlabel="iteration", ylabel="cost")
cost_ax.legend()
save(fig, "step9.png")

# Part 2
mdl_values, params, trace = estimate_order(y, 9, y[:9], 20)
it, val, is_merge = (np.array(c) for c in zip(*trace))
M_hat = min(mdl_values, key=mdl_values.get)
fig, (ax1, ax2) = plt.subplots(1, 2, figsize=(12, 4.5))
ax1.plot(it, val, ".-")
ax1.plot(it[is_merge], val[is_merge], "rv", label="after merge")
ax1.set(xlabel="cumulative EM iteration", ylabel="MDL")
ax1.legend()
ax2.plot(list(mdl_values), list(mdl_values.values()), "o-")
ax2.annotate(f"M_hat = {M_hat}", (M_hat, mdl_values[M_hat]), xytext=(0, 20), textcoords="offset points")
ax2.set(xlabel="M", ylabel="MDL(M)")
save(fig, "mdl.png")
print("M_hat =", M_hat, "and cost at M=3 =", -log_likelihood(y, *params[3]))
