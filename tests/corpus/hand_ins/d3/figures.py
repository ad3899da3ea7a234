"""Draw the report figures from the file written by compute.py."""
import argparse
import pickle

import matplotlib.pyplot as plt


def cloud(ax, y, labels, title, means=None):
    """One coloured scatter panel."""
    for k, marker in enumerate("o^s"):
        ax.scatter(y[labels == k, 0], y[labels == k, 1], s=8, marker=marker, label=f"class {k}")
    if means is not None:
        ax.scatter(means[:, 0], means[:, 1], s=150, c="black", marker="+", linewidths=2.5, label="mean")
    ax.set(title=title, aspect="equal")


def main():
    """Command line entry."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="?", default="results.pkl")
    with open(parser.parse_args().results, "rb") as handle:
        res = pickle.load(handle)
    plt.rcParams.update({"savefig.dpi": 68, "figure.autolayout": True})
    y, runs = res["y"], res["runs"]
    base = runs["Step 8"]

    fig, ax = plt.subplots(figsize=(6, 4.2))
    cloud(ax, y, res["x"], "True classes")
    ax.legend()
    fig.savefig("fig1.png")

    fig, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.6))
    steps = range(1, len(base["cost"]))
    left.plot(steps, base["cost"][1:], marker="o")
    left.set(title="(a) Cost", xlabel="Iteration", ylabel="-log p(y)")
    cloud(right, y, base["hard"], "(b) Hard labels", base["fit"][1])
    right.legend()
    fig.savefig("fig2.png")

    fig, ax = plt.subplots(figsize=(6, 3.6))
    for name, run in runs.items():
        ax.plot(steps, run["cost"][1:], label=name)
    ax.set(xlabel="Iteration", ylabel="-log p(y)")
    ax.legend()
    fig.savefig("fig3.png")

    fig = plt.figure(figsize=(9.5, 5))
    for s in range(5):
        run = runs[f"s={s}"]
        cloud(fig.add_subplot(2, 3, s + 1), y, run["hard"], f"s={s}: cost {run['cost'][-1]:.3f}", run["fit"][1])
    fig.savefig("fig4.png")

    fig, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.6))
    left.plot([p[0] for p in res["path"]], [p[1] for p in res["path"]], marker=".", markersize=3)
    left.scatter(*zip(*[p[:2] for p in res["path"] if p[2] == "merge"]), c="red", marker="x", label="merge")
    left.set(title="(a) MDL during the search", xlabel="Cumulative iteration", ylabel="MDL")
    left.legend()
    orders = sorted(res["orders"])
    values = [res["orders"][M][0] for M in orders]
    best = orders[values.index(min(values))]
    right.plot(orders, values, marker="o")
    right.axvline(best, color="red", linestyle="--", label=f"estimated M = {best}")
    right.set(title="(b) Final MDL per order", xlabel="M", ylabel="MDL(M)")
    right.legend()
    fig.savefig("fig5.png")


if __name__ == "__main__":
    main()
