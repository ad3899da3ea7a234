"""Lab 6 data, checks and plots. Usage: python experiments.py

Prints the tables and saves the data and figures in results/ beside this file.
"""

from itertools import permutations
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from lab6 import EPSILON, e_step, estimate_order, log_likelihood, m_step, run_em

OUT = Path(__file__).resolve().parent / "results"
N = 500
ITERATIONS = 20
MAX_ORDER = 9
TRUE = (
    np.array([0.4, 0.4, 0.2]),
    np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]]),
    np.array([
        [[1.0, 0.1], [0.1, 1.0]],
        [[1.0, -0.1], [-0.1, 1.0]],
        [[1.0, 0.2], [0.2, 0.5]],
    ]),
)


def load_data():
    """Step 4: generate the data once, and load it after that."""
    path = OUT / "data.npz"
    if not path.exists():
        weights, means, covariances = TRUE
        rng = np.random.default_rng(0)
        # The handout leaves the draw order open. Here all labels come first;
        # alternating labels and samples would give a different data set.
        x = rng.choice(3, size=N, p=weights)
        y = np.array([rng.multivariate_normal(means[m], covariances[m]) for m in x])
        np.savez(path, y=y, x=x)
    with np.load(path) as data:
        return data["y"], data["x"]


def save(name, title, xlabel, ylabel):
    """Label, save and close the current figure."""
    plt.title(title)
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)
    plt.legend()
    plt.savefig(OUT / f"{name}.png", dpi=150, bbox_inches="tight")
    plt.close()


def scatter(name, title, y, labels, means=None):
    plt.figure()
    for m in range(3):
        plt.scatter(*y[labels == m].T, s=12, color=f"C{m}", label=f"class {m}")
    if means is not None:
        plt.scatter(*means.T, s=120, color="black", marker="X", label="estimated means")
    plt.axis("equal")
    save(name, title, "$y_1$", "$y_2$")


def fit(y, initial_means):
    """Run EM from (11); return the parameters and costs at iterations 0..20."""
    *theta, history = run_em(
        y, np.full(3, 1 / 3), initial_means, np.tile(np.eye(2), (3, 1, 1)), ITERATIONS
    )
    return theta, -np.array(history)


def align(theta):
    """Reorder components to minimize squared distance to the true means."""
    order = min(
        map(list, permutations(range(3))),
        key=lambda o: np.sum((theta[1][o] - TRUE[1]) ** 2),
    )
    return [v[order] for v in theta], order


def show_clustering(name, title, y, x, theta, cost):
    """Plot the hard labels, and print the cost and the mislabeled fraction."""
    theta, _ = align(theta)
    labels = e_step(y, *theta).argmax(axis=1)
    summary = f"{title}: cost {cost:.2f}, mislabeled {np.mean(labels != x):.3f}"
    print(summary)
    scatter(name, summary, y, labels, theta[1])


def check(name, value, tolerance):
    status = "PASS" if value <= tolerance else "FAIL"  # NaN fails too
    print(f"{status}  {name}: {value:.3e} (tolerance {tolerance:g})")


def run_checks(y, x):
    print("\nStep 7: checks")
    names = ("weights", "means", "covariances")

    P = e_step(np.vstack([y, [1e3, -1e3]]), *TRUE)
    check("e_step row-sum error, with far point", np.abs(P.sum(axis=1) - 1).max(), 1e-12)
    print("      far-point posterior:", P[-1])

    groups = [y[x == m] for m in range(3)]
    direct = (
        np.array([len(g) / len(y) for g in groups]),
        np.array([g.mean(axis=0) for g in groups]),
        np.array([np.cov(g.T, bias=True) + EPSILON * np.eye(2) for g in groups]),
    )
    for name, got, expected in zip(names, m_step(y, np.eye(3)[x]), direct):
        check(f"m_step error in {name}", np.abs(got - expected).max(), 1e-10)

    mean, R = y.mean(axis=0), np.cov(y.T, bias=True)
    inverse = np.linalg.inv(R)
    constant = -np.log(2 * np.pi) - 0.5 * np.log(np.linalg.det(R))
    expected = sum(constant - 0.5 * (d @ inverse @ d) for d in y - mean)
    got = log_likelihood(y, np.ones(1), mean[None], R[None])
    check(f"log_likelihood {got:.6f} vs {expected:.6f}", abs(got - expected), 1e-8)

    _, costs = fit(y, y[:3])
    *theta, history = run_em(y, *TRUE, ITERATIONS)
    for name, values in (("Step 8 start", -costs), ("true start", history)):
        decrease = np.max(-np.diff(values), initial=0.0)
        check(f"run_em largest decrease, {name}", decrease, 1e-6)
    # These tolerances allow for sampling error with 100 to 200 points per class.
    for name, got, true, tolerance in zip(names, theta, TRUE, (0.1, 0.5, 0.6)):
        check(f"run_em drift from true {name}", np.abs(got - true).max(), tolerance)


def fixed_order(y, x):
    """Steps 8 and 9; return the cost curve of each run."""
    print("\nStep 8: first three samples as initial means")
    steps = np.arange(1, ITERATIONS + 1)
    theta, costs = fit(y, y[:3])
    plt.figure()
    plt.plot(steps, costs[1:], "o-", label="Step 8")
    plt.xticks(steps[1::2])
    save("step8_cost", "EM with M = 3", "iteration", "cost")
    drop = costs[-2] - costs[-1]
    print(f"Last drop in cost: {drop:.3e}; still decreasing (> 1e-6): {drop > 1e-6}")

    aligned, order = align(theta)
    for m in range(3):
        print(f"True class {m} = fitted component {order[m]} (estimate | true)")
        for name, got, true in zip(("pi", "mu", "R"), aligned, TRUE):
            estimate = str(np.round(got[m], 3).tolist())
            print(f"  {name:<3}{estimate:<38}| {true[m].tolist()}")
    show_clustering("step8_clusters", "Step 8", y, x, theta, costs[-1])

    print("\nStep 9: random starts")
    curves = {"Step 8": costs}
    for s in range(5):
        idx = np.random.default_rng(s).choice(N, size=3, replace=False)
        theta, costs = fit(y, y[idx])
        curves[f"Seed {s}"] = costs
        show_clustering(f"step9_seed{s}", f"Seed {s}", y, x, theta, costs[-1])
        print("  true classes of the initial means:", x[idx])

    plt.figure()
    for name, costs in curves.items():
        plt.plot(steps, costs[1:], label=name)
    plt.xticks(steps[1::2])
    save("step9_costs", "Effect of the initial means", "iteration", "cost")
    return curves


def order_search(y, x):
    """Part 2; return the cost of the search's M = 3 fit."""
    print("\nPart 2: order estimation")
    values, parameters, traces = estimate_order(y, MAX_ORDER, y[:MAX_ORDER], ITERATIONS)

    # Each trace begins at the iteration where the previous one ended, so a
    # merge shows two points. The value before the very first iteration is omitted.
    points = [
        ((MAX_ORDER - M) * ITERATIONS + k, value)
        for M in range(MAX_ORDER, 0, -1)
        for k, value in enumerate(traces[M])
    ][1:]
    merges = [((MAX_ORDER - M) * ITERATIONS, traces[M][0]) for M in range(1, MAX_ORDER)]
    plt.figure(figsize=(9, 5))
    plt.plot(*zip(*points), ".-", label="MDL")
    plt.plot(*zip(*merges), "rx", label="immediately after merge")
    for position, _ in merges:
        plt.axvline(position, color="gray", linestyle=":")
    save("mdl_trace", "MDL during the search", "cumulative EM iterations", "MDL")

    orders = sorted(values)
    best = min(orders, key=values.get)
    plt.figure()
    plt.plot(orders, [values[M] for M in orders], "o-", label="MDL(M)")
    plt.plot(best, values[best], "r*", markersize=16, label=rf"$\hat{{M}} = {best}$")
    save("mdl_order", "MDL by order", "M", "MDL")

    costs = {M: -log_likelihood(y, *parameters[M]) for M in orders}
    print(f"{'M':>2}{'cost':>12}{'MDL':>12}")
    for M in orders:
        print(f"{M:2d}{costs[M]:12.2f}{values[M]:12.2f}")
    print(f"M-hat = {best}; equals the true order: {best == 3}")
    show_clustering("merged_clusters", "Merged M = 3", y, x, parameters[3], costs[3])
    return costs[3]


def main():
    plt.switch_backend("Agg")
    OUT.mkdir(exist_ok=True)
    print("Data generator: np.random.default_rng(0)")
    y, x = load_data()
    scatter("step4_data", "True classes", y, x)
    run_checks(y, x)
    curves = fixed_order(y, x)
    merged = order_search(y, x)

    print("\nComparison of the M = 3 fits")
    print(f"{'run':<8}{'final cost':>12}{'minus merged':>14}{'last drop':>12}")
    for name, c in curves.items():
        print(f"{name:<8}{c[-1]:12.2f}{c[-1] - merged:14.2f}{c[-2] - c[-1]:12.2e}")
    print(f"{'Merged':<8}{merged:12.2f}")


if __name__ == "__main__":
    main()
