"""Lab 6 data, checks and plots. Not yet run.

Usage: python experiments.py
Prints the numbers and saves data and figures in results/ beside this file.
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
NAMES = ("weights", "means", "covariances")


def load_data():
    """Generate the Step 4 data once, and load it after that."""
    path = OUT / "data.npz"
    if not path.exists():
        rng = np.random.default_rng(0)
        weights, means, covariances = TRUE
        x = rng.choice(3, size=N, p=weights)
        y = np.array([rng.multivariate_normal(means[m], covariances[m]) for m in x])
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


def check(name, error, tolerance):
    status = "PASS" if error <= tolerance else "FAIL"  # NaN fails
    print(f"{status} {name}: {error:.3e} (tolerance {tolerance:g})")


def fit(y, initial_means):
    """Run EM from (11); return the parameters and the costs."""
    *theta, history = run_em(
        y, np.full(3, 1 / 3), initial_means, np.tile(np.eye(2), (3, 1, 1)), ITERATIONS
    )
    return theta, -np.array(history)


def align(y, x, theta):
    """Reorder components to best match the true labels; return hard labels too."""
    P = e_step(y, *theta)
    order = min(
        (list(o) for o in permutations(range(3))),
        key=lambda o: np.mean(P[:, o].argmax(axis=1) != x),
    )
    return [a[order] for a in theta], P[:, order].argmax(axis=1), order


def step7(y, x):
    print("\nStep 7: checks")
    P = e_step(np.vstack([y, [1e4, -1e4]]), *TRUE)
    check("e_step row sums, with a far point", np.abs(P.sum(axis=1) - 1).max(), 1e-12)

    groups = [y[x == m] for m in range(3)]
    direct = (
        np.array([len(g) / len(y) for g in groups]),
        np.array([g.mean(axis=0) for g in groups]),
        np.array([np.cov(g.T, bias=True) + EPSILON * np.eye(2) for g in groups]),
    )
    print("The m_step reference covariances include 1e-6 I.")
    for name, a, b in zip(NAMES, m_step(y, np.eye(3)[x]), direct):
        check(f"m_step {name}", np.abs(a - b).max(), 1e-10)

    mean, R = TRUE[1][0], TRUE[2][0]
    expected = sum(
        -0.5 * (np.log(np.linalg.det(2 * np.pi * R)) + d @ np.linalg.inv(R) @ d)
        for d in y - mean
    )
    actual = log_likelihood(y, np.ones(1), mean[None], R[None])
    print(f"M=1 log likelihood {actual:.8f}, direct {expected:.8f}")
    check("log_likelihood", abs(actual - expected), 1e-8)

    *theta, history = run_em(y, *TRUE, ITERATIONS)
    for name, values in (("true", history), ("Step 8", -fit(y, y[:3])[1])):
        decrease = np.maximum(0.0, -np.diff(values).min())
        check(f"run_em largest decrease, {name} start", decrease, 1e-6)
    # These tolerances allow for sampling error with 500 points.
    for name, a, b, tolerance in zip(NAMES, theta, TRUE, (0.1, 0.5, 0.6)):
        check(f"run_em drift from true {name}", np.abs(a - b).max(), tolerance)


def step8(y, x):
    print("\nStep 8: first three samples as initial means")
    theta, costs = fit(y, y[:3])
    plt.plot(range(1, ITERATIONS + 1), costs[1:], "o-", label="Step 8")
    plt.xticks(range(1, ITERATIONS + 1))
    save("step8_cost", "EM with M = 3", "iteration", "cost")
    drop = costs[-2] - costs[-1]
    print(f"Last drop in cost: {drop:.3e}; still decreasing: {drop > 1e-6}")

    theta, labels, order = align(y, x, theta)
    print(f"True classes 0, 1, 2 correspond to components {order}")
    print(f"{'parameter':<16}{'true':<30}estimated")
    for m in range(3):
        for name, true, estimate in zip(NAMES, TRUE, theta):
            label = f"{name}[{m}]"
            print(f"{label:<16}{str(true[m].tolist()):<30}{estimate[m].round(3).tolist()}")
    title = f"Step 8: fraction mislabeled {np.mean(labels != x):.3f}"
    print(title)
    scatter("step8_labels", title, y, labels, theta[1])
    return costs


def step9(y, x, step8_costs):
    print("\nStep 9: random starts")
    curves = {"Step 8": step8_costs}
    for s in range(5):
        idx = np.random.default_rng(s).choice(N, size=3, replace=False)
        theta, costs = fit(y, y[idx])
        curves[f"seed {s}"] = costs
        theta, labels, _ = align(y, x, theta)
        print(f"Seed {s}: starting classes {x[idx]}, mislabeled {np.mean(labels != x):.3f}")
        scatter(f"step9_seed{s}", f"Seed {s}: cost {costs[-1]:.2f}", y, labels, theta[1])

    print(f"{'run':<8}{'final cost':>12}{'last drop':>12}")
    for name, costs in curves.items():
        print(f"{name:<8}{costs[-1]:12.2f}{costs[-2] - costs[-1]:12.2e}")
        plt.plot(range(1, ITERATIONS + 1), costs[1:], label=name)
    plt.xticks(range(1, ITERATIONS + 1))
    save("step9_costs", "Six starts with M = 3", "iteration", "cost")
    return [curves[f"seed {s}"][-1] for s in range(5)]


def order_search(y, random_costs):
    print("\nPart 2: order estimation")
    values, parameters, traces = estimate_order(y, MAX_ORDER, y[:MAX_ORDER], ITERATIONS)
    steps, points, merge_steps, merge_points = [], [], [], []
    for M in range(MAX_ORDER, 0, -1):
        offset = (MAX_ORDER - M) * ITERATIONS
        steps.extend(range(offset + 1, offset + ITERATIONS + 1))
        points.extend(traces[M][1:])
        if M > 1:  # the merge shares its x value with the last iteration
            merge_steps.append(offset + ITERATIONS)
            merge_points.append(traces[M - 1][0])
            steps.append(merge_steps[-1])
            points.append(merge_points[-1])
    plt.plot(steps, points, ".-", label="MDL")
    plt.plot(merge_steps, merge_points, "rx", label="immediately after merge")
    save("mdl_iterations", "Merge search", "cumulative EM iterations", "MDL")

    orders = sorted(values)
    best = min(orders, key=values.get)
    plt.plot(orders, [values[M] for M in orders], "o-", label="MDL(M)")
    plt.plot(best, values[best], "r*", markersize=16, label=f"M-hat = {best}")
    save("mdl_order", "MDL by order", "M", "MDL")

    for M in orders:
        cost = -log_likelihood(y, *parameters[M])
        print(f"M={M}: cost {cost:.2f}, MDL {values[M]:.2f}")
    print(f"M-hat = {best}; equals the true order: {best == 3}")
    print(f"Merged M=3 cost: {-log_likelihood(y, *parameters[3]):.2f}")
    print(f"Random-start costs: {np.round(random_costs, 2)}, spread {np.ptp(random_costs):.2f}")


def main():
    plt.switch_backend("Agg")
    OUT.mkdir(exist_ok=True)
    y, x = load_data()
    print("Generator: np.random.default_rng(0)")
    scatter("step4_data", "True classes", y, x)
    step7(y, x)
    costs = step8(y, x)
    order_search(y, step9(y, x, costs))


if __name__ == "__main__":
    main()
