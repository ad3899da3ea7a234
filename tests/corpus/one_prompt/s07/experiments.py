"""Lab 6 experiments: saves figures to plots/ and prints results."""
import os
from itertools import permutations
import numpy as np
import matplotlib.pyplot as plt
from scipy.stats import multivariate_normal
import lab6

TRUE_WEIGHTS = np.array([0.4, 0.4, 0.2])
TRUE_MEANS = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
TRUE_COVS = np.array([[[1.0, 0.1], [0.1, 1.0]], [[1.0, -0.1], [-0.1, 1.0]], [[1.0, 0.2], [0.2, 0.5]]])
TRUTH = (TRUE_WEIGHTS, TRUE_MEANS, TRUE_COVS)


def save_plot(name, xlabel, ylabel):
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)
    plt.grid(alpha=0.3)
    plt.legend()
    plt.savefig(f"plots/{name}.png", dpi=150)
    plt.close()


def plot_labels(Y, labels, name, title, means=None):
    for k in range(3):
        plt.scatter(Y[labels == k, 0], Y[labels == k, 1], s=10, label=f"Cluster {k}")
    if means is not None:
        plt.plot(means[:, 0], means[:, 1], "kX", ms=11, label="Means")
    plt.axis("equal")
    plt.title(title)
    save_plot(name, "y1", "y2")


def main():
    os.makedirs("plots", exist_ok=True)
    if not os.path.exists("data.npz"):
        rng = np.random.default_rng(0)
        x = rng.choice(3, size=500, p=TRUE_WEIGHTS)
        Y = np.array([rng.multivariate_normal(TRUE_MEANS[k], TRUE_COVS[k]) for k in x])
        np.savez("data.npz", Y=Y, x=x)
    data = np.load("data.npz")
    Y, x = data["Y"], data["x"]
    plot_labels(Y, x, "data", "True classes")

    print("--- Step 7 ---")
    P = lab6.e_step(np.vstack([Y, [1e3, 1e3]]), *TRUTH)
    print("Row sum error:", np.abs(P.sum(axis=1) - 1).max(), "NaN:", np.isnan(P).any())
    w, mu, R = lab6.m_step(Y, np.eye(3)[x])
    for k in range(3):
        Yk = Y[x == k]
        print(f"Class {k} errors:", abs(w[k] - len(Yk) / len(Y)), np.abs(mu[k] - Yk.mean(axis=0)).max(),
              np.abs(R[k] - np.cov(Yk, rowvar=False, bias=True)).max())
    ref = multivariate_normal.logpdf(Y, TRUE_MEANS[0], TRUE_COVS[0]).sum()
    print("Single Gaussian error:", lab6.log_likelihood(Y, [1.0], TRUE_MEANS[:1], TRUE_COVS[:1]) - ref)
    *est, hist = lab6.run_em(Y, *TRUTH, 20)
    print("Min increment:", np.diff(hist).min(), "Drift:", [np.abs(e - t).max() for e, t in zip(est, TRUTH)])

    print("--- Step 8 ---")
    w0, R0 = np.ones(3) / 3, np.tile(np.eye(2), (3, 1, 1))
    w, mu, R, hist = lab6.run_em(Y, w0, Y[:3], R0, 20)
    runs = {"Step 8": -np.array(hist[1:])}
    plt.plot(range(1, 21), runs["Step 8"], marker="o", label="Cost")
    save_plot("step8_cost", "Iteration", "Negative log likelihood")
    print("Last five costs:", runs["Step 8"][-5:])
    labels = lab6.e_step(Y, w, mu, R).argmax(axis=1)
    match = np.array(max(permutations(range(3)), key=lambda q: np.sum(np.take(q, x) == labels)))
    for k, j in enumerate(match):
        print(f"True {k}:", TRUE_WEIGHTS[k], TRUE_MEANS[k], TRUE_COVS[k].tolist())
        print(f"Est. {j}:", w[j].round(3), mu[j].round(3), R[j].round(3).tolist())
    print("Error fraction:", np.mean(match[x] != labels))
    plot_labels(Y, labels, "step8_clusters", "EM hard labels", mu)

    print("--- Step 9 ---")
    for s in range(5):
        idx = np.random.default_rng(s).choice(500, size=3, replace=False)
        w, mu, R, hist = lab6.run_em(Y, w0, Y[idx], R0, 20)
        runs[f"Seed {s}"] = -np.array(hist[1:])
        plot_labels(Y, lab6.e_step(Y, w, mu, R).argmax(axis=1), f"step9_seed{s}", f"Cost {-hist[-1]:.2f}", mu)
    for name, cost in runs.items():
        print(name, round(cost[-1], 2))
        plt.plot(range(1, 21), cost, label=name)
    save_plot("step9_costs", "Iteration", "Negative log likelihood")

    print("--- Order estimation ---")
    values, params, history = lab6.estimate_order(Y, 9, Y[:9], 20)
    t = np.concatenate([np.arange(21) + 20 * i for i in range(9)])
    v = np.concatenate([history[M] for M in range(9, 0, -1)])
    plt.plot(t[1:], v[1:], ".-", label="MDL")
    plt.plot(t[21::21], v[21::21], "rD", label="Merge")
    save_plot("mdl_iterations", "Cumulative EM iterations", "MDL")
    best = min(values, key=values.get)
    plt.plot(list(values), list(values.values()), "o-")
    plt.plot(best, values[best], "r*", ms=15, label=f"Estimated order = {best}")
    save_plot("mdl_orders", "M", "MDL")
    print("Estimated order:", best, "Cost at M=3:", -lab6.log_likelihood(Y, *params[3]))


if __name__ == "__main__":
    main()
