"""Driver for the whole lab."""
import argparse
import itertools
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from em_core import e_step, log_likelihood, m_step, run_em
from em_order import estimate_order

TRUTH = (np.array([0.4, 0.4, 0.2]), np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]]),
         np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]]))
plt.rcParams.update({"svg.fonttype": "none", "font.size": 8, "figure.autolayout": True})


def sample(seed, count):
    """Labels first, then one block of points per class."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(3, size=count, p=TRUTH[0])
    points = np.empty((count, 2))
    for c in range(3):
        points[labels == c] = rng.multivariate_normal(TRUTH[1][c], TRUTH[2][c], size=np.sum(labels == c))
    return points, labels


def main():
    """Run everything."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--iters", type=int, default=20)
    parser.add_argument("--out", type=Path, default=Path("figs"))
    args = parser.parse_args()
    args.out.mkdir(exist_ok=True)
    Y, X = sample(args.seed, 500)
    np.savez(args.out / "samples.npz", Y=Y, X=X)

    def finish(name, xlabel, ylabel, legend=True):
        plt.gca().set(xlabel=xlabel, ylabel=ylabel)
        if legend:
            plt.legend()
        plt.savefig(args.out / f"{name}.svg")
        plt.close()

    def cloud(name, labels, centres=None, size=(4.2, 3.1)):
        plt.figure(figsize=size).gca().set_aspect(1)
        for c, colour in enumerate(["teal", "orange", "purple"]):
            plt.plot(*Y[labels == c].T, "s", ms=1.8, mew=0, color=colour, label=f"cluster {c}")
        if centres is not None:
            plt.plot(*centres.T, "k+", ms=11, mew=2, label="fitted mean")
        finish(name, "first coordinate", "second coordinate", size[0] > 3)

    cloud("truth", X)
    print("sizes", np.bincount(X))
    far = e_step(np.r_[Y, [[-500.0, 800.0]]], *TRUTH)
    print("1:", np.max(np.abs(far.sum(1) - 1)), far[-1])
    direct = ([np.mean(X == c) for c in range(3)], [Y[X == c].mean(0) for c in range(3)],
              [np.cov(Y[X == c], rowvar=False, bias=True) for c in range(3)])
    print("2:", [np.max(np.abs(a - b)) for a, b in zip(m_step(Y, np.identity(3)[X]), direct)])
    print("3:", log_likelihood(Y, np.ones(1), np.zeros((1, 2)), np.identity(2)[None]), -np.sum(Y ** 2) / 2 - 500 * np.log(2 * np.pi))
    *model, record = run_em(Y, *TRUTH, args.iters)
    print("4:", np.diff(record).min(), [np.max(np.abs(a - b)) for a, b in zip(model, TRUTH)])

    starts = {"step8": np.arange(3)}
    starts.update({f"s{s}": np.random.default_rng(s).choice(500, size=3, replace=False) for s in range(5)})
    costs = {}
    for name, idx in starts.items():
        *model, record = run_em(Y, np.repeat(1 / 3, 3), Y[idx], np.stack([np.identity(2)] * 3), args.iters)
        match = min(map(list, itertools.permutations(range(3))), key=lambda o: np.hypot(*(model[1][o] - TRUTH[1]).T).sum())
        model = [part[match] for part in model]
        hard = e_step(Y, *model).argmax(1)
        costs[name] = np.negative(record[1:])
        print(name, X[idx], costs[name][-2:], np.mean(hard != X), model[1].round(1).tolist())
        if name == "step8":
            print(match, [part.round(4).tolist() for part in model])
        cloud(name, hard, model[1], (4.2, 3.1) if name == "step8" else (2.4, 2.0))
    steps = np.arange(1, args.iters + 1)
    plt.figure(figsize=(4.8, 2.6))
    plt.plot(steps, costs["step8"], "d-", color="teal", ms=3)
    finish("cost", "EM iteration", "cost", False)
    plt.figure(figsize=(4.8, 2.9))
    for name, curve in costs.items():
        plt.plot(steps, curve, label=name)
    finish("costs", "EM iteration", "cost")

    totals, models, paths = estimate_order(Y, 9, Y[:9], args.iters)
    print(totals, -log_likelihood(Y, *models[3]))
    points = np.array([((9 - m) * args.iters + k, v, k) for m in paths for k, v in enumerate(paths[m])])[1:]
    plt.figure(figsize=(5.6, 2.9))
    plt.plot(points[:, 0], points[:, 1], color="teal", label="after EM iteration")
    plt.plot(*points[points[:, 2] == 0, :2].T, "o", color="orange", label="after merge")
    finish("path", "iterations so far", "MDL")
    winner = min(totals, key=totals.get)
    plt.figure(figsize=(4.4, 2.7))
    plt.plot(list(totals), list(totals.values()), "d-", color="teal")
    plt.axvline(winner, ls=":", color="k", label=f"minimum at M = {winner}")
    finish("orders", "M", "MDL(M)")


if __name__ == "__main__":
    main()
