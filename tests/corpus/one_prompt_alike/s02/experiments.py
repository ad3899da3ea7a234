"""Lab 6 data, checks and plots. Not run yet.

Usage: python experiments.py
Prints the checks and tables; saves data and figures in results/.
Generator: np.random.default_rng(0).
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


def generate(N):
    """Draw each label and then its sample, one pair at a time."""
    rng = np.random.default_rng(0)
    weights, means, covariances = TRUE
    Y, x = np.empty((N, 2)), np.empty(N, dtype=int)
    for n in range(N):
        x[n] = rng.choice(3, p=weights)
        Y[n] = rng.multivariate_normal(means[x[n]], covariances[x[n]])
    return Y, x


def load_data():
    path = OUT / "data.npz"
    if not path.exists():
        Y, x = generate(500)
        np.savez(path, y=Y, x=x)
    with np.load(path) as data:
        return data["y"], data["x"]


def save(name, title, xlabel, ylabel):
    plt.title(title)
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)
    plt.legend()
    plt.savefig(OUT / f"{name}.png", dpi=150, bbox_inches="tight")
    plt.close()


def scatter(name, title, Y, labels, means=None):
    plt.figure()
    for m in range(3):
        plt.scatter(*Y[labels == m].T, s=12, label=f"class {m}")
    if means is not None:
        plt.scatter(*means.T, c="black", marker="X", s=100, label="estimated means")
    plt.gca().set_aspect("equal")
    save(name, title, "$y_1$", "$y_2$")


def fit(Y, initial_means):
    """Run EM from (11); return the parameters and costs at iterations 0..20."""
    *theta, history = run_em(
        Y, np.full(3, 1 / 3), initial_means, np.tile(np.eye(2), (3, 1, 1)), ITERATIONS
    )
    return theta, -np.array(history)


def align(Y, x, theta):
    """Reorder components to best match x; return them and the hard labels."""
    P = e_step(Y, *theta)
    order = min(
        (list(o) for o in permutations(range(3))),
        key=lambda o: np.sum(P[:, o].argmax(axis=1) != x),
    )
    return [a[order] for a in theta], P[:, order].argmax(axis=1)


def check(name, error, tolerance):
    status = "PASS" if error <= tolerance else "FAIL"
    print(f"{status}  {name}: {error:.3e} (tolerance {tolerance:g})")


def checks(Y, x):
    print("\nStep 7: checks")
    names = ("weights", "means", "covariances")

    P = e_step(np.vstack([Y, [1e3, -1e3]]), *TRUE)
    check("e_step row sums, with far point", np.abs(P.sum(axis=1) - 1).max(), 1e-12)
    print("      far point posterior:", P[-1])

    groups = [Y[x == m] for m in range(3)]
    direct = (
        np.array([len(g) / len(Y) for g in groups]),
        np.array([g.mean(axis=0) for g in groups]),
        np.array([np.cov(g.T, bias=True) + EPSILON * np.eye(2) for g in groups]),
    )
    for name, got, want in zip(names, m_step(Y, np.eye(3)[x]), direct):
        check(f"m_step {name}", np.abs(got - want).max(), 1e-10)
    print("      (reference covariances include the 1e-6 I term)")

    mean, R = Y.mean(axis=0), np.cov(Y.T, bias=True)
    inverse = np.linalg.inv(R)
    constant = -np.log(2 * np.pi) - 0.5 * np.log(np.linalg.det(R))
    want = sum(constant - 0.5 * d @ inverse @ d for d in Y - mean)
    got = log_likelihood(Y, np.ones(1), mean[None], R[None])
    check(f"log_likelihood {got:.6f} vs {want:.6f}", abs(got - want), 1e-8)

    *theta, history = run_em(Y, *TRUE, ITERATIONS)
    _, costs = fit(Y, Y[:3])
    for name, values in (("true start", history), ("Step 8 start", -costs)):
        decrease = np.maximum(0.0, -np.diff(values).min())
        check(f"run_em largest decrease, {name}", decrease, 1e-6)
    # The tolerances allow for sampling error: the smallest class has about 100 points.
    for name, got, want, tolerance in zip(names, theta, TRUE, (0.08, 0.4, 0.5)):
        check(f"run_em drift from true {name}", np.abs(got - want).max(), tolerance)


def first_fit(Y, x):
    print("\nStep 8: first three samples as means")
    theta, costs = fit(Y, Y[:3])
    plt.figure()
    plt.plot(range(1, ITERATIONS + 1), costs[1:], "o-", label="Step 8")
    save("step8_cost", "EM cost, M = 3", "iteration", "cost")
    drop = costs[-2] - costs[-1]
    print(f"Last drop in cost: {drop:.3e}; still decreasing: {drop > 1e-6}")

    theta, labels = align(Y, x, theta)
    print(f"{'':6}{'true':30}estimated")
    for m in range(3):
        for name, true, got in zip(("pi", "mu", "R"), TRUE, theta):
            label = f"{name}_{m}"
            print(f"{label:6}{str(true[m].tolist()):30}{got[m].round(3).tolist()}")
    error = np.mean(labels != x)
    print(f"Fraction mislabeled: {error:.3f}")
    scatter("step8_clusters", f"Step 8: {error:.1%} mislabeled", Y, labels, theta[1])
    return costs, error


def random_starts(Y, x, first_run):
    print("\nStep 9: random starts")
    runs = {"Step 8": first_run}
    for s in range(5):
        idx = np.random.default_rng(s).choice(500, size=3, replace=False)
        theta, costs = fit(Y, Y[idx])
        theta, labels = align(Y, x, theta)
        runs[f"seed {s}"] = costs, np.mean(labels != x)
        print(f"seed {s} starts in true classes {x[idx]}")
        title = f"Seed {s}: final cost {costs[-1]:.2f}"
        scatter(f"step9_seed{s}", title, Y, labels, theta[1])

    print(f"{'run':8}{'final cost':>12}{'last drop':>12}{'mislabeled':>12}")
    plt.figure()
    for name, (costs, error) in runs.items():
        print(f"{name:8}{costs[-1]:12.3f}{costs[-2] - costs[-1]:12.2e}{error:12.3f}")
        plt.plot(range(1, ITERATIONS + 1), costs[1:], label=name)
    save("step9_costs", "EM cost from six starts", "iteration", "cost")
    return runs


def order_search(Y, runs):
    print("\nPart 2: order estimation")
    values, parameters, trace = estimate_order(Y, 9, Y[:9], ITERATIONS)
    best = min(values, key=values.get)
    orders = sorted(values)
    for M in orders:
        print(f"M = {M}: MDL {values[M]:.3f}")
    print(f"M-hat = {best}; equals the true order: {best == 3}")

    points = np.array([(i, v) for i, _, v, kind in trace if kind != "init"])
    merges = np.array([(i, v) for i, _, v, kind in trace if kind == "merge"])
    plt.figure(figsize=(9, 5))
    plt.plot(*points.T, ".-", label="MDL")
    plt.plot(*merges.T, "rv", label="just after merge")
    for i in merges[:, 0]:
        plt.axvline(i, color="gray", linestyle=":")
    save("mdl_trace", "Merge search", "cumulative EM iterations", "MDL")

    plt.figure()
    plt.plot(orders, [values[M] for M in orders], "o-", label="MDL(M)")
    plt.plot(best, values[best], "r*", markersize=16, label=f"M-hat = {best}")
    save("mdl_order", "MDL by order", "M", "MDL")

    cost = -log_likelihood(Y, *parameters[3])
    print(f"Merge search cost at M = 3: {cost:.3f}")
    for name, (costs, _) in runs.items():
        print(f"{name} minus merge search: {costs[-1] - cost:+.3f}")


def growing_data():
    print("\nQuestion 4: M-hat on separate data sets of growing size")
    for N in (30, 100, 500, 2000, 10000):
        Y, _ = generate(N)
        values, _, _ = estimate_order(Y, 9, Y[:9], ITERATIONS)
        print(f"N = {N}: M-hat = {min(values, key=values.get)}")


def main():
    plt.switch_backend("Agg")
    OUT.mkdir(exist_ok=True)
    Y, x = load_data()
    scatter("step4_data", "True classes", Y, x)
    checks(Y, x)
    runs = random_starts(Y, x, first_fit(Y, x))
    order_search(Y, runs)
    growing_data()


if __name__ == "__main__":
    main()
