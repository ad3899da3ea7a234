import argparse
import os

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from em import e_step, estimate_order, log_likelihood, m_step, run_em

W = np.array([0.4, 0.4, 0.2])
U = np.array([[2, 2], [-2, -2], [5.5, 2]])
V = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])


def get_data(fname):
    if not os.path.exists(fname):
        rng = np.random.default_rng(0)
        lab = rng.choice(3, 500, p=W)
        pts = np.empty((500, 2))
        for k in range(3):
            pts[lab == k] = rng.multivariate_normal(U[k], V[k], size=(lab == k).sum())
        np.savetxt(fname, np.column_stack([pts, lab]), delimiter=",")
    table = np.loadtxt(fname, delimiter=",")
    return table[:, :2], table[:, 2].astype(int)


def main():
    ap = argparse.ArgumentParser()
    ap.add_argument("--data", default="points.csv")
    ap.add_argument("--figs", default="figs")
    ap.add_argument("--iters", type=int, default=20)
    args = ap.parse_args()
    os.makedirs(args.figs, exist_ok=True)
    plt.style.use("ggplot")
    Y, lab = get_data(args.data)

    def finish(name, xl="", yl=""):
        plt.xlabel(xl)
        plt.ylabel(yl)
        plt.savefig(os.path.join(args.figs, name), dpi=60, bbox_inches="tight")
        plt.close()

    def blobs(groups, centres=None):
        for k in range(3):
            plt.plot(*Y[groups == k].T, ".", ms=4, label=str(k))
        if centres is not None:
            plt.plot(*centres.T, "kP", ms=9)
        plt.axis("equal")

    def fit(rows):
        return run_em(Y, np.ones(3) / 3, Y[rows], np.stack([np.identity(2)] * 3), args.iters)

    blobs(lab)
    plt.legend(title="true class")
    finish("data.png")

    post = e_step(np.r_[Y, [[500, -500]]], W, U, V)
    print("rows", np.max(np.abs(post.sum(1) - 1)), post[-1])
    w, u, v = m_step(Y, np.identity(3)[lab])
    for k in range(3):
        own = Y[lab == k]
        print("hard", w[k] - len(own) / 500, np.abs(u[k] - own.mean(0)).max(), np.abs(v[k] - np.cov(own.T, bias=True)).max())
    print("single", log_likelihood(Y, np.ones(1), U[:1], np.identity(2)[None]), -500 * np.log(2 * np.pi) - ((Y - U[0]) ** 2).sum() / 2)
    w, u, v, rec = run_em(Y, W, U, V, args.iters)
    print("min change", min(np.diff(rec)), "drift", np.abs(w - W).max(), np.abs(u - U).max(), np.abs(v - V).max())

    its = np.arange(args.iters) + 1
    w, u, v, base = fit([0, 1, 2])
    plt.plot(its, np.negative(base), "o-")
    finish("cost.png", "iteration", "cost")
    order = linear_sum_assignment(cdist(U, u))[1]
    w, u, v = w[order], u[order], v[order]
    print(np.negative(base[-3:]), w.round(2), u.round(2), v.round(2), sep="\n")
    guess = e_step(Y, w, u, v).argmax(1)
    print(f"wrong: {100 * np.mean(guess != lab):.1f}%")
    blobs(guess, u)
    finish("labels.png")

    runs = [fit(np.random.default_rng(s).choice(500, size=3, replace=False)) for s in range(5)]
    plt.plot(its, np.negative(base), label="step 8")
    for s, r in enumerate(runs):
        plt.plot(its, np.negative(r[3]), label=f"s={s}")
    plt.legend()
    finish("restarts.png", "iteration", "cost")
    for s, r in enumerate(runs):
        print(s, round(-r[3][-1], 1), r[0].round(2), r[1].round(1).tolist())
        plt.figure(figsize=(3.8, 3))
        blobs(e_step(Y, *r[:3]).argmax(1), r[1])
        plt.title(f"s={s}  cost={-r[3][-1]:.1f}")
        finish(f"start{s}.png")

    stages = estimate_order(Y, 9, Y[:9], args.iters)
    xs, ys = [], []
    for i, st in enumerate(stages):
        skip = int(i == 0)
        xs += list(range(i * args.iters + skip, (i + 1) * args.iters + 1))
        ys += st["curve"][skip:]
        if i:
            plt.plot(i * args.iters, st["curve"][0], "ko", label="merge" if i == 1 else None)
        print(st["M"], round(st["mdl"], 1), round(-log_likelihood(Y, *st["params"]), 1))
    plt.plot(xs, ys)
    plt.legend()
    finish("mdl_trace.png", "EM iterations so far", "MDL")
    top = min(stages, key=lambda st: st["mdl"])
    plt.plot([st["M"] for st in stages], [st["mdl"] for st in stages], "o-")
    plt.text(top["M"] - 0.2, top["mdl"] + 25, f"best M = {top['M']}")
    finish("mdl_order.png", "M", "MDL")


if __name__ == "__main__":
    main()
