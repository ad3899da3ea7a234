"""Produces every figure and number in the report."""
import argparse
from itertools import permutations
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from mixture import e_step, flat_start, log_likelihood, m_step, run_em
from order_selection import estimate_order

TRUTH = (np.array([0.4, 0.4, 0.2]),
         np.array([[2, 2], [-2, -2], [5.5, 2]]),
         np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]]))


def simulate(seed):
    rng = np.random.default_rng(seed)
    labels = rng.choice(3, size=500, p=TRUTH[0])
    points = np.empty((500, 2))
    for m in range(3):
        mask = labels == m
        points[mask] = rng.multivariate_normal(TRUTH[1][m], TRUTH[2][m], size=mask.sum())
    return points, labels


def canvas(xlabel, ylabel, size=(5.5, 3.5)):
    ax = Figure(figsize=size, layout="constrained").subplots()
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.grid(alpha=0.3)
    return ax


def draw(points, labels, means, target, size=(5.5, 3.8)):
    ax = canvas("first coordinate", "second coordinate", size)
    for m, colour in enumerate(("navy", "darkorange", "seagreen")):
        ax.scatter(*points[labels == m].T, s=9, color=colour, label=f"cluster {m}")
    if means is not None:
        ax.scatter(*means.T, marker="P", s=130, color="red", edgecolor="white")
    ax.set_aspect("equal")
    ax.legend(fontsize=8)
    ax.figure.savefig(target, dpi=70)


def verify(points, labels):
    resp = e_step(np.vstack([points, [[-500, 800]]]), *TRUTH)
    print("E:", np.max(np.abs(resp.sum(axis=1) - 1)), resp[-1])
    groups = [points[labels == m] for m in range(3)]
    direct = ([len(g) / 500 for g in groups], [g.mean(axis=0) for g in groups],
              [np.cov(g, rowvar=False, bias=True) for g in groups])
    print("M:", [np.max(np.abs(a - b)) for a, b in zip(m_step(points, np.identity(3)[labels]), direct)])
    *model, record = run_em(points, *TRUTH, 20)
    print("EM:", np.diff(record).min(), [np.max(np.abs(a - b)) for a, b in zip(model, TRUTH)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--iterations", type=int, default=20)
    parser.add_argument("--out", type=Path, default=Path("figures"))
    args = parser.parse_args()
    matplotlib.rcParams["font.family"] = "serif"
    args.out.mkdir(exist_ok=True)
    store = args.out / f"samples_{args.seed}.npz"
    if not store.exists():
        np.savez(store, *simulate(args.seed))
    points, labels = np.load(store).values()
    print(np.bincount(labels))
    draw(points, labels, None, args.out / "data.png")
    verify(points, labels)

    starts = {"baseline": np.arange(3)}
    starts.update({f"s={s}": np.random.default_rng(s).choice(500, size=3, replace=False) for s in range(5)})
    steps = np.arange(1, args.iterations + 1)
    together = canvas("EM iteration", "cost")
    for name, idx in starts.items():
        *model, record = run_em(points, *flat_start(points[idx]), args.iterations)
        cost = -np.array(record[1:])
        together.plot(steps, cost, label=name)
        match = min(permutations(range(3)), key=lambda q: sum(np.linalg.norm(model[1][k] - t) for k, t in zip(q, TRUTH[1])))
        model = [array[list(match)] for array in model]
        hard = np.argmax(e_step(points, *model), axis=1)
        print(name, labels[idx], cost[-2:].round(4), "error", np.mean(hard != labels), model[1].round(1).tolist())
        draw(points, hard, model[1], args.out / f"{name.replace('=', '')}.png", (4.4, 3.2))
        if name == "baseline":
            print(cost.round(2), match, *(array.round(4) for array in model), sep="\n")
            alone = canvas("EM iteration", "cost")
            alone.plot(steps, cost, marker="d")
            alone.figure.savefig(args.out / "cost.pdf")
    together.legend(ncols=2)
    together.figure.savefig(args.out / "all_costs.pdf")

    finals, models, log = estimate_order(points, 9, points[:9], args.iterations)
    chosen = min(finals, key=finals.get)
    print(finals, chosen, -log_likelihood(points, *models[3]))
    ax = canvas("cumulative EM iteration", "MDL")
    ax.plot([e["step"] for e in log], [e["mdl"] for e in log], lw=1, marker=".", ms=2)
    ax.scatter(*zip(*[(e["step"], e["mdl"]) for e in log if e["event"] == "merge"]), c="r", marker="x", label="merge")
    ax.legend()
    ax.figure.savefig(args.out / "mdl_log.pdf")
    ax = canvas("number of components M", "MDL(M)")
    ax.plot(list(finals), list(finals.values()), marker="d")
    ax.axvline(chosen, color="r", ls="--", label=f"selected order {chosen}")
    ax.legend()
    ax.figure.savefig(args.out / "mdl_order.pdf")


if __name__ == "__main__":
    main()
