"""The companion lesson's ideas, each worked with the lab's own functions."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from grader.lab.experiments import starting_means
from grader.lab.handout import ITERATIONS, TRUE_MEANS, TRUE_ORDER, TRUTH
from reference import data, experiments, lab6, plots
from reference.lab6 import Array, Mixture

SETTLED = 1e-8  # a gain in log likelihood below which a run has converged
MAX_ITERATIONS = 2000


class Converged(NamedTuple):
    mixture: Mixture
    iterations: int
    cost: float


class Collapsing(NamedTuple):
    """A lone sample's component, after one iteration."""

    variance: float
    log_likelihood: float | None  # None once it is unbounded


def work_lesson() -> dict[str, Any]:
    Y, labels = data.generate()
    parameters = experiments.order_search(Y)[1]
    return {
        "routes": _routes(),
        "snapshots": _snapshots(Y),
        "restarts": {label: converge(Y, lab6.initial_mixture(m)) for label, m in starting_means(Y).items()},
        "k_means": _k_means_beside_em(),
        "identical": _identical_start(Y),
        "collapse": list(zip(_collapse(has_floor=False), _collapse(has_floor=True), strict=True)),
        "criteria": _criteria(Y, parameters),
        "anomalies": _anomalies(Y, labels, parameters[TRUE_ORDER]),
    }


def converge(Y: Array, mixture: Mixture) -> Converged:
    iterations, gain = 0, np.inf
    while gain >= SETTLED and iterations < MAX_ITERATIONS:
        mixture, (before, cost) = experiments.fit(Y, mixture, 1)
        iterations, gain = iterations + 1, before - cost
    return Converged(mixture, iterations, cost)


def _sample(rng: np.random.Generator, count: int, mixture: Mixture) -> tuple[Array, NDArray[np.int64]]:
    weights, means, covariances = mixture
    labels = rng.choice(len(weights), count, p=weights)
    noise = np.linalg.cholesky(covariances)[labels] @ rng.standard_normal((count, means.shape[1], 1))
    return means[labels] + noise[:, :, 0], labels


def _routes() -> dict[str, Any]:
    truth = (np.array([0.6, 0.4]), np.array([[20.0], [45.0]]), np.array([[[16.0]], [[49.0]]]))
    times, _ = _sample(np.random.default_rng(1), 400, truth)
    start = (np.full(2, 0.5), np.array([[28.0], [36.0]]), np.full((2, 1, 1), 100.0))
    fit, iterations, _ = converge(times, start)

    def draw(axes: Axes) -> None:
        grid = np.linspace(0, 70, 141)[:, None]
        axes.hist(times[:, 0], bins=30, density=True, color=plots.COLORS[5], alpha=0.4)
        axes.plot(grid, np.exp(lab6.log_joint(grid, *fit)), label=["fast route", "slow route"])
        axes.set(xlabel="delivery time in minutes", ylabel="weighted density")
        axes.legend()

    rows = [
        (name, weights[route], means[route, 0], np.sqrt(variances[route, 0, 0]))
        for route in range(2)
        for name, (weights, means, variances) in (("true", truth), ("fitted", fit))
    ]
    return {"plot": plots.figure("routes", draw), "iterations": iterations, "rows": rows}


def _clusters(name: str, Y: Array, mixture: Mixture) -> str:
    hard = lab6.e_step(Y, *mixture).argmax(axis=1)
    return plots.figure(name, lambda axes: plots.clusters(axes, Y, hard, mixture))


def _snapshots(Y: Array) -> list[tuple[int, float, str]]:
    start = lab6.initial_mixture(Y[:TRUE_ORDER])
    fits = {count: experiments.fit(Y, start, count) for count in (0, 1, ITERATIONS // 4, ITERATIONS)}
    return [
        (count, fit.costs[-1], _clusters(f"snapshot{count}", Y, fit.mixture)) for count, fit in fits.items()
    ]


def _k_means_beside_em() -> list[tuple[str, float, str]]:
    """On clusters of unlike shape and size, where the two methods part ways."""
    covariances = np.array([[[6.0, 0.0], [0.0, 0.25]], [[0.3, 0.0], [0.0, 0.3]]])
    truth = (np.array([0.75, 0.25]), np.array([[0, 0], [1.5, 2.2]]), covariances)
    Y, labels = _sample(np.random.default_rng(2), 400, truth)
    centers = Y[[np.argmax(labels == m) for m in range(2)]]
    soft = converge(Y, lab6.initial_mixture(centers)).mixture
    for _ in range(100):
        nearest = lab6.e_step(Y, *lab6.initial_mixture(centers)).argmax(axis=1)
        centers = lab6.m_step(Y, np.eye(2)[nearest])[1]
    results = []
    for name, mixture in (("k-means", lab6.initial_mixture(centers)), ("EM", soft)):
        wrong = float(np.mean(lab6.e_step(Y, *mixture).argmax(axis=1) != labels))
        results.append((name, min(wrong, 1 - wrong), _clusters(name, Y, mixture)))
    return results


def _identical_start(Y: Array) -> dict[str, Any]:
    fit = experiments.fit(Y, lab6.initial_mixture(Y[[0] * TRUE_ORDER]))
    single = -lab6.log_likelihood(Y, *lab6.m_step(Y, np.ones((len(Y), 1))))
    return {"spread": np.ptp(fit.mixture[1], axis=0).max(), "cost": fit.costs[-1], "single": single}


def _collapse(has_floor: bool) -> list[Collapsing]:
    Y = np.append(np.linspace(-2, 2, 30), 5.0)[:, None]
    weights, means, variances = np.array([0.9, 0.1]), np.array([[0.0], [5.0]]), np.ones((2, 1, 1))
    rows = []
    for _ in range(4):
        if variances.min() > 0:
            weights, means, variances = lab6.m_step(Y, lab6.e_step(Y, weights, means, variances))
            if not has_floor:
                variances = variances - lab6.RIDGE
        if variances.min() > 0:
            rows.append(Collapsing(variances[1, 0, 0], lab6.log_likelihood(Y, weights, means, variances)))
        else:
            rows.append(Collapsing(0, None))
    return rows


def _criteria(Y: Array, parameters: dict[int, Mixture]) -> dict[str, Any]:
    """All as costs, so that each is least at the order that it prefers."""
    fresh, _ = _sample(np.random.default_rng(4), len(Y), TRUTH)
    N, p = Y.shape
    curves: dict[str, dict[int, float]] = {"MDL": {}, "BIC / 2": {}, "held-out cost": {}, "training cost": {}}
    for M, mixture in sorted(parameters.items()):
        cost = -lab6.log_likelihood(Y, *mixture)
        curves["MDL"][M] = lab6.mdl(Y, *mixture)
        curves["BIC / 2"][M] = cost + lab6.penalty(Y, M) * np.log(N) / np.log(N * p)
        curves["held-out cost"][M] = -lab6.log_likelihood(fresh, *mixture)
        curves["training cost"][M] = cost

    def draw(axes: Axes) -> None:
        for name, curve in curves.items():
            axes.plot(list(curve), list(curve.values()), "o-", label=name)
        axes.set(xlabel="order M", ylabel="nats")
        axes.legend()

    return {
        "plot": plots.figure("criteria", draw),
        "best": {name: min(curve, key=curve.__getitem__) for name, curve in curves.items()},
    }


def _anomalies(Y: Array, labels: NDArray[np.int64], mixture: Mixture) -> dict[str, Any]:
    def score(points: Array) -> Array:
        return -lab6.log_sum_exp(lab6.log_joint(points, *mixture))

    threshold = float(np.quantile(score(Y), 0.99))
    (left, bottom), (right, top) = Y.min(axis=0), Y.max(axis=0)
    probes = np.array([TRUE_MEANS[0], TRUE_MEANS[:2].mean(axis=0), [right, bottom], [left, top]]).round(1)

    def draw(axes: Axes) -> None:
        x, y = np.meshgrid(np.linspace(left - 2, right + 2, 70), np.linspace(bottom - 2, top + 2, 60))
        scores = score(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
        plots.scatter(axes, Y, labels)
        axes.contour(x, y, scores, [threshold], colors=plots.INK)
        axes.plot(*probes.T, "x", color=plots.INK, markersize=9, markeredgewidth=2)

    return {
        "plot": plots.figure("anomalies", draw),
        "threshold": threshold,
        "rows": list(zip(probes, score(probes), strict=True)),
    }
