"""Lab 6 data, checks and plots. Usage: python experiments.py

Prints the checks and tables; saves data and figures in results/ beside this
file. Written without being run.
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
TRUE = (WEIGHTS, MEANS, COVARIANCES)
NAMES = ("weights", "means", "covariances")
COST_LABEL = "Cost (negative log likelihood)"


def load_data():
    """Generate the data once, drawing each label and then its sample."""
    path = OUT / "data.npz"
    if not path.exists():
        rng = np.random.default_rng(0)
        x, y = np.empty(N, dtype=int), np.empty((N, 2))
        for n in range(N):
            x[n] = rng.choice(3, p=WEIGHTS)
            y[n] = rng.multivariate_normal(MEANS[x[n]], COVARIANCES[x[n]])
        np.savez(path, x=x, y=y)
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
        plt.scatter(*means.T, s=120, color="k", marker="X", label="Estimated means")
    plt.axis("equal")
    save(name, title, "$y_1$", "$y_2$")


def fit(y, means):
    """Run EM from (11); return the parameters and costs at iterations 0..20."""
    *theta, history = run_em(
        y, np.full(3, 1 / 3), means, np.tile(np.eye(2), (3, 1, 1)), ITERATIONS
    )
    return theta, -np.array(history)


def align(theta):
    """Reorder the components to best match the true means."""
    order = min(
        (list(q) for q in permutations(range(3))),
        key=lambda q: ((theta[1][q] - MEANS) ** 2).sum(),
    )
    return [array[order] for array in theta]


def check(name, error, tolerance):
    status = "PASS" if error <= tolerance else "FAIL"
    print(f"{status}  {name}: {error:.3e} (tolerance {tolerance:g})")


def step7(y, x):
    print("\nStep 7: checks")
    P = e_step(np.vstack([y, [1e3, -1e3]]), *TRUE)
    check("e_step row-sum error", np.abs(P.sum(axis=1) - 1).max(), 1e-12)
    print("      far point posterior:", P[-1])

    groups = [y[x == m] for m in range(3)]
    direct = (
        np.array([len(g) / N for g in groups]),
        np.array([g.mean(axis=0) for g in groups]),
        np.array([np.cov(g.T, bias=True) + EPSILON * np.eye(2) for g in groups]),
    )
    for name, got, want in zip(NAMES, m_step(y, np.eye(3)[x]), direct):
        check(f"m_step error in {name}", np.abs(got - want).max(), 1e-10)
    print("      (the reference covariances include epsilon I)")

    mu, R = y.mean(axis=0), np.cov(y.T, bias=True)
    want = sum(
        -np.log(2 * np.pi * np.sqrt(np.linalg.det(R))) - 0.5 * d @ np.linalg.inv(R) @ d
        for d in y - mu
    )
    got = log_likelihood(y, np.ones(1), mu[None], R[None])
    check(f"log_likelihood {got:.6f} vs {want:.6f}", abs(got - want), 1e-8)

    *theta, history = run_em(y, *TRUE, ITERATIONS)
    for name, values in (("true", history), ("Step 8", -fit(y, y[:3])[1])):
        decrease = np.maximum(0, -np.diff(values).min())
        check(f"run_em largest decrease, {name} start", decrease, 1e-6)
    # Loose tolerances: the smallest class has only about 100 samples.
    for name, got, want, tol in zip(NAMES, theta, TRUE, (0.1, 0.5, 0.6)):
        check(f"run_em drift from true {name}", np.abs(got - want).max(), tol)


def step8(y, x):
    print("\nStep 8: first three samples as means")
    theta, cost = fit(y, y[:3])
    theta = align(theta)
    plt.plot(range(1, ITERATIONS + 1), cost[1:], "o-", label="Step 8")
    save("step8_cost", "EM with M = 3", "Iteration", COST_LABEL)
    drop = cost[-2] - cost[-1]
    print(f"Final cost {cost[-1]:.3f}; last drop {drop:.3e}; "
          f"still decreasing: {drop > 1e-6}")

    print(f"{'parameter':<11}{'true':<32}estimated")
    for m in range(3):
        for name, want, got in zip(("pi", "mu", "R"), TRUE, theta):
            label = f"{name}_{m}"
            print(f"{label:<11}{str(want[m].tolist()):<32}{got[m].round(3).tolist()}")

    labels = e_step(y, *theta).argmax(axis=1)
    error = np.mean(labels != x)
    print(f"Fraction mislabeled: {error:.3f}")
    scatter("step8_labels", f"Hard labels, error {error:.1%}", y, labels, theta[1])
    return cost


def step9(y, x, step8_cost):
    print("\nStep 9: random starts")
    print(f"{'run':<8}{'final cost':>12}{'last drop':>12}{'mislabeled':>12}")
    print(f"{'Step 8':<8}{step8_cost[-1]:12.3f}{step8_cost[-2] - step8_cost[-1]:12.2e}")
    curves, finals = {"Step 8": step8_cost}, []
    for s in range(5):
        idx = np.random.default_rng(s).choice(N, size=3, replace=False)
        theta, cost = fit(y, y[idx])
        theta = align(theta)
        labels = e_step(y, *theta).argmax(axis=1)
        name = f"Seed {s}"
        curves[name] = cost
        finals.append(cost[-1])
        print(f"{name:<8}{cost[-1]:12.3f}{cost[-2] - cost[-1]:12.2e}"
              f"{np.mean(labels != x):12.3f}")
        scatter(f"step9_seed{s}", f"{name}, cost {cost[-1]:.2f}", y, labels, theta[1])
    print(f"Spread of the five final costs: {np.ptp(finals):.3f}")

    for name, cost in curves.items():
        plt.plot(range(1, ITERATIONS + 1), cost[1:], label=name)
    save("step9_costs", "Six starts with M = 3", "Iteration", COST_LABEL)
    return finals


def order_search(y, random_costs):
    print("\nPart 2: order estimation")
    values, parameters, traces = estimate_order(y, 9, y[:9], ITERATIONS)

    # Each trace starts at the iteration count where the one before it ends,
    # so every merge shows as two points, one above the other.
    steps, curve, merges = [], [], []
    for i, M in enumerate(sorted(traces, reverse=True)):
        start = i * ITERATIONS
        steps.extend(range(start, start + ITERATIONS + 1))
        curve.extend(traces[M])
        if i > 0:
            merges.append((start, traces[M][0]))
            plt.axvline(start, color="0.8", linestyle=":")
    plt.plot(steps[1:], curve[1:], ".-", label="MDL")
    plt.plot(*np.array(merges).T, "rv", label="Just after a merge")
    save("mdl_iterations", "Merging from M = 9 to 1", "Cumulative EM iterations", "MDL")

    orders = sorted(values)
    best = min(orders, key=values.get)
    plt.plot(orders, [values[M] for M in orders], "o-", label="MDL(M)")
    plt.plot(best, values[best], "r*", markersize=16, label=rf"$\hat{{M}} = {best}$")
    save("mdl_order", "MDL by order", "M", "MDL")

    costs = {M: -log_likelihood(y, *parameters[M]) for M in orders}
    for M in orders:
        print(f"M = {M}: cost {costs[M]:.3f}, MDL {values[M]:.3f}")
    print(f"M-hat = {best}; equals the true order: {best == 3}")
    for s, cost in enumerate(random_costs):
        print(f"Seed {s} cost minus merged M = 3 cost: {cost - costs[3]:+.3f}")


def main():
    plt.switch_backend("Agg")
    OUT.mkdir(exist_ok=True)
    y, x = load_data()
    print("Generator: np.random.default_rng(0)")
    scatter("step4_data", "True classes", y, x)
    step7(y, x)
    cost = step8(y, x)
    order_search(y, step9(y, x, cost))


if __name__ == "__main__":
    main()
