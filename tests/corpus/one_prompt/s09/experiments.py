"""Run with `python experiments.py`; figures go in figures/."""
import os
from itertools import permutations
import matplotlib.pyplot as plt
import numpy as np
from lab6 import e_step, m_step, log_likelihood, run_em, estimate_order

PI = np.array([0.4, 0.4, 0.2])
MU = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
R = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])


def load_data():
    if not os.path.exists("data.npz"):
        rng = np.random.default_rng(0)
        x = rng.choice(3, size=500, p=PI)
        np.savez("data.npz", x=x, y=np.stack([rng.multivariate_normal(MU[k], R[k]) for k in x]))
    f = np.load("data.npz")
    return f["y"], f["x"]


def save(name, **kwargs):
    plt.gca().set(**kwargs)
    plt.legend()
    plt.savefig(f"figures/{name}.png", dpi=150, bbox_inches="tight")
    plt.close()


def show_clusters(y, labels, means, name, title):
    for k in range(3):
        plt.scatter(*y[labels == k].T, s=10, label=f"class {k}")
    plt.scatter(*means.T, c="k", marker="+", s=200, label="means")
    save(name, title=title, xlabel="y1", ylabel="y2", aspect="equal")


def show_costs(runs, name):
    for label, run in runs.items():
        plt.plot(range(1, 21), [-v for v in run[3][1:]], ".-", label=label)
    save(name, xlabel="iteration", ylabel="cost")


def fit3(y, idx):
    return run_em(y, np.full(3, 1 / 3), y[idx], np.array([np.eye(2)] * 3), 20)


os.makedirs("figures", exist_ok=True)
y, x = load_data()
show_clusters(y, x, MU, "data", "True classes")

print("Step 7 checks")
P = e_step(np.vstack([y, [-999, 999]]), PI, MU, R)
print("  row sums off by", abs(P.sum(axis=1) - 1).max())
w, mu, cov = m_step(y, np.eye(3)[x])
for k in range(3):
    yk = y[x == k]
    print("  m_step off by", abs(w[k] - len(yk) / 500), abs(mu[k] - yk.mean(0)).max(),
          abs(cov[k] - np.cov(yk.T, bias=True)).max())
quad = np.einsum("ni,ij,nj->n", y - MU[0], np.linalg.inv(R[0]), y - MU[0])
direct = np.sum(-quad / 2 - np.log(2 * np.pi * np.sqrt(np.linalg.det(R[0]))))
print("  M=1 off by", abs(direct - log_likelihood(y, [1.0], MU[:1], R[:1])))
w, mu, cov, hist = run_em(y, PI, MU, R, 20)
print("  largest decrease", min(0, np.diff(hist).min()))
print("  parameter drift", abs(w - PI).max(), abs(mu - MU).max(), abs(cov - R).max())

print("Step 8")
runs = {"Step 8": fit3(y, [0, 1, 2])}
show_costs(runs, "step8_cost")
w, mu, cov, hist = runs["Step 8"]
print("  cost fell by", hist[-1] - hist[-2], "in the last iteration")
perm = min((list(q) for q in permutations(range(3))), key=lambda q: np.sum((mu[q] - MU) ** 2))
for k, j in enumerate(perm):
    print("  true", PI[k], MU[k], R[k].flatten())
    print("  est ", w[j].round(3), mu[j].round(3), cov[j].flatten().round(3))
labels = np.argmax(e_step(y, w, mu, cov)[:, perm], axis=1)
print("  label error", np.mean(labels != x))
show_clusters(y, labels, mu, "step8_labels", "Estimated labels")

print("Step 9")
for s in range(5):
    w, mu, cov, hist = runs[f"seed {s}"] = fit3(y, np.random.default_rng(s).choice(500, size=3, replace=False))
    show_clusters(y, e_step(y, w, mu, cov).argmax(1), mu, f"seed{s}", f"seed {s}, cost {-hist[-1]:.1f}")
show_costs(runs, "step9_costs")
for label, run in runs.items():
    print(f"  {label}: {-run[3][-1]:.2f}")

print("Order estimation")
results, traces = estimate_order(y, 9, y[:9], 20)
for M, tr in traces.items():
    start = (9 - M) * 20
    plt.plot(range(start, start + 21), tr, "b.-")
    if M < 9:
        plt.plot([start, start], [traces[M + 1][-1], tr[0]], "ro-", label="merge" if M == 8 else None)
save("mdl_trace", xlabel="cumulative EM iterations", ylabel="MDL")
values = [results[M][0] for M in range(1, 10)]
M_hat = int(np.argmin(values)) + 1
plt.plot(range(1, 10), values, "o-")
plt.plot(M_hat, min(values), "r*", ms=15, label=f"M_hat = {M_hat}")
save("mdl_vs_M", xlabel="M", ylabel="MDL")
print("  M_hat", M_hat, "; M=3 cost", -log_likelihood(y, *results[3][1]))
