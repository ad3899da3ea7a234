"""Lab 6 data, checks and plots. Not yet run.

Usage: python experiments.py
Prints the checks and tables; saves data and figures in results/.
"""

from itertools import permutations
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from lab6 import EPSILON, e_step, estimate_order, log_likelihood, m_step, run_em

OUT = Path(__file__).resolve().parent / "results"
N = 500
ITERATIONS = 20
TRUE = (
    np.array([0.4, 0.4, 0.2]),
    np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]]),
    np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]]),
)
NAMES = ("weight", "mean", "covariance")


def load_data():
    """Step 4: generate once, drawing each label and then its sample."""
    path = OUT / "data.npz"
    if not path.exists():
        rng = np.random.default_rng(0)
        weights, means, covariances = TRUE
        x, y = np.empty(N, dtype=int), np.empty((N, 2))
        for n in range(N):
            x[n] = rng.choice(3, p=weights)
            y[n] = rng.multivariate_normal(means[x[n]], covariances[x[n]])
        np.savez(path, y=y, x=x)
    with np.load(path) as data:
        return data["y"], data["x"]


def save(name, title, xlabel, ylabel):
    plt.title(title)
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)
    plt.legend()
    plt.savefig(OUT / f"{name}.png", dpi=150, bbox_inches="tight")
    plt.close()


def scatter(name, title, y, labels, means=None):
    for m in range(3):
        plt.scatter(*y[labels == m].T, s=12, color=f"C{m}", label=f"class {m}")
    if means is not None:
        plt.scatter(*means.T, s=120, color="black", marker="X", label="estimated means")
    plt.gca().set_aspect("equal")
    save(name, title, "$y_1$", "$y_2$")


def fit(y, means):
    """Run EM from (11); return the parameters and costs at iterations 0..20."""
    *theta, history = run_em(
        y, np.full(3, 1 / 3), means, np.tile(np.eye(2), (3, 1, 1)), ITERATIONS
    )
    return theta, -np.array(history)


def match(y, x, theta):
    """Reorder components to agree best with the true labels."""
    labels = e_step(y, *theta).argmax(axis=1)
    order = max(permutations(range(3)), key=lambda o: np.sum(np.array(o)[x] == labels))
    theta = [a[list(order)] for a in theta]
    return theta, e_step(y, *theta).argmax(axis=1), order


def check(name, value, tolerance):
    status = "PASS" if value <= tolerance else "FAIL"
    print(f"{status}  {name}: {value:.3e} (tolerance {tolerance:g})")


def run_checks(y, x):
    print("\nStep 7: checks")
    P = e_step(np.vstack([y, [1e3, -1e3]]), *TRUE)
    check("e_step row-sum error", np.abs(P.sum(axis=1) - 1).max(), 1e-12)
    print("      far-point posterior:", P[-1])

    direct = (
        np.bincount(x, minlength=3) / N,
        np.array([y[x == m].mean(axis=0) for m in range(3)]),
        np.array([np.cov(y[x == m].T, bias=True) for m in range(3)])
        + EPSILON * np.eye(2),
    )
    print("      m_step reference covariances include epsilon I")
    for name, got, expected in zip(NAMES, m_step(y, np.eye(3)[x]), direct):
        check(f"m_step {name} error", np.abs(got - expected).max(), 1e-10)

    mean, R = y.mean(axis=0), np.cov(y.T, bias=True)
    inverse, normalizer = np.linalg.inv(R), 2 * np.pi * np.sqrt(np.linalg.det(R))
    expected = sum(-0.5 * (d @ inverse @ d) - np.log(normalizer) for d in y - mean)
    got = log_likelihood(y, np.ones(1), mean[None], R[None])
    print(f"      M=1 log likelihood {got:.8f}, direct {expected:.8f}")
    check("log_likelihood error", abs(got - expected), 1e-8)

    *theta, history = run_em(y, *TRUE, ITERATIONS)
    _, costs = fit(y, y[:3])
    for name, values in (("true start", history), ("Step 8 start", -costs)):
        check(f"run_em largest decrease, {name}", max(0, -np.diff(values).min()), 1e-6)
    # These tolerances allow for sampling error with about 100 points in class 2.
    for name, got, true, tolerance in zip(NAMES, theta, TRUE, (0.1, 0.4, 0.5)):
        check(f"run_em {name} drift from truth", np.abs(got - true).max(), tolerance)


def first_fit(y, x):
    print("\nStep 8: first three samples as means")
    theta, costs = fit(y, y[:3])
    plt.plot(range(1, ITERATIONS + 1), costs[1:], "o-", label="Step 8")
    save("step8_cost", "EM cost, M = 3", "iteration", "cost")
    drop = costs[-2] - costs[-1]
    print(f"Last drop: {drop:.3e}; still decreasing (> 1e-6): {drop > 1e-6}")

    theta, labels, order = match(y, x, theta)
    print("| class | component | parameter | true | estimated |\n|---|---|---|---|---|")
    for m in range(3):
        for name, true, got in zip(NAMES, TRUE, theta):
            print(f"| {m} | {order[m]} | {name} | {true[m].tolist()} "
                  f"| {got[m].round(3).tolist()} |")
    error = np.mean(labels != x)
    print(f"Fraction mislabeled: {error:.3f}")
    scatter("step8_labels", f"Step 8: {error:.1%} mislabeled", y, labels, theta[1])


def random_starts(y, x):
    print("\nStep 9: random starts")
    starts = {"Step 8": y[:3]}
    for s in range(5):
        starts[f"seed {s}"] = y[np.random.default_rng(s).choice(N, size=3, replace=False)]

    curves = {}
    print("| run | final cost | last drop | mislabeled |\n|---|---|---|---|")
    for name, means in starts.items():
        theta, costs = fit(y, means)
        theta, labels, _ = match(y, x, theta)
        curves[name] = costs
        print(f"| {name} | {costs[-1]:.3f} | {costs[-2] - costs[-1]:.2e} "
              f"| {np.mean(labels != x):.3f} |")
        if name != "Step 8":
            scatter("step9_" + name.replace(" ", ""), f"{name}: cost {costs[-1]:.2f}",
                    y, labels, theta[1])

    for name, costs in curves.items():
        plt.plot(range(1, ITERATIONS + 1), costs[1:], label=name)
    save("step9_costs", "Six starts, M = 3", "iteration", "cost")
    final = {name: costs[-1] for name, costs in curves.items()}
    print(f"Spread of final costs: {max(final.values()) - min(final.values()):.3f}")
    return final


def order_search(y, final_costs):
    print("\nPart 2: order estimation")
    values, parameters, trace = estimate_order(y, 9, y[:9], ITERATIONS)
    plt.plot([t[0] for t in trace[1:]], [t[2] for t in trace[1:]], ".-", label="MDL")
    merges = [(i, value) for i, _, value, kind in trace if kind == "merge"]
    for i, _ in merges:
        plt.axvline(i, color="gray", linestyle=":", linewidth=0.8)
    plt.plot(*zip(*merges), "rx", label="just after merge")
    save("mdl_trace", "Merge search", "cumulative EM iterations", "MDL")

    orders = sorted(values)
    best = min(orders, key=values.get)
    plt.plot(orders, [values[M] for M in orders], "o-", label="MDL(M)")
    plt.plot(best, values[best], "r*", markersize=16, label=rf"$\hat{{M}} = {best}$")
    save("mdl_order", "MDL by order", "M", "MDL")

    costs = {M: -log_likelihood(y, *parameters[M]) for M in orders}
    print("| M | cost | MDL |\n|---|---|---|")
    for M in orders:
        print(f"| {M} | {costs[M]:.3f} | {values[M]:.3f} |")
    print(f"M-hat = {best}; equals the true order: {best == 3}")
    print(f"Merged M=3 cost: {costs[3]:.3f}")
    for name, cost in final_costs.items():
        print(f"{name} minus merged: {cost - costs[3]:+.3f}")


def main():
    plt.switch_backend("Agg")
    OUT.mkdir(exist_ok=True)
    print("Data generator: np.random.default_rng(0)")
    y, x = load_data()
    scatter("step4_data", "True classes", y, x)
    run_checks(y, x)
    first_fit(y, x)
    order_search(y, random_starts(y, x))


if __name__ == "__main__":
    main()
