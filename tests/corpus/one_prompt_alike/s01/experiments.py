"""Lab 6 data, checks and plots. Usage: python experiments.py

Prints the tables and saves data and figures in results/ beside this file.
"""

from itertools import permutations
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from lab6 import EPSILON, e_step, estimate_order, log_likelihood, m_step, run_em

OUT = Path(__file__).resolve().parent / "results"
ITERATIONS = 20
WEIGHTS = np.array([0.4, 0.4, 0.2])
MEANS = np.array([[2, 2], [-2, -2], [5.5, 2]])
COVARIANCES = np.array(
    [[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]]
)
TRUTH = (WEIGHTS, MEANS, COVARIANCES)
NAMES = ("weights", "means", "covariances")


def load_data():
    """Step 4: draw all the labels, then the samples, once."""
    path = OUT / "data.npz"
    if not path.exists():
        rng = np.random.default_rng(0)
        x = rng.choice(3, size=500, p=WEIGHTS)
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


def scatter(name, title, Y, labels, means=None):
    for m in range(3):
        plt.scatter(*Y[labels == m].T, s=12, color=f"C{m}", label=f"class {m}")
    if means is not None:
        plt.scatter(*means.T, s=120, color="black", marker="X", label="estimated means")
    plt.axis("equal")
    save(name, title, "$y_1$", "$y_2$")


def fit(Y, means, iterations=ITERATIONS):
    """Fit M = 3 from initialization (11); return parameters and costs."""
    *theta, history = run_em(
        Y, np.full(3, 1 / 3), means, np.tile(np.eye(2), (3, 1, 1)), iterations
    )
    return theta, -np.array(history)


def align(Y, x, theta):
    """Reorder components to agree best with the true labels."""
    labels = e_step(Y, *theta).argmax(axis=1)
    # order[k] is the estimated component matched to true class k.
    order = max(
        (np.array(p) for p in permutations(range(3))),
        key=lambda p: np.sum(p[x] == labels),
    )
    return [a[order] for a in theta], np.argsort(order)[labels], order


def report(name, value, tolerance):
    status = "PASS" if value <= tolerance else "FAIL"
    print(f"{status} {name}: {value:.3e} (tolerance {tolerance:g})")


def checks(Y, x):
    print("\nStep 7: checks")
    P = e_step(np.vstack([Y, [1e3, -1e3]]), *TRUTH)
    report("e_step row-sum error", np.abs(P.sum(axis=1) - 1).max(), 1e-12)
    print("Posterior of the distant point:", P[-1])

    groups = [Y[x == m] for m in range(3)]
    direct = (
        np.array([len(g) / len(Y) for g in groups]),
        np.array([g.mean(axis=0) for g in groups]),
        np.array([np.cov(g.T, bias=True) + EPSILON * np.eye(2) for g in groups]),
    )
    print("The reference covariances include the 1e-6 I term.")
    for name, got, want in zip(NAMES, m_step(Y, np.eye(3)[x]), direct):
        report(f"m_step {name} error", np.abs(got - want).max(), 1e-10)

    R = COVARIANCES[0]
    want = sum(
        -np.log(2 * np.pi) - 0.5 * np.log(np.linalg.det(R))
        - 0.5 * d @ np.linalg.inv(R) @ d
        for d in Y - MEANS[0]
    )
    got = log_likelihood(Y, np.ones(1), MEANS[:1], COVARIANCES[:1])
    print(f"M = 1 log likelihood: {got:.8f}; direct: {want:.8f}")
    report("log_likelihood error", abs(got - want), 1e-8)

    *theta, history = run_em(Y, *TRUTH, ITERATIONS)
    steps = np.concatenate([np.diff(history), -np.diff(fit(Y, Y[:3])[1])])
    report("run_em largest decrease", max(0.0, -steps.min()), 1e-6)
    # Loose tolerances: the smallest class has only about 100 samples.
    for name, got, want, tolerance in zip(NAMES, theta, TRUTH, (0.1, 0.5, 0.6)):
        report(f"drift from true {name}", np.abs(got - want).max(), tolerance)


def fixed_order(Y, x):
    theta, first = fit(Y, Y[:3])
    k = np.arange(1, ITERATIONS + 1)
    plt.plot(k, first[1:], "o-", label="first three samples")
    save("step8_cost", "EM with M = 3", "iteration", "cost")
    drop = first[-2] - first[-1]
    print(f"\nStep 8: last cost drop {drop:.6f}; still decreasing: {drop > 1e-6}")

    theta, labels, order = align(Y, x, theta)
    print("class | component | parameter | true | estimated")
    for m in range(3):
        for name, true, got in zip(NAMES, TRUTH, theta):
            print(f"{m} | {order[m]} | {name} | {true[m].tolist()} | "
                  f"{np.round(got[m], 3).tolist()}")
    error = np.mean(labels != x)
    print(f"Fraction mislabeled: {error:.3f}")
    scatter("step8_labels", f"Step 8: {error:.1%} mislabeled", Y, labels, theta[1])

    print("\nStep 9\nstart | cost at 20 | last drop | mislabeled | cost at 500")
    starts = {"step8": Y[:3]}
    for s in range(5):
        idx = np.random.default_rng(s).choice(500, size=3, replace=False)
        starts[f"seed{s}"] = Y[idx]
    curves = {}
    for name, means in starts.items():
        theta, cost = fit(Y, means)
        theta, labels, _ = align(Y, x, theta)
        curves[name] = cost
        # A longer run helps tell slow convergence from a local optimum.
        late = fit(Y, means, 500)[1][-1]
        print(f"{name} | {cost[-1]:.3f} | {cost[-2] - cost[-1]:.2e} | "
              f"{np.mean(labels != x):.3f} | {late:.3f}")
        if name != "step8":
            scatter(f"step9_{name}", f"{name}: cost {cost[-1]:.2f}", Y, labels, theta[1])
    for name, cost in curves.items():
        plt.plot(k, cost[1:], label=name)
    save("step9_costs", "Six starts with M = 3", "iteration", "cost")
    return [cost[-1] for name, cost in curves.items() if name != "step8"]


def order_search(Y, random_costs):
    values, parameters, traces = estimate_order(Y, 9, Y[:9], ITERATIONS)
    # A merge shares its horizontal position with the iteration before it.
    points, merges = [], []
    for M in range(9, 0, -1):
        start = (9 - M) * ITERATIONS
        segment = [(start + k, v) for k, v in enumerate(traces[M])]
        if M == 9:
            segment = segment[1:]
        else:
            merges.append(segment[0])
        points.extend(segment)
    plt.plot(*np.array(points).T, ".-", label="MDL")
    plt.scatter(*np.array(merges).T, color="red", marker="v", zorder=3,
                label="just after a merge")
    save("mdl_iterations", "Merge search", "cumulative EM iterations", "MDL")

    orders = sorted(values)
    best = min(orders, key=values.get)
    plt.plot(orders, [values[M] for M in orders], "o-", label="MDL(M)")
    plt.plot(best, values[best], "r*", markersize=16, label=f"M-hat = {best}")
    save("mdl_order", "Order estimation", "M", "MDL")

    print("\nOrder search\nM | cost | MDL")
    for M in orders:
        print(f"{M} | {-log_likelihood(Y, *parameters[M]):.3f} | {values[M]:.3f}")
    print(f"M-hat = {best}; equals the true order: {best == 3}")
    print(f"Merged M = 3 cost: {-log_likelihood(Y, *parameters[3]):.3f}")
    print("Random-start costs:", np.round(random_costs, 3))
    print(f"Their spread: {np.ptp(random_costs):.3f}")


def main():
    OUT.mkdir(exist_ok=True)
    Y, x = load_data()
    print("Generator: np.random.default_rng(0)")
    scatter("step4_data", "True classes", Y, x)
    checks(Y, x)
    order_search(Y, fixed_order(Y, x))


if __name__ == "__main__":
    main()
