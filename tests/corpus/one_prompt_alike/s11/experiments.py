"""Lab 6 data, checks and plots. Usage: python experiments.py

Prints the tables and saves the data and figures in results/ beside this file.
This script and lab6.py were written without being run.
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
    """Generate the data once (all labels, then each sample); load it after."""
    path = OUT / "data.npz"
    if not path.exists():
        rng = np.random.default_rng(0)
        x = rng.choice(3, size=N, p=TRUE_WEIGHTS)
        y = np.array([
            rng.multivariate_normal(TRUE_MEANS[m], TRUE_COVARIANCES[m]) for m in x
        ])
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
        plt.scatter(*means.T, s=120, color="black", marker="X", label="estimated means")
    plt.gca().set_aspect("equal")
    save(name, title, "$y_1$", "$y_2$")


def fit(y, means):
    """Run EM from initialization (11); return parameters and costs."""
    *theta, history = run_em(
        y, np.full(3, 1 / 3), means, np.tile(np.eye(2), (3, 1, 1)), ITERATIONS
    )
    return theta, -np.array(history)


def match(y, x, theta):
    """Reorder components to best match x; return parameters, labels, order."""
    labels = e_step(y, *theta).argmax(axis=1)
    # order[k] is the estimated component corresponding to true class k.
    order = np.array(max(
        permutations(range(3)), key=lambda o: np.sum(np.array(o)[x] == labels)
    ))
    return [a[order] for a in theta], np.argsort(order)[labels], order


def check(name, error, tolerance):
    status = "PASS" if error <= tolerance else "FAIL"
    print(f"{status}  {name}: {error:.3e} (tolerance {tolerance:g})")


def run_checks(y, x):
    print("\nStep 7: checks")
    P = e_step(np.vstack([y, [1e3, -1e3]]), *TRUE_THETA)
    check("e_step row sum error", np.abs(P.sum(axis=1) - 1).max(), 1e-12)
    print("      posterior at (1000, -1000):", P[-1])

    classes = [y[x == m] for m in range(3)]
    direct = (
        np.array([len(c) / len(y) for c in classes]),
        np.array([c.mean(axis=0) for c in classes]),
        np.array([np.cov(c.T, bias=True) + EPSILON * np.eye(2) for c in classes]),
    )
    for name, got, want in zip(NAMES, m_step(y, np.eye(3)[x]), direct):
        check(f"m_step {name} error", np.abs(got - want).max(), 1e-10)
    print("      (the reference covariances include 1e-6 I)")

    mean, R = y.mean(axis=0), np.cov(y.T, bias=True)
    normalizer = 2 * np.pi * np.sqrt(np.linalg.det(R))
    want = sum(-np.log(normalizer) - 0.5 * d @ np.linalg.inv(R) @ d for d in y - mean)
    got = log_likelihood(y, np.ones(1), mean[None], R[None])
    check(f"log_likelihood {got:.6f} vs {want:.6f}", abs(got - want), 1e-8)

    _, costs = fit(y, y[:3])
    *theta, history = run_em(y, *TRUE_THETA, ITERATIONS)
    for name, values in (("Step 8 start", -costs), ("true start", history)):
        decrease = max(0.0, -np.diff(values).min())
        check(f"run_em largest decrease, {name}", decrease, 1e-6)
    # About three to four standard errors for the smallest class.
    for name, got, want, tolerance in zip(NAMES, theta, TRUE_THETA, (0.08, 0.4, 0.5)):
        check(f"run_em drift from true {name}", np.abs(got - want).max(), tolerance)


def fixed_start(y, x):
    print("\nStep 8: first three samples as means")
    theta, costs = fit(y, y[:3])
    theta, labels, order = match(y, x, theta)
    drop = costs[-2] - costs[-1]
    print(f"Final cost {costs[-1]:.3f}; last drop {drop:.3e}")
    print("Still decreasing (by more than 1e-6):", drop > 1e-6)
    print(f"{'':<14}{'estimated':<40}true")
    for m in range(3):
        print(f"True class {m} = estimated component {order[m]}")
        for name, got, want in zip(("pi", "mu", "R"), theta, TRUE_THETA):
            print(f"  {name:<12}{str(got[m].round(3).tolist()):<40}{want[m].tolist()}")
    error = np.mean(labels != x)
    print(f"Fraction mislabeled: {error:.3f}")

    plt.figure()
    plt.plot(range(1, ITERATIONS + 1), costs[1:], "o-", label="Step 8")
    plt.xticks(range(2, ITERATIONS + 1, 2))
    save("step8_cost", "EM with M = 3", "iteration", "cost")
    scatter("step8_clusters", f"Step 8: {error:.1%} mislabeled", y, labels, theta[1])
    return costs, error


def random_starts(y, x, step8):
    print("\nStep 9: random starts")
    runs = {"Step 8": step8}
    for s in range(5):
        idx = np.random.default_rng(s).choice(N, size=3, replace=False)
        theta, costs = fit(y, y[idx])
        theta, labels, _ = match(y, x, theta)
        runs[f"seed {s}"] = costs, np.mean(labels != x)
        scatter(f"step9_seed{s}", f"Seed {s}: cost {costs[-1]:.2f}", y, labels, theta[1])
        print(f"seed {s}: initial means drawn from true classes {x[idx]}")

    print(f"{'run':<8}{'final cost':>12}{'last drop':>12}{'mislabeled':>12}")
    plt.figure()
    for name, (costs, error) in runs.items():
        print(f"{name:<8}{costs[-1]:12.3f}{costs[-2] - costs[-1]:12.2e}{error:12.3f}")
        plt.plot(range(1, ITERATIONS + 1), costs[1:], label=name)
    plt.xticks(range(2, ITERATIONS + 1, 2))
    save("step9_costs", "Effect of initialization", "iteration", "cost")
    finals = [runs[f"seed {s}"][0][-1] for s in range(5)]
    print(f"Spread of the random starts: {max(finals) - min(finals):.3f}")
    return finals


def order_search(y, random_costs):
    print("\nPart 2: order estimation")
    values, parameters, traces = estimate_order(y, MAX_ORDER, y[:MAX_ORDER], ITERATIONS)
    orders = sorted(values)
    best = min(orders, key=values.get)
    costs = {M: -log_likelihood(y, *parameters[M]) for M in orders}
    print(f"{'M':>2}{'cost':>12}{'MDL':>12}{'min eigenvalue':>16}")
    for M in orders:
        smallest = np.linalg.eigvalsh(parameters[M][2]).min()
        print(f"{M:2d}{costs[M]:12.3f}{values[M]:12.3f}{smallest:16.2e}")
    print(f"M-hat = {best}; equals the true order: {best == 3}")
    print(f"M = 3 cost from merging: {costs[3]:.3f}")
    print(f"Improvement by EM after that merge: {traces[3][0] - traces[3][-1]:.3f}")
    for s, cost in enumerate(random_costs):
        print(f"seed {s}: cost {cost:.3f}, relative to merging {cost - costs[3]:+.3f}")

    # A merge uses no iteration, so its before and after points share an x value.
    points, merges = [], []
    for M in reversed(orders):
        offset = (MAX_ORDER - M) * ITERATIONS
        if M < MAX_ORDER:
            merges.append((offset, traces[M][0]))
            points.append(merges[-1])
        points.extend((offset + k, traces[M][k]) for k in range(1, ITERATIONS + 1))
    plt.figure(figsize=(10, 5))
    plt.plot(*zip(*points), ".-", label="MDL")
    plt.plot(*zip(*merges), "rv", label="just after a merge")
    for offset, _ in merges:
        plt.axvline(offset, color="gray", linestyle=":")
    save("mdl_trace", "Merging from M = 9 to 1", "cumulative EM iterations", "MDL")

    plt.figure()
    plt.plot(orders, [values[M] for M in orders], "o-", label="MDL(M)")
    plt.plot(best, values[best], "r*", markersize=16, label=rf"$\hat{{M}} = {best}$")
    save("mdl_order", "MDL by order", "M", "MDL")


def main():
    plt.switch_backend("Agg")
    OUT.mkdir(exist_ok=True)
    y, x = load_data()
    print("Generator: np.random.default_rng(0) (PCG64)")
    scatter("step4_data", "True classes", y, x)
    run_checks(y, x)
    step8 = fixed_start(y, x)
    random_costs = random_starts(y, x, step8)
    order_search(y, random_costs)


if __name__ == "__main__":
    main()
