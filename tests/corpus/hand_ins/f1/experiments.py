"""All numbers and figures of the report (run make_data.py first)."""
from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import multivariate_normal

import mixture as gm
from make_data import COV, MU, PI

plt.rcParams.update({"font.size": 8, "figure.figsize": (3.4, 2.4), "font.family": "serif"})


def save(name):
    plt.savefig(name + ".pdf", bbox_inches="tight")
    plt.close()


def scatter(ax, y, labels, means=None):
    for k in range(3):
        ax.plot(*y[labels == k].T, ".", ms=2.5, label=f"class {k}")
    if means is not None:
        ax.plot(*means.T, "k+", ms=9, label="means")
    ax.set_aspect("equal")


def verify(x, y):
    P = gm.e_step(np.vstack([y, [800, -800]]), PI, MU, COV)
    print("rows", abs(P.sum(1) - 1).max(), P[-1])
    w, mu, R = gm.m_step(y, np.eye(3)[x])
    print("hard", w, abs(w - np.bincount(x) / 500).max(),
          max(abs(mu[k] - y[x == k].mean(0)).max() for k in range(3)),
          max(abs(R[k] - np.cov(y[x == k].T, bias=True)).max() for k in range(3)))
    print("single", gm.log_likelihood(y, np.ones(1), MU[:1], COV[:1]),
          multivariate_normal(MU[0], COV[0]).logpdf(y).sum())
    w, mu, R, t = gm.run_em(y, PI, MU, COV, 20)
    print("truth", np.diff(t).min(), abs(w - PI).max(), abs(mu - MU).max(), abs(R - COV).max())


def main():
    data = np.load("sample.npz")
    x, y = data["x"], data["y"]
    scatter(plt.gca(), y, x)
    plt.legend()
    save("data")
    verify(x, y)

    w, mu, R, base = gm.run_em(y, *gm.flat_start(y[:3]), 20)
    print("cost", -np.round(base, 3), x[:3])
    plt.plot(range(1, 21), -np.array(base[1:]), "k.-")
    plt.xlabel("iteration")
    plt.ylabel("cost")
    save("cost")
    o = list(min(permutations(range(3)), key=lambda q: np.linalg.norm(mu[list(q)] - MU, axis=1).sum()))
    print(o, w[o].round(3), mu[o].round(3), R[o].round(3).tolist())
    hard = gm.e_step(y, w[o], mu[o], R[o]).argmax(1)
    print("error", (hard != x).mean())
    scatter(plt.gca(), y, hard, mu)
    plt.legend()
    save("hard")

    traces = {"first three": base}
    _, axes = plt.subplots(1, 5, figsize=(7.2, 1.6), sharey=True)
    for s, ax in enumerate(axes):
        idx = np.random.default_rng(s).choice(500, size=3, replace=False)
        *theta, traces[f"s = {s}"] = gm.run_em(y, *gm.flat_start(y[idx]), 20)
        scatter(ax, y, gm.e_step(y, *theta).argmax(1), theta[1])
        ax.set_title(f"s = {s}")
        print(s, x[idx], theta[1].round(1).tolist())
    save("starts")
    for name, t in traces.items():
        plt.plot(range(1, 21), -np.array(t[1:]), label=name)
        print(name, -t[-1])
    plt.xlabel("iteration")
    plt.ylabel("cost")
    plt.legend(ncol=2)
    save("curves")

    scores, fits, path = gm.estimate_order(y, 9, y[:9], 20)
    print(scores, -gm.log_likelihood(y, *fits[3]), path[3][0])
    for i, M in enumerate(path):
        t = 20 * i + np.arange(21)
        plt.plot(t[1:], path[M][1:], "k-", lw=1)
        if i:
            plt.plot([t[0]] * 2, [scores[M + 1], path[M][0]], "r.:", label="merge" if i == 1 else None)
    plt.xlabel("cumulative EM iterations")
    plt.ylabel("MDL")
    plt.legend()
    save("path")
    best = min(scores, key=scores.get)
    plt.plot(list(scores), list(scores.values()), "ko-", ms=3)
    plt.annotate(rf"$\hat M={best}$", (best, scores[best]), (best, scores[best] + 120), arrowprops={"arrowstyle": "->"})
    plt.xlabel("M")
    plt.ylabel("MDL(M)")
    save("order")


if __name__ == "__main__":
    main()
