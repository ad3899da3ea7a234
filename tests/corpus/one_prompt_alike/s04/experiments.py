"""Lab 6 data, checks and plots. Usage: python experiments.py

Prints the tables and saves data and figures in results/ beside this file.
Generator: np.random.default_rng(0). This script has not yet been run.
"""

from itertools import permutations
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from lab6 import EPSILON, e_step, estimate_order, log_likelihood, m_step, run_em

OUT = Path(__file__).resolve().parent / "results"
N = 500
ITERATIONS = 20
WEIGHTS = np.array([0.4, 0.4, 0.2])
MEANS = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
COVARIANCES = np.array([
    [[1.0, 0.1], [0.1, 1.0]],
    [[1.0, -0.1], [-0.1, 1.0]],
    [[1.0, 0.2], [0.2, 0.5]],
])
TRUTH = (WEIGHTS, MEANS, COVARIANCES)
NAMES = ("weights", "means", "covariances")
COST_LABEL = "Cost (negative log likelihood)"


def load_data():
    """Generate the Step 4 data once, and load it after that."""
    path = OUT / "data.npz"
    if not path.exists():
        rng = np.random.default_rng(0)
        x = rng.choice(3, size=N, p=WEIGHTS)
        y = np.array([rng.multivariate_normal(MEANS[m], COVARIANCES[m]) for m in x])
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
        plt.scatter(*y[labels == m].T, s=12, color=f"C{m}", label=f"Class {m}")
    if means is not None:
        plt.scatter(*means.T, s=120, color="black", marker="X", label="Estimated means")
    plt.gca().set_aspect("equal")
    save(name, title, "$y_1$", "$y_2$")


def check(name, value, tolerance):
    status = "PASS" if value <= tolerance else "FAIL"  # NaN fails
    print(f"{status}  {name}: {value:.3e} (tolerance {tolerance:g})")


def initial_parameters(means):
    return np.full(3, 1 / 3), means, np.tile(np.eye(2), (3, 1, 1))


def run_checks(y, x):
    print("Step 7: checks")
    P = e_step(np.vstack([y, [1e3, -1e3]]), *TRUTH)
    check("e_step row sums, with far point", np.abs(P.sum(axis=1) - 1).max(), 1e-12)
    print("      far point posterior:", P[-1])

    classes = [y[x == m] for m in range(3)]
    direct = (
        np.array([len(c) / len(y) for c in classes]),
        np.array([c.mean(axis=0) for c in classes]),
        np.array([np.cov(c.T, bias=True) + EPSILON * np.eye(2) for c in classes]),
    )
    for name, got, want in zip(NAMES, m_step(y, np.eye(3)[x]), direct):
        check(f"m_step {name}", np.abs(got - want).max(), 1e-10)

    mean, R = y.mean(axis=0), np.cov(y.T, bias=True)
    quadratic = np.einsum("ni,ij,nj->n", y - mean, np.linalg.inv(R), y - mean)
    want = np.sum(-np.log(2 * np.pi) - 0.5 * np.log(np.linalg.det(R)) - 0.5 * quadratic)
    got = log_likelihood(y, np.ones(1), mean[None], R[None])
    check(f"log_likelihood {got:.6f} against {want:.6f}", abs(got - want), 1e-8)

    for name, start in (("Step 8", initial_parameters(y[:3])), ("truth", TRUTH)):
        history = run_em(y, *start, ITERATIONS)[3]
        decrease = np.maximum(0.0, -np.diff(history).min())
        check(f"run_em largest decrease from {name}", decrease, 1e-6)

    # These tolerances allow for sampling error: class 2 has about 100 points.
    theta = run_em(y, *TRUTH, ITERATIONS)[:3]
    for name, got, want, tolerance in zip(NAMES, theta, TRUTH, (0.1, 0.5, 0.6)):
        check(f"run_em drift from true {name}", np.abs(got - want).max(), tolerance)


def match_to_truth(y, x, theta):
    """Reorder components to minimize label errors; also return hard labels."""
    labels = e_step(y, *theta).argmax(axis=1)
    order = np.array(min(
        permutations(range(3)), key=lambda o: np.sum(np.array(o)[x] != labels)
    ))
    return tuple(a[order] for a in theta), np.argsort(order)[labels], order


def report_fit(name, y, x, theta):
    theta, labels, order = match_to_truth(y, x, theta)
    cost = -log_likelihood(y, *theta)
    print(f"\n{name}: cost {cost:.3f}, fraction mislabeled {np.mean(labels != x):.3f}")
    print(f"True classes 0, 1, 2 correspond to components {order.tolist()}")
    print(f"{'':6}{'estimated':42}true")
    for m in range(3):
        for symbol, got, want in zip(("pi", "mu", "R"), theta, TRUTH):
            label, estimate = f"{symbol}_{m}", str(np.round(got[m], 3).tolist())
            print(f"{label:6}{estimate:42}{want[m].tolist()}")
    filename = name.lower().replace(" ", "_") + "_clusters"
    scatter(filename, f"{name}: final cost {cost:.2f}", y, labels, theta[1])


def fixed_order(y, x):
    """Run Steps 8 and 9; return the cost curves by name."""
    starts = {"Step 8": y[:3]}
    for s in range(5):
        idx = np.random.default_rng(s).choice(N, size=3, replace=False)
        starts[f"Seed {s}"] = y[idx]

    costs = {}
    for name, means in starts.items():
        *theta, history = run_em(y, *initial_parameters(means), ITERATIONS)
        costs[name] = -np.array(history)
        report_fit(name, y, x, theta)

    steps = np.arange(1, ITERATIONS + 1)
    for filename, names in (("step_8_cost", ["Step 8"]), ("step_9_costs", costs)):
        for name in names:
            plt.plot(steps, costs[name][1:], ".-", label=name)
        plt.xticks(steps)
        save(filename, "EM with M = 3", "Iteration", COST_LABEL)

    print(f"\n{'Run':8}{'Final cost':>12}{'Last drop':>12}  Still decreasing (> 1e-6)")
    for name, cost in costs.items():
        drop = cost[-2] - cost[-1]
        print(f"{name:8}{cost[-1]:12.3f}{drop:12.2e}  {drop > 1e-6}")
    spread = np.ptp([costs[f"Seed {s}"][-1] for s in range(5)])
    print(f"Spread of the five random starts: {spread:.3f}")
    return costs


def order_search(y, x, costs):
    values, parameters, trace = estimate_order(y, 9, y[:9], ITERATIONS)
    best = min(values, key=values.get)

    merges = [t for t in trace if t[3] == "merge"]
    plt.plot([t[0] for t in trace[1:]], [t[2] for t in trace[1:]], ".-", label="MDL")
    plt.plot([t[0] for t in merges], [t[2] for t in merges], "rx", label="After merge")
    for t in merges:
        plt.axvline(t[0], color="gray", linestyle=":", linewidth=0.8)
    save("mdl_trace", "Merge search", "Cumulative EM iterations", "MDL")

    orders = sorted(values)
    plt.plot(orders, [values[M] for M in orders], "o-", label="MDL(M)")
    plt.plot(best, values[best], "r*", markersize=16, label=rf"$\hat{{M}} = {best}$")
    save("mdl_by_order", "Order estimation", "M", "MDL")

    print(f"\n{'M':>2}{'MDL':>12}")
    for M in orders:
        print(f"{M:2}{values[M]:12.3f}")
    print(f"M-hat = {best}; equals the true order: {best == 3}")

    report_fit("Merge search", y, x, parameters[3])
    merged_cost = -log_likelihood(y, *parameters[3])
    print("\nFinal cost minus the merge search's cost at M = 3")
    for name, cost in costs.items():
        print(f"{name:8}{cost[-1] - merged_cost:+12.3f}")


def main():
    plt.switch_backend("Agg")
    OUT.mkdir(exist_ok=True)
    y, x = load_data()
    scatter("true_classes", "True classes", y, x)
    run_checks(y, x)
    order_search(y, x, fixed_order(y, x))


if __name__ == "__main__":
    main()
