"""Steps 8 onwards."""
import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import clustering as cl
import dataset as ds


def export(stem, xlabel="first coordinate", ylabel="second coordinate"):
    plt.gca().set(xlabel=xlabel, ylabel=ylabel)
    if plt.gca().get_legend_handles_labels()[0]:
        plt.legend(fontsize=8)
    plt.savefig(f"{stem}.svg", bbox_inches="tight")
    plt.close()


def cloud(stem, y, labels, centres=()):
    for k, marker in enumerate("s^+"):
        plt.plot(*y[labels == k].T, marker, ms=2.5, label=f"m = {k}")
    for c in centres:
        plt.plot(*c, "kx", ms=10, mew=2.5)
    plt.gca().set_aspect(1)
    export(stem)


def fit(stem, y, x, rows):
    w, m, c, record = cl.run_em(y, np.full(3, 1 / 3), y[rows], np.array(3 * [np.eye(2)]), 20)
    order = linear_sum_assignment(cdist(ds.means, m))[1]
    labels = cl.e_step(y, w, m, c)[:, order].argmax(1)
    cloud(stem, y, labels, m)
    print(stem, np.round(record[-2:], 4), x[rows], (labels != x).sum(), order,
          [a[order].round(3).tolist() for a in (w, m, c)])
    return [-v for v in record[1:]]


def main():
    plt.rc("figure", figsize=(4.4, 3))
    plt.rc("svg", fonttype="none")
    y, x = ds.get()
    cloud("classes", y, x)
    runs = {"first rows": fit("base", y, x, [0, 1, 2])}
    plt.plot(range(1, 21), runs["first rows"], ".-")
    export("cost", "iteration", "cost")
    for s in range(5):
        runs[f"seed {s}"] = fit(f"seed{s}", y, x, np.random.default_rng(s).choice(500, size=3, replace=False))
    for name in runs:
        plt.plot(range(1, 21), runs[name], label=name)
    export("costs", "iteration", "cost")

    found = cl.estimate_order(y, 9, y[:9], 20)
    clock, kind, value = map(np.array, zip(*found.timeline))
    plt.plot(clock, value, lw=1)
    plt.plot(clock[kind == "merge"], value[kind == "merge"], "o", ms=4, label="value after merge")
    export("timeline", "EM iterations, cumulative", "MDL")
    orders, values = zip(*sorted(found.mdl_by_order.items()))
    best = orders[np.argmin(values)]
    plt.plot(orders, values, ".-")
    plt.plot(best, min(values), "ro", ms=11, mfc="none", label=f"estimated order = {best}")
    export("orders", "M", "MDL")
    print(np.round(values, 2), -cl.log_likelihood(y, *found.params_by_order[3]), value[kind == "merge"])


if __name__ == "__main__":
    main()
