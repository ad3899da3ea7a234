"""Everything quoted in the report."""
import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

import mixture as mx
from dataset import THETA, load

plt.rcParams.update({"font.family": "serif", "font.size": 8, "figure.constrained_layout.use": True})


def cloud(ax, y, z, mu=()):
    for m, mark in enumerate("o^s"):
        ax.plot(*y[z == m].T, mark, ms=1.6, label=f"$m={m}$")
    for v in mu:
        ax.plot(*v, "kx", ms=7, mew=2)
    ax.set_aspect(1)


def verify(y, x):
    P = mx.e_step(np.append(y, [[1e4, 1e4]], 0), *THETA)
    print("rows", np.ptp(np.append(P.sum(1), 1)), P[-1])
    ref = zip(*[((x == m).mean(), y[x == m].mean(0), np.cov(y[x == m].T, ddof=0) + mx.RIDGE * np.eye(2))
                for m in range(3)])
    print("hard", [np.abs(a - np.array(b)).max() for a, b in zip(mx.m_step(y, np.eye(3)[x]), ref)])
    mu, R = y.mean(0), np.cov(y.T)
    print("single", mx.log_likelihood(y, [1], [mu], [R]), multivariate_normal.logpdf(y, mu, R).sum())
    *fit, ell = mx.run_em(y, *THETA, 20)
    print("truth", np.diff(ell).min(), [np.abs(a - b).max() for a, b in zip(fit, THETA)])


def part1(y, x):
    fig, ax = plt.subplots(figsize=(3.4, 2.5))
    cloud(ax, y, x)
    ax.legend()
    fig.savefig("sample.pdf")
    picks = [np.arange(3)] + [np.random.default_rng(s).choice(500, size=3, replace=False) for s in range(5)]
    curves, cax = plt.subplots(figsize=(4.2, 2.4))
    panels = plt.figure(figsize=(6.4, 3.6))
    for k, idx in enumerate(picks):
        *fit, ell = mx.run_em(y, *mx.initial(y[idx]), 20)
        sigma = linear_sum_assignment(cdist(THETA[1], fit[1]))[1]
        fit = [a[sigma] for a in fit]
        z, cost = mx.e_step(y, *fit).argmax(1), -np.array(ell)
        print(k - 1, cost[-2:], np.diff(ell).min(), x[idx], (z != x).sum(), fit[1].round(1).tolist())
        cax.plot(range(1, 21), cost, label=f"$s={k - 1}$" if k else "first three")
        if k:
            cloud(panels.add_subplot(2, 3, k, title=f"$s={k - 1}$: cost {cost[-1]:.3f}"), y, z, fit[1])
            continue
        print([a.round(3).tolist() for a in fit])
        fig, (left, right) = plt.subplots(1, 2, figsize=(6.2, 2.3))
        left.plot(range(1, 21), cost, "k.-")
        left.set(xlabel="iteration", ylabel="cost")
        cloud(right, y, z, fit[1])
        fig.savefig("fit.pdf")
    cax.set(xlabel="iteration", ylabel="cost")
    cax.legend(ncol=2)
    curves.savefig("curves.pdf")
    panels.savefig("panels.pdf")


def part2(y):
    out = mx.estimate_order(y, 9, y[:9], 20)
    m_hat = min(out.mdl, key=out.mdl.get)
    print(out.mdl, m_hat, -mx.log_likelihood(y, *out.theta[3]))
    fig, (left, right) = plt.subplots(1, 2, figsize=(6.2, 2.4))
    left.plot(*out.path[:, :2].T, "k.-", lw=.6, ms=2)
    left.plot(*out.path[out.path[:, 2] == 1, :2].T, "ro", mfc="none", label="after merge")
    left.set(xlabel="cumulative iteration", ylabel="MDL")
    left.legend()
    right.plot(*zip(*out.mdl.items()), "k.-")
    right.axvline(m_hat, ls="--", label=rf"$\hat M={m_hat}$")
    right.set(xlabel="$M$", ylabel="MDL$(M)$")
    right.legend()
    fig.savefig("order.pdf")


if __name__ == "__main__":
    samples, classes = load()
    verify(samples, classes)
    part1(samples, classes)
    part2(samples)
