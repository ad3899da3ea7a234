import argparse
import itertools
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from em_core import e_step, log_likelihood, m_step, run_em
from order_search import estimate_order

PRIORS = np.array([0.4, 0.4, 0.2])
CENTERS = np.array([[2, 2], [-2, -2], [5.5, 2]])
COVS = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])


def get_data(path):
    """Generate on the first call, load afterwards."""
    if not path.exists():
        rng = np.random.default_rng(0)
        labels = rng.choice(3, size=500, p=PRIORS)
        points = np.empty((500, 2))
        for k in range(3):
            points[labels == k] = rng.multivariate_normal(CENTERS[k], COVS[k], size=(labels == k).sum())
        np.savetxt(path, np.column_stack([points, labels]), delimiter=",")
    raw = np.loadtxt(path, delimiter=",")
    return raw[:, :2], raw[:, 2].astype(int)


def draw(ax, Y, labels, centers=None):
    for k in range(3):
        ax.plot(*Y[labels == k].T, "o", ms=3, label=f"cluster {k}")
    if centers is not None:
        ax.plot(*centers.T, "kP", ms=10)
    ax.set_aspect("equal")


def sanity(Y, X):
    P = e_step(np.r_[Y, [[-500, 800]]], PRIORS, CENTERS, COVS)
    print(f"[e_step] worst row error {abs(P.sum(1) - 1).max():.1e}, far point {P[-1]}")
    w, mu, cov = m_step(Y, (X[:, None] == np.arange(3)) * 1.0)
    groups = [Y[X == k] for k in range(3)]
    print(f"[m_step] weights {abs(w - [len(g) / 500 for g in groups]).max():.1e}, "
          f"means {abs(mu - [g.mean(0) for g in groups]).max():.1e}, "
          f"covs {abs(cov - [np.cov(g.T, bias=True) for g in groups]).max():.1e}")
    direct = sum(-np.log(8 * np.pi) - v @ v / 8 for v in Y)
    ours = log_likelihood(Y, np.ones(1), np.zeros((1, 2)), 4 * np.identity(2)[None])
    print(f"[log_likelihood] ours {ours:.6f}, direct {direct:.6f}")
    w, mu, cov, rec = run_em(Y, PRIORS, CENTERS, COVS, 20)
    print(f"[run_em] largest decrease {min(0, np.diff(rec).min()):.1e}; moved from truth by "
          f"{abs(w - PRIORS).max():.3f} (pi), {abs(mu - CENTERS).max():.3f} (mu), {abs(cov - COVS).max():.3f} (R)")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--data", type=Path, default=Path("samples.csv"))
    parser.add_argument("--iters", type=int, default=20)
    args = parser.parse_args()
    plt.style.use("ggplot")
    Y, X = get_data(args.data)
    sanity(Y, X)
    ax = {n: plt.figure(n, figsize=(6, 4), layout="tight").gca()
          for n in ["truth", "cost", "labels", "restarts", "trace", "order"]}
    grid = plt.figure("grid", figsize=(8, 8.5), layout="tight")
    draw(ax["truth"], Y, X)
    its = np.arange(1, args.iters + 1)
    for seed in [None, 0, 1, 2, 3, 4]:
        idx = [0, 1, 2] if seed is None else np.random.default_rng(seed).choice(500, size=3, replace=False)
        w, mu, cov, rec = run_em(Y, np.ones(3) / 3, Y[idx], np.stack([np.identity(2)] * 3), args.iters)
        hard = e_step(Y, w, mu, cov).argmax(1)
        cost = np.negative(rec[1:])
        print(seed, cost[-2:], X[idx], mu.round(1).tolist())
        ax["restarts"].plot(its, cost, label="Step 8" if seed is None else f"s = {seed}")
        if seed is None:
            match = min(map(list, itertools.permutations(range(3))),
                        key=lambda q: np.hypot(*(mu[q] - CENTERS).T).sum())
            print(w[match].round(2), mu[match].round(2).tolist(), cov[match].round(2).tolist())
            print("mislabeled", (np.array(match)[X] != hard).sum())
            ax["cost"].plot(its, cost, "o-")
            draw(ax["labels"], Y, np.argsort(match)[hard], mu)
        else:
            draw(grid.add_subplot(3, 2, seed + 1, title=f"s = {seed}"), Y, hard, mu)
    stages = estimate_order(Y, 9, Y[:9], args.iters)
    for k, st in enumerate(stages):
        print(st["M"], round(st["mdl"], 2), round(-log_likelihood(Y, *st["params"]), 2))
        ax["trace"].plot((k * args.iters + np.r_[0, its])[k == 0:], st["curve"][k == 0:], ".-", c="C1")
        if k:
            ax["trace"].axvline(k * args.iters, c="k", ls=":")
    win = min(stages, key=lambda st: st["mdl"])
    ax["order"].plot([st["M"] for st in stages], [st["mdl"] for st in stages], "o-")
    ax["order"].plot(win["M"], win["mdl"], "k*", ms=16, label=f"best M = {win['M']}")
    for n in ["truth", "restarts", "order"]:
        ax[n].legend()
    for n, xl, yl in [("cost", "Iteration", "Cost"), ("restarts", "Iteration", "Cost"),
                      ("trace", "Cumulative iteration", "MDL"), ("order", "M", "MDL")]:
        ax[n].set(xlabel=xl, ylabel=yl)
    for n in plt.get_figlabels():
        plt.figure(n).savefig(f"{n}.png", dpi=62)


if __name__ == "__main__":
    main()
