"""Steps 8 onwards."""
import itertools as it

import numpy as np
from matplotlib import pyplot as plt

import gmm
from dataset import MEANS, load

plt.style.use("ggplot")
plt.rcParams.update({"figure.figsize": (4.6, 3.2), "figure.autolayout": True, "savefig.dpi": 70})
y, x = load()
ITER = np.arange(1, 21)


def cloud(ax, z, mu=None):
    for c, mark in enumerate("o^s"):
        ax.plot(*y[z == c].T, mark, ms=2.5, label=f"m = {c}")
    if mu is not None:
        ax.plot(*mu.T, "k+", ms=13, mew=2.5)
    ax.set_aspect(1)


def solve(rows):
    """Fit from the given rows and put the components in the true order."""
    w, mu, cov, trace = gmm.run_em(y, np.full(3, 1 / 3), y[rows], np.stack([np.eye(2)] * 3), 20)
    perms = np.array(list(it.permutations(range(3))))
    q = perms[np.linalg.norm(mu[perms] - MEANS, axis=2).sum(1).argmin()]
    theta = w[q], mu[q], cov[q]
    z = gmm.e_step(y, *theta).argmax(1)
    print(x[rows], q, f"cost {-trace[-2]:.3f} -> {-trace[-1]:.3f}", "errors", np.sum(z != x), mu[q].round(1).tolist())
    return theta, z, -np.array(trace[1:])


def finish(name, xlabel, ylabel):
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)
    plt.legend()
    plt.savefig(name)
    plt.close()


print(np.bincount(x))
cloud(plt.gca(), x)
finish("samples.pdf", "y[0]", "y[1]")
theta, z, base = solve([0, 1, 2])
print(base.round(2), *[a.round(3) for a in theta], sep="\n")
cloud(plt.gca(), z, theta[1])
finish("labels.pdf", "y[0]", "y[1]")
plt.plot(ITER, base, ".-", label="first three samples")
finish("descent.pdf", "iteration", "cost (nats)")

runs = [solve(np.random.default_rng(s).choice(500, size=3, replace=False)) for s in range(5)]
plt.plot(ITER, base, "k:", label="first three samples")
for s, run in enumerate(runs):
    plt.plot(ITER, run[2], label=f"rng({s})")
finish("six.pdf", "iteration", "cost (nats)")
for s, run in enumerate(runs):
    plt.figure(figsize=(3.4, 2.6))
    cloud(plt.gca(), run[1], run[0][1])
    plt.savefig(f"start{s}.png")
    plt.close()

found = gmm.estimate_order(y, 9, y[:9], 20)
pick = min(found["mdl"], key=found["mdl"].get)
print({k: round(v, 3) for k, v in found["mdl"].items()}, pick, -gmm.log_likelihood(y, *found["theta"][3]))
paths = np.array(list(found["path"].values()))
clock = 20 * np.arange(9)[:, None] + np.arange(21)
plt.plot(clock.ravel()[1:], paths.ravel()[1:], ".-", ms=2, lw=0.8, label="EM")
plt.plot(clock[1:, 0], paths[1:, 0], "kD", ms=4, label="post-merge")
finish("search.pdf", "EM iterations, cumulative", "MDL (nats)")
plt.plot(*zip(*found["mdl"].items()), "o-")
plt.plot(pick, found["mdl"][pick], "ko", ms=13, mfc="none", label=rf"$\hat{{M}}$ = {pick}")
finish("pick.pdf", "M", "MDL (nats)")
