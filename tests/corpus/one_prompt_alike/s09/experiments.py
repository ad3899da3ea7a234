"""Lab 6 data, checks and plots. Usage: python experiments.py

Prints the tables and saves the data and figures in results/.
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
    np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]]),
)
NAMES = ("pi", "mu", "R")


def load_data():
    """Step 4: draw all labels, then each sample in order; generate once."""
    path = OUT / "data.npz"
    if not path.exists():
        rng = np.random.default_rng(0)
        weights, means, covariances = TRUE
        x = rng.choice(3, size=500, p=weights)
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
        plt.scatter(*means.T, s=120, color="k", marker="X", label="estimated means")
    plt.axis("equal")
    save(name, title, "$y_1$", "$y_2$")


def fit(y, means):
    """Run EM from (11); return the parameters and costs, start included."""
    identity = np.tile(np.eye(2), (3, 1, 1))
    *theta, history = run_em(y, np.full(3, 1 / 3), means, identity, ITERATIONS)
    return theta, -np.array(history)


def align(y, x, theta):
    """Reorder components to best match x; also return labels and the order."""
    P = e_step(y, *theta)
    order = list(min(
        permutations(range(3)),
        key=lambda o: np.mean(P[:, list(o)].argmax(axis=1) != x),
    ))
    return [a[order] for a in theta], P[:, order].argmax(axis=1), order


def check(name, error, tolerance):
    status = "PASS" if error <= tolerance else "FAIL"
    print(f"  {status} {name}: {error:.3e} (tolerance {tolerance:g})")


def run_checks(y, x):
    print("Step 7: checks")
    P = e_step(np.vstack([y, [1e3, -1e3]]), *TRUE)
    check("e_step row sums, with far point", np.abs(P.sum(axis=1) - 1).max(), 1e-12)

    groups = [y[x == m] for m in range(3)]
    direct = (
        np.array([len(g) / len(y) for g in groups]),
        np.array([g.mean(axis=0) for g in groups]),
        np.array([np.cov(g.T, bias=True) + EPSILON * np.eye(2) for g in groups]),
    )
    for name, got, want in zip(NAMES, m_step(y, np.eye(3)[x]), direct):
        check(f"m_step {name}", np.abs(got - want).max(), 1e-10)

    mean, R = y.mean(axis=0), np.cov(y.T, bias=True)
    want = sum(
        -0.5 * (np.log(np.linalg.det(2 * np.pi * R)) + d @ np.linalg.inv(R) @ d)
        for d in y - mean
    )
    got = log_likelihood(y, np.ones(1), mean[None], R[None])
    check(f"log_likelihood {got:.6f} vs {want:.6f}", abs(got - want), 1e-8)

    *theta, history = run_em(y, *TRUE, ITERATIONS)
    starts = (("true", -np.array(history)), ("Step 8", fit(y, y[:3])[1]))
    for name, costs in starts:
        decrease = np.maximum(np.diff(costs), 0).max()
        check(f"run_em largest decrease, {name} start", decrease, 1e-6)
    # Loose tolerances: the smallest class has only about 100 samples.
    for name, got, want, tol in zip(NAMES, theta, TRUE, (0.08, 0.4, 0.5)):
        check(f"run_em drift from true {name}", np.abs(got - want).max(), tol)


def first_fit(y, x):
    theta, costs = fit(y, y[:3])
    theta, labels, order = align(y, x, theta)
    print(f"\nStep 8: cost drop at the last iteration {costs[-2] - costs[-1]:.3e}")
    print(f"  true classes 0, 1, 2 match components {order}")
    print(f"  fraction mislabeled {np.mean(labels != x):.3f}")
    print(f"  {'':6}{'estimated':42}true")
    for m in range(3):
        for name, got, want in zip(NAMES, theta, TRUE):
            estimate = str(np.round(got[m], 3).tolist())
            print(f"  {name:>2}_{m}  {estimate:42}{want[m].tolist()}")

    plt.plot(range(1, ITERATIONS + 1), costs[1:], "o-", label="first three samples")
    plt.xticks(range(2, ITERATIONS + 1, 2))
    save("step8_cost", "EM with M = 3", "iteration", "cost")
    scatter("step8_clusters", "Step 8 hard labels", y, labels, theta[1])
    return costs


def random_starts(y, x, first_costs):
    print("\nStep 9: run, final cost, last drop, fraction mislabeled")
    print(f"  Step 8  {first_costs[-1]:.3f}")
    curves = {}
    for s in range(5):
        idx = np.random.default_rng(s).choice(500, size=3, replace=False)
        theta, costs = fit(y, y[idx])
        theta, labels, _ = align(y, x, theta)
        curves[f"seed {s}"] = costs
        print(f"  seed {s}  {costs[-1]:.3f}  {costs[-2] - costs[-1]:.3e}"
              f"  {np.mean(labels != x):.3f}")
        title = f"Seed {s}, final cost {costs[-1]:.2f}"
        scatter(f"step9_seed{s}", title, y, labels, theta[1])

    for name, costs in {**curves, "Step 8": first_costs}.items():
        plt.plot(range(1, ITERATIONS + 1), costs[1:], label=name)
    plt.xticks(range(2, ITERATIONS + 1, 2))
    save("step9_costs", "Six starts with M = 3", "iteration", "cost")
    finals = {name: costs[-1] for name, costs in curves.items()}
    print(f"  spread over the five seeds {np.ptp(list(finals.values())):.3f}")
    return finals


def order_search(y, random_costs):
    values, parameters, trace = estimate_order(y, 9, y[:9], ITERATIONS)
    orders = sorted(values)
    best = min(orders, key=values.get)
    print("\nOrder search")
    for M in orders:
        print(f"  M = {M}  MDL {values[M]:.3f}")
    print(f"  M-hat = {best}; equals the true order: {best == 3}")
    cost = -log_likelihood(y, *parameters[3])
    print(f"  cost of the merged M = 3 fit {cost:.3f}")
    for name, other in random_costs.items():
        print(f"  {name} minus merged fit {other - cost:+.3f}")

    merges = [t for t in trace if t[3] == "merge"]
    plt.plot([t[0] for t in trace], [t[2] for t in trace], ".-", label="MDL")
    plt.plot([t[0] for t in merges], [t[2] for t in merges], "rv", label="after merge")
    for t in merges:
        plt.axvline(t[0], color="gray", linestyle=":")
    save("mdl_trace", "Merging from M = 9", "cumulative EM iterations", "MDL")

    plt.plot(orders, [values[M] for M in orders], "o-", label="MDL(M)")
    plt.plot(best, values[best], "r*", markersize=16, label=f"M-hat = {best}")
    save("mdl_order", "MDL by order", "M", "MDL")


def main():
    OUT.mkdir(exist_ok=True)
    y, x = load_data()
    print("Data generator: np.random.default_rng(0)\n")
    scatter("step4_data", "True classes", y, x)
    run_checks(y, x)
    first_costs = first_fit(y, x)
    order_search(y, random_starts(y, x, first_costs))


if __name__ == "__main__":
    main()
