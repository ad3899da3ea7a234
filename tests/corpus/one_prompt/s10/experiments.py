"""Lab 6 driver script."""
from pathlib import Path
import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.stats import multivariate_normal
from lab6 import e_step, estimate_order, log_likelihood, m_step, run_em

TRUE_PI = np.array([0.4, 0.4, 0.2])
TRUE_MU = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
TRUE_R = np.array([[[1.0, 0.1], [0.1, 1.0]], [[1.0, -0.1], [-0.1, 1.0]], [[1.0, 0.2], [0.2, 0.5]]])
DATA, FIGS = Path("data.npz"), Path("figures")


def save(name, title, xlabel, ylabel):
    plt.title(title)
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)
    plt.legend()
    plt.savefig(FIGS / name, dpi=150)
    plt.close()


def scatter(Y, labels, name, title, means=None):
    for m in np.unique(labels):
        plt.scatter(*Y[labels == m].T, s=10, color=f"C{m}", label=f"class {m}")
    if means is not None:
        plt.scatter(*means.T, s=120, color="k", marker="X", label="estimated means")
    plt.axis("equal")
    save(name, title, "$y_1$", "$y_2$")


def make_data():
    if not DATA.exists():
        rng = np.random.default_rng(0)
        x = rng.choice(3, size=500, p=TRUE_PI)
        np.savez(DATA, x=x, y=np.array([rng.multivariate_normal(TRUE_MU[m], TRUE_R[m]) for m in x]))
    data = np.load(DATA)
    return data["y"], data["x"]


def run_checks(Y, x):
    P = e_step(np.vstack([Y, [[1e3, 1e3]]]), TRUE_PI, TRUE_MU, TRUE_R)
    print(f"e_step: max row-sum error {np.abs(P.sum(axis=1) - 1).max():.1e}")
    w, mu, R = m_step(Y, np.eye(3)[x])
    for m in range(3):
        print(f"m_step class {m}: {abs(w[m] - (x == m).mean()):.1e}",
              f"{np.abs(mu[m] - Y[x == m].mean(axis=0)).max():.1e}",
              f"{np.abs(R[m] - np.cov(Y[x == m].T, bias=True)).max():.1e}")
    print("log_likelihood:", log_likelihood(Y, np.array([1.0]), TRUE_MU[:1], TRUE_R[:1]),
          "reference:", multivariate_normal(TRUE_MU[0], TRUE_R[0]).logpdf(Y).sum())
    w, mu, R, history = run_em(Y, TRUE_PI, TRUE_MU, TRUE_R, 20)
    print("run_em: smallest change", np.diff(history).min())
    print("drift:", np.abs(w - TRUE_PI).max(), np.abs(mu - TRUE_MU).max(), np.abs(R - TRUE_R).max())


def fixed_order(Y, x):
    starts = [("first3", np.arange(3))]
    starts += [(f"seed{s}", np.random.default_rng(s).choice(500, size=3, replace=False)) for s in range(5)]
    costs = {}
    for name, idx in starts:
        w, mu, R, history = run_em(Y, np.full(3, 1 / 3), Y[idx], np.tile(np.eye(2), (3, 1, 1)), 20)
        order = linear_sum_assignment(((TRUE_MU[:, None] - mu) ** 2).sum(axis=2))[1]
        w, mu, R = w[order], mu[order], R[order]
        labels = e_step(Y, w, mu, R).argmax(axis=1)
        costs[name] = -np.array(history[1:])
        print(f"{name}: cost {costs[name][-1]:.2f}, error rate {np.mean(labels != x):.3f}")
        scatter(Y, labels, f"clusters_{name}.png", f"{name}, cost {costs[name][-1]:.2f}", mu)
        if name == "first3":
            for m in range(3):
                print("  est/true:", w[m].round(3), TRUE_PI[m], mu[m].round(3), TRUE_MU[m],
                      R[m].round(3).tolist(), TRUE_R[m].tolist())
            print("  last decrease:", history[-1] - history[-2])
            plt.plot(range(1, 21), costs[name], "o-", label=name)
            save("cost_step8.png", "Step 8", "iteration", "cost")
    for name, cost in costs.items():
        plt.plot(range(1, 21), cost, label=name)
    save("cost_step9.png", "All starts", "iteration", "cost")


def order_search(Y):
    values, params, trace = estimate_order(Y, 9, Y[:9], 20)
    steps, _, curve, events = map(np.array, zip(*trace))
    plt.plot(steps, curve, ".-", label="MDL")
    plt.plot(steps[events == "merge"], curve[events == "merge"], "ro", label="merge")
    save("mdl_trace.png", "Order search", "cumulative EM iterations", "MDL")
    M_hat = min(values, key=values.get)
    plt.plot(list(values), list(values.values()), "o-")
    plt.scatter([M_hat], [values[M_hat]], s=200, c="r", marker="*", label=f"M_hat = {M_hat}")
    save("mdl_order.png", "MDL by order", "M", "MDL")
    print(f"M_hat = {M_hat}; cost at M = 3: {-log_likelihood(Y, *params[3]):.2f}")


if __name__ == "__main__":
    FIGS.mkdir(exist_ok=True)
    Y, x = make_data()
    scatter(Y, x, "data.png", "True classes")
    run_checks(Y, x)
    fixed_order(Y, x)
    order_search(Y)
