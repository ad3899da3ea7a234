"""Lab 6 data, checks and plots. Usage: python experiments.py

Prints the tables, and saves the data and figures in results/ beside this file.
The data generator is np.random.default_rng(0).
"""

from itertools import permutations
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from lab6 import EPSILON, e_step, estimate_order, log_likelihood, m_step, run_em

OUT = Path(__file__).resolve().parent / "results"
ITERATIONS = 20
TRUE = (
    np.array([0.4, 0.4, 0.2]),
    np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]]),
    np.array([
        [[1.0, 0.1], [0.1, 1.0]],
        [[1.0, -0.1], [-0.1, 1.0]],
        [[1.0, 0.2], [0.2, 0.5]],
    ]),
)
NAMES = ("weight", "mean", "covariance")


def load_data():
    """Step 4: generate the samples once, and load them after that."""
    path = OUT / "data.npz"
    if not path.exists():
        rng = np.random.default_rng(0)
        weights, means, covariances = TRUE
        x = np.empty(500, dtype=int)
        y = np.empty((500, 2))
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
        plt.scatter(*means.T, s=110, color="k", marker="X", label="estimated means")
    plt.gca().set_aspect("equal")
    save(name, title, "$y_1$", "$y_2$")


def fit(y, initial_means):
    """Run EM from (11); return the parameters and the costs."""
    *theta, history = run_em(
        y, np.full(3, 1 / 3), initial_means, np.tile(np.eye(2), (3, 1, 1)), ITERATIONS
    )
    return theta, -np.array(history)


def align(y, x, theta):
    """Reorder components to best match the true labels."""
    P = e_step(y, *theta)
    order = list(min(
        permutations(range(3)),
        key=lambda o: np.mean(P[:, list(o)].argmax(axis=1) != x),
    ))
    return [a[order] for a in theta], P[:, order].argmax(axis=1), order


def report(name, value, passed):
    print(f"  {'PASS' if passed else 'FAIL'}  {name}: {value:.3e}")


def checks(y, x):
    print("Step 7: checks")
    P = e_step(np.vstack([y, [1e3, -1e3]]), *TRUE)
    error = np.abs(P.sum(axis=1) - 1).max()
    report("e_step row sum error, including a far point", error, error < 1e-12)

    groups = [y[x == m] for m in range(3)]
    direct = (
        np.array([len(g) / len(y) for g in groups]),
        np.array([g.mean(axis=0) for g in groups]),
        np.array([np.cov(g.T, bias=True) + EPSILON * np.eye(2) for g in groups]),
    )
    for name, got, expected in zip(NAMES, m_step(y, np.eye(3)[x]), direct):
        error = np.abs(got - expected).max()
        report(f"m_step {name} error", error, error < 1e-10)
    print("        (the reference covariances include 1e-6 I)")

    mu, R = y.mean(axis=0), np.cov(y.T, bias=True)
    expected = -0.5 * sum(
        2 * np.log(2 * np.pi) + np.log(np.linalg.det(R)) + d @ np.linalg.inv(R) @ d
        for d in y - mu
    )
    got = log_likelihood(y, np.ones(1), mu[None], R[None])
    error = abs(got - expected)
    report(f"M=1 log likelihood, {got:.6f} vs {expected:.6f}", error, error < 1e-8)

    _, costs = fit(y, y[:3])
    *theta, history = run_em(y, *TRUE, ITERATIONS)
    for name, values in (("Step 8 start", -costs), ("true start", history)):
        change = min(0.0, np.diff(values).min())
        report(f"largest log likelihood decrease, {name}", change, change > -1e-6)

    # The tolerances allow for sampling error: class 2 has only about 100 points.
    for name, got, true, tolerance in zip(NAMES, theta, TRUE, (0.1, 0.5, 0.6)):
        drift = np.abs(got - true).max()
        report(f"{name} drift from truth (limit {tolerance})", drift, drift < tolerance)


def fixed_order(y, x):
    """Steps 8 and 9. Return the cost curves by run name."""
    steps = np.arange(1, ITERATIONS + 1)
    theta, costs = fit(y, y[:3])
    theta, labels, order = align(y, x, theta)
    print(f"\nStep 8: final cost {costs[-1]:.3f}")
    drop = costs[-2] - costs[-1]
    print(f"  Last drop {drop:.3e}; still decreasing by over 1e-6: {drop > 1e-6}")
    print(f"  Fraction mislabeled: {np.mean(labels != x):.3f}")
    print(f"  True classes 0, 1, 2 correspond to components {order}")
    print(f"  {'parameter':<16}{'estimate':<40}true")
    for m in range(3):
        for name, got, true in zip(NAMES, theta, TRUE):
            estimate = str(np.round(got[m], 3).tolist())
            print(f"  {name + ' ' + str(m):<16}{estimate:<40}{true[m].tolist()}")
    scatter("step8_clusters", "Step 8 hard labels", y, labels, theta[1])
    plt.figure()
    plt.plot(steps, costs[1:], "o-", label="first three samples")
    plt.xticks(steps)
    save("step8_cost", "Step 8 cost", "iteration", "negative log likelihood")

    curves = {"Step 8": costs}
    print("\nStep 9: run, final cost, last drop, fraction mislabeled")
    print(f"  Step 8 {costs[-1]:10.3f} {drop:10.2e} {np.mean(labels != x):7.3f}")
    for s in range(5):
        idx = np.random.default_rng(s).choice(500, size=3, replace=False)
        theta, costs = fit(y, y[idx])
        theta, labels, _ = align(y, x, theta)
        curves[f"seed {s}"] = costs
        drop = costs[-2] - costs[-1]
        print(f"  seed {s} {costs[-1]:10.3f} {drop:10.2e} {np.mean(labels != x):7.3f}")
        title = f"Seed {s}: final cost {costs[-1]:.2f}"
        scatter(f"step9_seed{s}", title, y, labels, theta[1])
    print(f"  Spread of final costs: {np.ptp([c[-1] for c in curves.values()]):.3f}")
    plt.figure()
    for name, costs in curves.items():
        plt.plot(steps, costs[1:], label=name)
    plt.xticks(steps)
    save("step9_costs", "Cost by start", "iteration", "negative log likelihood")
    return curves


def order_search(y, curves):
    values, parameters, trace = estimate_order(y, 9, y[:9], ITERATIONS)
    orders = sorted(values)
    best = min(orders, key=values.get)
    print("\nOrder search: M, cost, MDL")
    for M in orders:
        print(f"  {M} {-log_likelihood(y, *parameters[M]):10.3f} {values[M]:10.3f}")
    print(f"  M-hat = {best}; equals the true order 3: {best == 3}")
    merged_cost = -log_likelihood(y, *parameters[3])
    print(f"  Merged M=3 cost: {merged_cost:.3f}")
    for name, costs in curves.items():
        print(f"  {name} cost minus merged cost: {costs[-1] - merged_cost:+.3f}")

    merges = [t for t in trace if t[3] == "merge"]
    plt.figure(figsize=(9, 5))
    plt.plot([t[0] for t in trace], [t[2] for t in trace], ".-", label="MDL")
    plt.plot([t[0] for t in merges], [t[2] for t in merges], "rx", label="after merge")
    for t in merges:
        plt.axvline(t[0], color="gray", linestyle=":")
    save("mdl_trace", "Merge search, M = 9 to 1", "cumulative EM iterations", "MDL")

    plt.figure()
    plt.plot(orders, [values[M] for M in orders], "o-", label="MDL(M)")
    plt.plot(best, values[best], "r*", markersize=16, label=f"M-hat = {best}")
    save("mdl_order", "MDL by order", "M", "MDL")


def main():
    OUT.mkdir(exist_ok=True)
    y, x = load_data()
    scatter("step4_data", "True classes", y, x)
    checks(y, x)
    order_search(y, fixed_order(y, x))


if __name__ == "__main__":
    main()
