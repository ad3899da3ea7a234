"""Checks, experiments and figures. Run make_data.py first."""
import argparse
import itertools

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

from em_core import e_step, log_likelihood, m_step, run_em
from em_order import estimate_order
from make_data import TRUTH


def canvas(xlabel, ylabel):
    ax = plt.figure(figsize=(6.2, 3.6), layout="constrained").add_subplot()
    ax.set_xlabel(xlabel)
    ax.set_ylabel(ylabel)
    return ax


def export(ax, stem):
    ax.legend(fontsize=8)
    ax.figure.savefig(f"fig_{stem}.png", dpi=66)
    plt.close(ax.figure)


def cloud(Y, z, stem, centres=()):
    ax = canvas("first coordinate", "second coordinate")
    for k, marker in enumerate("o^s"):
        ax.plot(*Y[z == k].T, marker, ms=3, label=f"component {k}")
    for c in centres:
        ax.plot(*c, "kP", ms=11)
    ax.axis("equal")
    export(ax, stem)


def main(path, iterations):
    plt.style.use("ggplot")
    with np.load(path) as f:
        Y, z = f["points"], f["labels"]
    cloud(Y, z, "truth")
    P = e_step(np.r_[Y, [[250.0, -250.0]]], *TRUTH)
    print("rows", np.abs(P.sum(1) - 1).max(), P[-1])
    groups = [Y[z == k] for k in range(3)]
    expected = ([len(g) / len(Y) for g in groups], [g.mean(0) for g in groups], [np.cov(g.T, bias=True) for g in groups])
    print("hard", [np.abs(a - b).max() for a, b in zip(m_step(Y, np.identity(3)[z]), expected)])
    one = m_step(Y, np.ones((len(Y), 1)))
    print("single", log_likelihood(Y, *one), stats.multivariate_normal.logpdf(Y, one[1][0], one[2][0]).sum())
    out = run_em(Y, *TRUTH, iterations)
    print("from truth", np.diff(out[3]).min(), [np.abs(a - b).max() for a, b in zip(out, TRUTH)])

    steps = range(1, iterations + 1)
    picks = [np.arange(3)] + [np.random.default_rng(s).choice(500, size=3, replace=False) for s in range(5)]
    overlay = canvas("EM iteration", "cost (nats)")
    for tag, idx in zip(["baseline", "s0", "s1", "s2", "s3", "s4"], picks):
        *model, record = run_em(Y, np.repeat(1 / 3, 3), Y[idx], np.stack([np.identity(2)] * 3), iterations)
        perms = [list(q) for q in itertools.permutations(range(3))]
        best = perms[np.argmin([np.hypot(*(model[1][q] - TRUTH[1]).T).sum() for q in perms])]
        model = [a[best] for a in model]
        guess = e_step(Y, *model).argmax(1)
        cost = -np.array(record)
        print(tag, cost[-2:].round(4), (guess != z).mean(), z[idx], model[1].round(1).tolist())
        cloud(Y, guess, tag, model[1])
        overlay.plot(steps, cost, label=tag)
        if tag == "baseline":
            print(best, [a.round(4).tolist() for a in model])
            ax = canvas("EM iteration", "cost (nats)")
            ax.plot(steps, cost, "d-", label="baseline start")
            export(ax, "cost")
    export(overlay, "overlay")

    found = estimate_order(Y, 9, Y[:9], iterations)
    ax = canvas("cumulative EM iteration", "MDL")
    for n, (order, item) in enumerate(found.items()):
        ax.plot(np.array(steps) + n * iterations, item["path"], "C1.-", ms=3)
        if n:
            ax.plot(n * iterations, item["entry"], "C0x", label="after merge" if n == 1 else None)
            ax.axvline(n * iterations, c="grey", ls=":")
        print(order, round(item["mdl"], 3), round(-log_likelihood(Y, *item["params"]), 3))
    export(ax, "descent")
    winner = min(found, key=lambda k: found[k]["mdl"])
    ax = canvas("order M", "MDL(M)")
    ax.plot(list(found), [v["mdl"] for v in found.values()], "o-")
    ax.axvline(winner, c="k", ls="--", label=f"minimum at M = {winner}")
    export(ax, "mdl")


if __name__ == "__main__":
    cli = argparse.ArgumentParser()
    cli.add_argument("--data", default="mixture.npz")
    cli.add_argument("--iterations", type=int, default=20)
    options = cli.parse_args()
    main(options.data, options.iterations)
