"""Steps 7 to 11, on the data saved by make_data.py."""
import matplotlib.pyplot as plt
import numpy as np

import gmm
from make_data import MU, PI, R


def axes(xlabel, ylabel):
    """Open a column-wide figure."""
    fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    return fig, ax


def draw_clusters(ax, y, theta):
    """Scatter by hard label and mark the means."""
    labels = gmm.e_step(y, *theta).argmax(axis=1)
    for k in range(3):
        ax.plot(*y[labels == k].T, ".", ms=2.5)
    ax.plot(*theta[1].T, "kX")
    ax.set_aspect("equal")
    return labels


def checks(y, x):
    """Step 7."""
    P = gmm.e_step(np.vstack([y, [1000, -1000]]), PI, MU, R)
    print("row sums", abs(P.sum(axis=1) - 1).max(), "far", P[-1])
    w, mu, cov = gmm.m_step(y, np.eye(3)[x])
    print("hard", abs(w - np.bincount(x) / 500).max(),
          max(abs(mu[k] - y[x == k].mean(axis=0)).max() for k in range(3)),
          max(abs(cov[k] - np.cov(y[x == k].T, bias=True)).max() for k in range(3)))
    d = y - MU[0]
    direct = -0.5 * (d @ np.linalg.inv(R[0]) * d).sum() - 250 * np.log(np.linalg.det(2 * np.pi * R[0]))
    print("M=1", gmm.log_likelihood(y, np.ones(1), MU[:1], R[:1]), direct)
    w, mu, cov, history = gmm.run_em(y, PI, MU, R, 20)
    print("from truth", np.diff(history).min(), abs(w - PI).max(), abs(mu - MU).max(), abs(cov - R).max())


def part1(y, x):
    """Steps 8 and 9."""
    *theta, history = gmm.run_em(y, *gmm.flat_start(y[:3]), 20)
    cost = -np.array(history)
    print("step 8 cost", cost.round(3), "least gain", np.diff(history).min())
    fig, ax = axes("iteration", "cost")
    ax.plot(range(1, 21), cost[1:], "o-", ms=3)
    ax.set_xticks([1, 5, 10, 15, 20])
    fig.savefig("cost.svg")
    order = gmm.match(theta[1], MU)
    theta = [a[order] for a in theta]
    print(order, *[a.round(3).tolist() for a in theta], sep="\n")
    fig, ax = axes("$y_1$", "$y_2$")
    print("error", np.mean(draw_clusters(ax, y, theta) != x))
    fig.savefig("labels.svg")

    fig, ax = axes("iteration", "cost")
    ax.plot(range(1, 21), cost[1:], "k--", label="Step 8")
    grid, cells = plt.subplots(3, 2, figsize=(4, 4.6), layout="constrained")
    for s in range(5):
        idx = np.random.default_rng(s).choice(500, size=3, replace=False)
        *theta, history = gmm.run_em(y, *gmm.flat_start(y[idx]), 20)
        print("seed", s, "classes", x[idx], f"{-history[-1]:.2f}", theta[0].round(2), theta[1].round(1).tolist())
        ax.plot(range(1, 21), -np.array(history[1:]), label=f"s = {s}")
        draw_clusters(cells.flat[s], y, theta)
        cells.flat[s].set_title(f"s = {s}, cost {-history[-1]:.2f}", fontsize=9)
    cells.flat[5].axis("off")
    ax.legend(ncols=2, fontsize=8)
    fig.savefig("restarts.svg")
    grid.savefig("restart_labels.svg")


def part2(y):
    """Step 11."""
    scores, fits, trace = gmm.estimate_order(y, 9, y[:9], 20)
    print({M: round(v, 2) for M, v in scores.items()}, "cost at 3", -gmm.log_likelihood(y, *fits[3]))
    step, value, merged = map(np.array, zip(*trace))
    fig, ax = axes("cumulative EM iterations", "MDL")
    ax.plot(step, value, ".-", ms=2, lw=0.8, label="after EM iteration")
    ax.plot(step[merged], value[merged], "rv", label="just after a merge")
    ax.legend()
    fig.savefig("trace.svg")
    best = min(scores, key=scores.get)
    fig, ax = axes("M", "MDL(M)")
    ax.plot(list(scores), list(scores.values()), "o-")
    ax.annotate(rf"$\hat M = {best}$", (best, scores[best]), (0, 40), textcoords="offset points",
                arrowprops={"arrowstyle": "->"})
    fig.savefig("order.svg")


if __name__ == "__main__":
    saved = np.load("gmm_data.npz")
    checks(saved["y"], saved["x"])
    part1(saved["y"], saved["x"])
    part2(saved["y"])
