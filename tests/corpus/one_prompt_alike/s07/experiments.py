"""Lab 6 data, checks and plots. Usage: python experiments.py

Prints the tables; saves the data and figures in results/ beside this file.
"""

from itertools import permutations
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from lab6 import EPSILON, e_step, estimate_order, log_likelihood, m_step, run_em

OUT = Path(__file__).resolve().parent / "results"
ITERATIONS = 20
NAMES = ("weights", "means", "covariances")
TRUE = (
    np.array([0.4, 0.4, 0.2]),
    np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]]),
    np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]]),
)


def load_data():
    """Generate the Step 4 data once and load it after that."""
    path = OUT / "data.npz"
    if not path.exists():
        weights, means, covariances = TRUE
        rng = np.random.default_rng(0)
        x, y = np.empty(500, dtype=int), np.empty((500, 2))
        for n in range(500):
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
    plt.figure()
    for m in range(3):
        plt.scatter(*y[labels == m].T, s=12, color=f"C{m}", label=f"class {m}")
    if means is not None:
        plt.scatter(*means.T, s=120, color="k", marker="X", label="estimated means")
    plt.axis("equal")
    save(name, title, "$y_1$", "$y_2$")


def plot_costs(name, title, curves):
    plt.figure()
    for label, costs in curves.items():
        plt.plot(range(1, len(costs)), costs[1:], ".-", label=label)
    plt.xticks(range(2, ITERATIONS + 1, 2))
    save(name, title, "iteration", "cost (negative log likelihood)")


def fit(y, initial_means):
    """Run EM from (11); return the parameters and the cost history."""
    *theta, history = run_em(
        y, np.full(3, 1 / 3), initial_means, np.tile(np.eye(2), (3, 1, 1)), ITERATIONS
    )
    return theta, -np.array(history)


def align(y, x, theta):
    """Reorder components to match the true classes; also return hard labels."""
    labels = e_step(y, *theta).argmax(axis=1)
    order = min(permutations(range(3)), key=lambda q: np.sum(np.array(q)[x] != labels))
    return [a[list(order)] for a in theta], np.argsort(order)[labels], order


def check(name, error, tolerance):
    verdict = "PASS" if error <= tolerance else "FAIL"
    print(f"{verdict}  {name}: {error:.3e} (tolerance {tolerance:g})")


def step7(y, x):
    print("\nStep 7: checks")
    P = e_step(np.vstack([y, [1000.0, -1000.0]]), *TRUE)
    check("e_step row sums, far point included", np.abs(P.sum(axis=1) - 1).max(), 1e-12)
    print("      posterior at (1000, -1000):", P[-1])

    groups = [y[x == m] for m in range(3)]
    direct = (
        np.array([len(g) / len(y) for g in groups]),
        np.array([g.mean(axis=0) for g in groups]),
        np.array([np.cov(g.T, bias=True) + EPSILON * np.eye(2) for g in groups]),
    )
    for name, a, b in zip(NAMES, m_step(y, np.eye(3)[x]), direct):
        check(f"m_step {name} against labeled data", np.abs(a - b).max(), 1e-10)
    print("      (the reference covariances include epsilon I)")

    mu, R = y.mean(axis=0), np.cov(y.T, bias=True)
    constant = -np.log(2 * np.pi) - 0.5 * np.log(np.linalg.det(R))
    expected = sum(constant - 0.5 * d @ np.linalg.inv(R) @ d for d in y - mu)
    actual = log_likelihood(y, np.ones(1), mu[None], R[None])
    check(f"log_likelihood {actual:.6f}, direct {expected:.6f}", abs(actual - expected), 1e-8)

    *theta, history = run_em(y, *TRUE, ITERATIONS)
    for start, ll in (("first samples", -fit(y, y[:3])[1]), ("truth", history)):
        change = np.diff(ll).min()
        check(f"run_em largest decrease, from {start}", abs(np.minimum(change, 0)), 1e-6)
    # These tolerances allow for sampling error with about 100 points in class 2.
    for name, a, b, tolerance in zip(NAMES, theta, TRUE, (0.1, 0.4, 0.6)):
        check(f"run_em drift from true {name}", np.abs(a - b).max(), tolerance)


def step8(y, x):
    print("\nStep 8: first three samples as initial means")
    theta, costs = fit(y, y[:3])
    theta, labels, order = align(y, x, theta)
    drop = costs[-2] - costs[-1]
    print(f"Final cost {costs[-1]:.4f}; last drop {drop:.3e}; still decreasing: {drop > 1e-6}")
    print("Components matching true classes 0, 1, 2:", order)
    print(f"{'parameter':<12}{'true':<32}estimated")
    for m in range(3):
        for name, true, estimate in zip(("pi", "mu", "R"), TRUE, theta):
            print(f"{name + '_' + str(m):<12}{str(true[m].tolist()):<32}"
                  f"{np.round(estimate[m], 3).tolist()}")
    error = np.mean(labels != x)
    print(f"Fraction mislabeled: {error:.3f}")
    plot_costs("step8_cost", "EM with M = 3", {"Step 8": costs})
    scatter("step8_labels", f"Hard labels, error {error:.3f}", y, labels, theta[1])
    return costs


def step9(y, x, step8_costs):
    print("\nStep 9: random starts")
    curves = {"Step 8": step8_costs}
    print(f"{'run':<8}{'final cost':>12}{'last drop':>12}{'mislabeled':>12}")
    print(f"{'Step 8':<8}{step8_costs[-1]:12.4f}{step8_costs[-2] - step8_costs[-1]:12.2e}")
    for s in range(5):
        idx = np.random.default_rng(s).choice(500, size=3, replace=False)
        theta, costs = fit(y, y[idx])
        theta, labels, _ = align(y, x, theta)
        name = f"seed {s}"
        curves[name] = costs
        print(f"{name:<8}{costs[-1]:12.4f}{costs[-2] - costs[-1]:12.2e}"
              f"{np.mean(labels != x):12.3f}")
        scatter(f"step9_seed{s}", f"Seed {s}, cost {costs[-1]:.2f}", y, labels, theta[1])
    plot_costs("step9_costs", "Six starts with M = 3", curves)
    print(f"Spread of final costs: {np.ptp([c[-1] for c in curves.values()]):.4f}")
    return curves


def part2(y, curves):
    print("\nPart 2: order estimation")
    values, parameters, histories = estimate_order(y, 9, y[:9], ITERATIONS)
    orders = sorted(values)
    best = min(orders, key=values.get)
    for M in orders:
        print(f"M = {M}: MDL {values[M]:.4f}")
    print(f"M-hat = {best}; equals the true order 3: {best == 3}")

    steps, trace, merges = [], [], []
    for i, M in enumerate(reversed(orders)):
        steps.extend(range(i * ITERATIONS, (i + 1) * ITERATIONS + 1))
        trace.extend(histories[M])
        if i > 0:
            merges.append((i * ITERATIONS, histories[M][0]))
    plt.figure(figsize=(9, 5))
    plt.plot(steps[1:], trace[1:], ".-", label="MDL")
    plt.plot(*zip(*merges), "rx", label="immediately after merge")
    for step, _ in merges:
        plt.axvline(step, color="gray", linestyle=":")
    save("mdl_iterations", "Merge search from M = 9", "cumulative EM iterations", "MDL")

    plt.figure()
    plt.plot(orders, [values[M] for M in orders], "o-", label="MDL(M)")
    plt.plot(best, values[best], "r*", markersize=16, label=rf"$\hat{{M}} = {best}$")
    save("mdl_order", "MDL by order", "M", "MDL")

    cost = -log_likelihood(y, *parameters[3])
    print(f"Merge search cost at M = 3: {cost:.4f}")
    for name, costs in curves.items():
        print(f"  {name}: {costs[-1]:.4f} ({costs[-1] - cost:+.4f})")


def main():
    OUT.mkdir(exist_ok=True)
    y, x = load_data()
    print("Generator: np.random.default_rng(0)")
    scatter("step4_data", "True classes", y, x)
    step7(y, x)
    costs = step8(y, x)
    curves = step9(y, x, costs)
    part2(y, curves)


if __name__ == "__main__":
    main()
