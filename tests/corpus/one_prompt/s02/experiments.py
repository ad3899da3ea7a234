"""Runs every Lab 6 experiment. Usage: python experiments.py"""
from itertools import permutations
from pathlib import Path
import matplotlib.pyplot as plt
import numpy as np
import lab6

PI = np.array([0.4, 0.4, 0.2])
MU = np.array([[2, 2], [-2, -2], [5.5, 2]])
COV = np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]])


def load_data():
    if not Path("lab6_data.npz").exists():
        rng = np.random.default_rng(0)
        x = rng.choice(3, size=500, p=PI)
        y = np.array([rng.multivariate_normal(MU[m], COV[m]) for m in x])
        np.savez("lab6_data.npz", y=y, x=x)
    d = np.load("lab6_data.npz")
    return d["y"], d["x"]


def finish(filename, **labels):
    plt.gca().set(**labels)
    plt.legend()
    plt.savefig(filename, dpi=150)
    plt.close()


def plot_clusters(y, labels, filename, title, means=None):
    for m in range(3):
        plt.scatter(y[labels == m, 0], y[labels == m, 1], s=12, label=f"cluster {m}")
    if means is not None:
        plt.scatter(means[:, 0], means[:, 1], c="black", marker="X", s=120, label="means")
    finish(filename, title=title, xlabel="y1", ylabel="y2", aspect="equal")


def checks(y, x):
    P = lab6.e_step(np.vstack([y, [[500, -500]]]), PI, MU, COV)
    print("Check 1, max row error:", np.abs(P.sum(1) - 1).max())
    direct = (np.bincount(x) / len(x), [y[x == m].mean(0) for m in range(3)],
              [np.cov(y[x == m].T, bias=True) for m in range(3)])
    print("Check 2, errors:", [np.abs(a - b).max() for a, b in zip(lab6.m_step(y, np.eye(3)[x]), direct)])
    d = y - MU[0]
    ref = np.sum(-np.log(2 * np.pi) - 0.5 * np.log(np.linalg.det(COV[0]))
                 - 0.5 * np.sum(d @ np.linalg.inv(COV[0]) * d, axis=1))
    print("Check 3:", lab6.log_likelihood(y, np.ones(1), MU[:1], COV[:1]), "vs", ref)
    *theta, lls = lab6.run_em(y, PI, MU, COV, 20)
    print("Check 4, smallest step:", np.diff(lls).min())
    print("  drift:", [np.abs(a - b).max() for a, b in zip(theta, (PI, MU, COV))])


def main():
    y, x = load_data()
    plot_clusters(y, x, "true_classes.png", "True classes")
    checks(y, x)

    starts = {"step8": y[:3]}
    for s in range(5):
        starts[f"seed{s}"] = y[np.random.default_rng(s).choice(500, size=3, replace=False)]
    runs = {k: lab6.run_em(y, np.ones(3) / 3, m0, np.array([np.eye(2)] * 3), 20) for k, m0 in starts.items()}
    for name, (w, mu, R, lls) in runs.items():
        labels = lab6.e_step(y, w, mu, R).argmax(1)
        plot_clusters(y, labels, f"{name}.png", f"{name}: cost {-lls[-1]:.2f}", mu)
        print(f"{name}: final cost {-lls[-1]:.2f}, last drop {lls[-1] - lls[-2]:.4f}")
        if name == "step8":
            perm = min(permutations(range(3)), key=lambda q: np.mean(np.array(q)[x] != labels))
            print("  misclassified:", np.mean(np.array(perm)[x] != labels))
            for m, k in enumerate(perm):
                print("  true", PI[m], MU[m], COV[m].ravel(), "| est", w[k], mu[k], R[k].ravel())
    for filename, names in (("cost_step8.png", ["step8"]), ("cost_all.png", runs)):
        for name in names:
            plt.plot(range(1, 21), -np.array(runs[name][3][1:]), ".-", label=name)
        finish(filename, xlabel="Iteration", ylabel="Cost")

    mdls, params, curves = lab6.estimate_order(y, 9, y[:9], 20)
    for i, (M, curve) in enumerate(curves.items()):
        plt.plot(20 * i + np.arange(21), curve, ".-", label=f"M = {M}")
        if i > 0:
            plt.axvline(20 * i, color="gray", ls=":")
    finish("mdl_iterations.png", xlabel="Cumulative iterations (dotted: merges)", ylabel="MDL")
    M_hat = min(mdls, key=mdls.get)
    plt.plot(list(mdls), list(mdls.values()), "o-")
    plt.plot(M_hat, mdls[M_hat], "r*", markersize=16, label=f"minimum at M = {M_hat}")
    finish("mdl_vs_order.png", xlabel="M", ylabel="MDL")
    print("M_hat =", M_hat, " cost at M = 3:", -lab6.log_likelihood(y, *params[3]))


if __name__ == "__main__":
    main()
