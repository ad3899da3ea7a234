"""All experiments for Lab 6."""
import itertools
import os
import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import multivariate_normal
from lab6 import e_step, m_step, log_likelihood, run_em, estimate_order

TRUE = (np.array([0.4, 0.4, 0.2]),
        np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]]),
        np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]]))


def get_data(path="data.npz"):
    if not os.path.exists(path):
        rng = np.random.default_rng(0)
        x, y = np.empty(500, dtype=int), np.empty((500, 2))
        for n in range(500):
            x[n] = rng.choice(3, p=TRUE[0])
            y[n] = rng.multivariate_normal(TRUE[1][x[n]], TRUE[2][x[n]])
        np.savez(path, y=y, x=x)
    data = np.load(path)
    return data["y"], data["x"]


def save(name, xlabel, ylabel):
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)
    plt.legend()
    plt.tight_layout()
    plt.savefig(f"{name}.png", dpi=150)
    plt.close()


def scatter(Y, labels, means, name, title):
    for m in range(3):
        plt.scatter(Y[labels == m, 0], Y[labels == m, 1], s=10, label=f"class {m}")
    plt.scatter(means[:, 0], means[:, 1], c="k", marker="X", s=100, label="means")
    plt.title(title)
    plt.axis("equal")
    save(name, "y1", "y2")


def step7(Y, x):
    P = e_step(np.vstack([Y, [[1e3, -1e3]]]), *TRUE)
    print("e_step row-sum error:", np.max(np.abs(P.sum(axis=1) - 1)))
    for m, (w, mu, R) in enumerate(zip(*m_step(Y, np.eye(3)[x]))):
        print("m_step error:", w - np.mean(x == m), np.abs(mu - Y[x == m].mean(axis=0)).max(),
              np.abs(R - np.cov(Y[x == m].T, bias=True)).max())
    mu, R = Y.mean(axis=0), np.cov(Y.T)
    print("M=1:", log_likelihood(Y, [1.0], [mu], [R]), multivariate_normal(mu, R).logpdf(Y).sum())
    *fit, history = run_em(Y, *TRUE, 20)
    print("largest decrease:", min(np.diff(history).min(), 0))
    print("distance from truth:", [np.abs(a - b).max() for a, b in zip(fit, TRUE)])


def steps8_9(Y, x):
    w0, R0 = np.full(3, 1 / 3), np.array([np.eye(2)] * 3)
    *fit, history = run_em(Y, w0, Y[:3], R0, 20)
    histories = {"Step 8": history}
    plt.plot(range(1, 21), np.negative(history[1:]), "o-", label="Step 8")
    save("step8_cost", "iteration", "cost")
    print("final drop in cost:", history[-1] - history[-2])
    perm = min(itertools.permutations(range(3)), key=lambda q: np.linalg.norm(fit[1][list(q)] - TRUE[1]))
    fit = [a[list(perm)] for a in fit]
    for name, true, est in zip(("weights", "means", "covariances"), TRUE, fit):
        print(name, "\n  true:", true.tolist(), "\n  est: ", est.round(3).tolist())
    labels = e_step(Y, *fit).argmax(axis=1)
    scatter(Y, labels, fit[1], "step8_labels", f"Disagreement: {np.mean(labels != x):.1%}")
    for s in range(5):
        idx = np.random.default_rng(s).choice(500, size=3, replace=False)
        *fit, history = run_em(Y, w0, Y[idx], R0, 20)
        histories[f"seed {s}"] = history
        scatter(Y, e_step(Y, *fit).argmax(axis=1), fit[1], f"step9_{s}", f"Seed {s}: {-history[-1]:.2f}")
    for name, history in histories.items():
        print(f"{name}: final cost {-history[-1]:.2f}")
        plt.plot(range(1, 21), np.negative(history[1:]), label=name)
    save("step9_costs", "iteration", "cost")


def part2(Y):
    values, parameters, trace = estimate_order(Y, 9, Y[:9], 20)
    plt.plot([t[0] for t in trace], [t[1] for t in trace], ".-", label="MDL")
    plt.plot(*zip(*[t[:2] for t in trace if t[2] == "merge"]), "ro", label="merge")
    save("mdl_trace", "cumulative EM iterations", "MDL")
    M_hat = min(values, key=values.get)
    plt.plot(*zip(*sorted(values.items())), "o-")
    plt.plot(M_hat, values[M_hat], "r*", ms=15, label=f"M_hat = {M_hat}")
    save("mdl_vs_M", "M", "MDL")
    print("M_hat:", M_hat, "cost at M=3:", -log_likelihood(Y, *parameters[3]))


if __name__ == "__main__":
    Y, x = get_data()
    scatter(Y, x, TRUE[1], "step4_data", "True classes")
    step7(Y, x)
    steps8_9(Y, x)
    part2(Y)
