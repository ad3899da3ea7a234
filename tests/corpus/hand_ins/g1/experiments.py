"""Steps 7 to 12. Run make_data.py first."""
from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import multivariate_normal

import gmm
from make_data import COV, MU, PI


def save(name):
    """Write and close the current figure."""
    plt.tight_layout()
    plt.savefig(name + ".png", dpi=66)
    plt.close()


def scatter(ax, y, labels, means=None):
    """Scatter plot by label."""
    for k in range(3):
        ax.scatter(*y[labels == k].T, s=8, label=f"class {k}")
    if means is not None:
        ax.scatter(*means.T, c="k", marker="X", s=70, label="means")
    ax.set(aspect="equal", xlabel="$y_1$", ylabel="$y_2$")


def checks(x, y):
    """The four tests of Step 7."""
    P = gmm.e_step(np.vstack([y, [1000, -1000]]), PI, MU, COV)
    print("row sums", abs(P.sum(1) - 1).max(), P[-1])
    w, mu, R = gmm.m_step(y, np.eye(3)[x])
    print("m_step", abs(w - np.bincount(x) / 500).max(),
          max(abs(mu[k] - y[x == k].mean(0)).max() for k in range(3)),
          max(abs(R[k] - np.cov(y[x == k].T, bias=True)).max() for k in range(3)))
    print("M=1", gmm.log_likelihood(y, np.ones(1), MU[:1], COV[:1]),
          multivariate_normal(MU[0], COV[0]).logpdf(y).sum())
    w, mu, R, h = gmm.run_em(y, PI, MU, COV, 20)
    print("from truth", np.diff(h).min(), abs(w - PI).max(), abs(mu - MU).max(), abs(R - COV).max())


def main():
    """Produce every number and figure in the report."""
    data = np.load("lab6_data.npz")
    x, y = data["x"], data["y"]
    print("counts", np.bincount(x))
    scatter(plt.figure(figsize=(6, 4.3)).gca(), y, x)
    plt.legend()
    save("data")
    checks(x, y)

    *theta, h = gmm.run_em(y, *gmm.initial_theta(y[:3]), 20)
    cost = -np.array(h)
    print("last costs", cost[-3:], "start labels", x[:3])
    plt.figure(figsize=(6, 3.3)).gca().set(xlabel="iteration", ylabel="cost", xticks=range(2, 21, 2))
    plt.plot(range(1, 21), cost[1:], "o-")
    save("cost")
    order = list(min(permutations(range(3)), key=lambda q: np.linalg.norm(theta[1][list(q)] - MU, axis=1).sum()))
    theta = [t[order] for t in theta]
    print(order, *[t.round(3).tolist() for t in theta])
    labels = gmm.e_step(y, *theta).argmax(1)
    print("error", (labels != x).mean())
    scatter(plt.figure(figsize=(6, 4.3)).gca(), y, labels, theta[1])
    plt.legend()
    save("labels")

    curves = {"Step 8": cost}
    axes = plt.subplots(2, 3, figsize=(10, 5.6))[1].ravel()
    for s in range(5):
        idx = np.random.default_rng(s).choice(500, size=3, replace=False)
        *theta, h = gmm.run_em(y, *gmm.initial_theta(y[idx]), 20)
        curves[f"s = {s}"] = -np.array(h)
        print(s, x[idx], -h[-1], h[-1] - h[-2], theta[1].round(1).tolist())
        scatter(axes[s], y, gmm.e_step(y, *theta).argmax(1), theta[1])
        axes[s].set_title(f"s = {s}")
    axes[5].axis("off")
    save("starts")
    plt.figure(figsize=(6, 3.6)).gca().set(xlabel="iteration", ylabel="cost", xticks=range(2, 21, 2))
    for name, c in curves.items():
        plt.plot(range(1, 21), c[1:], label=name)
    plt.legend()
    save("curves")

    values, params, traces = gmm.estimate_order(y, 9, y[:9], 20)
    print(values, -gmm.log_likelihood(y, *params[3]))
    plt.figure(figsize=(7, 3.6)).gca().set(xlabel="cumulative EM iterations", ylabel="MDL")
    for M, t in traces.items():
        start = 20 * (9 - M)
        plt.plot(start + np.arange(1, 21), t[1:], "C0.-")
        if M < 9:
            plt.plot(start, t[0], "rv", label="just after merge" if M == 8 else None)
    plt.legend()
    save("trace")
    best = min(values, key=values.get)
    plt.figure(figsize=(6, 3.4)).gca().set(xlabel="M", ylabel="MDL(M)")
    plt.plot(list(values), list(values.values()), "o-")
    plt.annotate(rf"$\hat M$ = {best}", (best, values[best]), (best, values[best] + 90), arrowprops={"arrowstyle": "->"})
    save("order")


if __name__ == "__main__":
    main()
