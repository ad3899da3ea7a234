"""Lab 6 data, checks and plots. Usage: python experiments.py

Prints the checks and tables; saves data and figures in results/ beside this
file. This script and lab6.py were written without being run.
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
TRUE_WEIGHTS = np.array([0.4, 0.4, 0.2])
TRUE_MEANS = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
TRUE_COVARIANCES = np.array([
    [[1.0, 0.1], [0.1, 1.0]],
    [[1.0, -0.1], [-0.1, 1.0]],
    [[1.0, 0.2], [0.2, 0.5]],
])
TRUE_THETA = (TRUE_WEIGHTS, TRUE_MEANS, TRUE_COVARIANCES)
NAMES = ("weights", "means", "covariances")


def load_data():
    """Step 4: generate once (each label, then its sample); load after that."""
    path = OUT / "data.npz"
    if not path.exists():
        rng = np.random.default_rng(0)
        x = np.empty(N, dtype=int)
        y = np.empty((N, 2))
        for n in range(N):
            x[n] = rng.choice(3, p=TRUE_WEIGHTS)
            y[n] = rng.multivariate_normal(TRUE_MEANS[x[n]], TRUE_COVARIANCES[x[n]])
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
    """Run EM from initialization (11); return the parameters and costs."""
    identities = np.tile(np.eye(2), (3, 1, 1))
    *theta, history = run_em(y, np.full(3, 1 / 3), initial_means, identities, ITERATIONS)
    return theta, -np.array(history)


def match(y, theta):
    """Reorder components to minimize squared distance to the true means."""
    order = min(
        (list(q) for q in permutations(range(3))),
        key=lambda q: np.sum((theta[1][q] - TRUE_MEANS) ** 2),
    )
    theta = [array[order] for array in theta]
    return order, theta, e_step(y, *theta).argmax(axis=1)


def check(name, value, tolerance):
    status = "PASS" if value <= tolerance else "FAIL"  # NaN fails
    print(f"{status}  {name}: {value:.3e} (tolerance {tolerance:g})")


def run_checks(y, x):
    print("\nStep 7: checks")
    P = e_step(np.vstack([y, [1e3, -1e3]]), *TRUE_THETA)
    check("e_step row-sum error", np.abs(P.sum(axis=1) - 1).max(), 1e-12)
    print("      posterior of the far point:", P[-1])

    groups = [y[x == m] for m in range(3)]
    direct = (
        [len(g) / len(y) for g in groups],
        [g.mean(axis=0) for g in groups],
        [np.cov(g.T, bias=True) + EPSILON * np.eye(2) for g in groups],
    )
    print("      m_step reference covariances include the 1e-6 I term")
    for name, got, expected in zip(NAMES, m_step(y, np.eye(3)[x]), direct):
        check(f"m_step {name} error", np.abs(got - np.array(expected)).max(), 1e-10)

    mean, R = y.mean(axis=0), np.cov(y.T, bias=True)
    expected = sum(
        -np.log(2 * np.pi * np.sqrt(np.linalg.det(R))) - 0.5 * d @ np.linalg.inv(R) @ d
        for d in y - mean
    )
    got = log_likelihood(y, np.ones(1), mean[None], R[None])
    print(f"      M=1 log likelihood {got:.8f}, direct {expected:.8f}")
    check("log_likelihood error", abs(got - expected), 1e-8)

    _, costs = fit(y, y[:3])
    *theta, history = run_em(y, *TRUE_THETA, ITERATIONS)
    for name, values in (("Step 8 start", -costs), ("true start", history)):
        decrease = np.maximum(-np.diff(values), 0).max()
        check(f"run_em largest decrease, {name}", decrease, 1e-5)
    # These tolerances allow for sampling error with 100 to 200 points a class.
    for name, got, true, tolerance in zip(NAMES, theta, TRUE_THETA, (0.1, 0.5, 0.6)):
        check(f"run_em drift from true {name}", np.abs(got - true).max(), tolerance)


def first_fit(y, x):
    print("\nStep 8: first three samples as initial means")
    theta, costs = fit(y, y[:3])
    drop = costs[-2] - costs[-1]
    print(f"Final cost {costs[-1]:.4f}; last drop {drop:.3e}")
    print("Still decreasing (by more than 1e-6):", drop > 1e-6)
    plt.figure()
    plt.plot(range(1, ITERATIONS + 1), costs[1:], "o-", label="Step 8")
    plt.xticks(range(2, ITERATIONS + 1, 2))
    save("step8_cost", "EM with M = 3", "Iteration", "Cost")

    order, theta, labels = match(y, theta)
    print("Components matching true classes 0, 1, 2:", order)
    print(f"{'class':<7}{'parameter':<13}{'estimated':<40}true")
    for m in range(3):
        for name, got, true in zip(NAMES, theta, TRUE_THETA):
            estimate = str(np.round(got[m], 3).tolist())
            print(f"{m:<7}{name:<13}{estimate:<40}{true[m].tolist()}")
    error = np.mean(labels != x)
    print(f"Fraction mislabeled: {error:.3f}")
    scatter("step8_clusters", f"Step 8: {error:.1%} mislabeled", y, labels, theta[1])
    return costs


def random_starts(y, x, first_costs):
    print("\nStep 9: random starts")
    curves = {"Step 8": first_costs}
    for s in range(5):
        idx = np.random.default_rng(s).choice(N, size=3, replace=False)
        theta, costs = fit(y, y[idx])
        curves[f"seed {s}"] = costs
        _, theta, labels = match(y, theta)
        print(f"seed {s}: initial classes {x[idx]}, mislabeled {np.mean(labels != x):.3f}")
        scatter(f"step9_seed{s}", f"Seed {s}: cost {costs[-1]:.2f}", y, labels, theta[1])

    print(f"{'run':<10}{'final cost':>12}{'last drop':>12}")
    plt.figure()
    for name, costs in curves.items():
        print(f"{name:<10}{costs[-1]:12.3f}{costs[-2] - costs[-1]:12.2e}")
        plt.plot(range(1, ITERATIONS + 1), costs[1:], ".-", label=name)
    plt.xticks(range(2, ITERATIONS + 1, 2))
    save("step9_costs", "Six initializations", "Iteration", "Cost")
    return [curves[f"seed {s}"][-1] for s in range(5)]


def order_search(y, random_costs):
    print("\nPart 2: order estimation")
    values, parameters, traces = estimate_order(y, MAX_ORDER, y[:MAX_ORDER], ITERATIONS)

    # A post-merge value shares its iteration number with the pre-merge value.
    steps, trace = [], []
    for i, M in enumerate(range(MAX_ORDER, 0, -1)):
        steps.extend(range(i * ITERATIONS, (i + 1) * ITERATIONS + 1))
        trace.extend(traces[M])
    merged = range(MAX_ORDER - 1, 0, -1)
    merge_steps = [(MAX_ORDER - M) * ITERATIONS for M in merged]
    plt.figure(figsize=(10, 5))
    plt.plot(steps[1:], trace[1:], ".-", label="MDL")
    plt.plot(merge_steps, [traces[M][0] for M in merged], "rx", label="just after merge")
    for step in merge_steps:
        plt.axvline(step, color="gray", linestyle=":")
    save("mdl_iterations", "Merge search", "Cumulative EM iterations", "MDL")

    orders = sorted(values)
    best = min(orders, key=values.get)
    plt.figure()
    plt.plot(orders, [values[M] for M in orders], "o-", label="MDL(M)")
    plt.plot(best, values[best], "r*", markersize=16, label=rf"$\hat{{M}} = {best}$")
    save("mdl_order", "MDL by order", "M", "MDL")

    print(f"{'M':<3}{'cost':>12}{'MDL':>12}")
    for M in orders:
        print(f"{M:<3}{-log_likelihood(y, *parameters[M]):12.3f}{values[M]:12.3f}")
    print(f"M-hat = {best}; equals the true order 3: {best == 3}")
    cost = -log_likelihood(y, *parameters[3])
    print(f"Merge-search cost at M=3: {cost:.3f}")
    for s, other in enumerate(random_costs):
        print(f"  seed {s}: {other:.3f} ({other - cost:+.3f} relative to merging)")
    print(f"Spread of random-start costs: {np.ptp(random_costs):.3f}")


def main():
    OUT.mkdir(exist_ok=True)
    print("Data generator: np.random.default_rng(0)")
    y, x = load_data()
    scatter("step4_data", "True classes", y, x)
    run_checks(y, x)
    first_costs = first_fit(y, x)
    order_search(y, random_starts(y, x, first_costs))


if __name__ == "__main__":
    main()
