"""The companion lesson's ideas, each worked with the lab's own functions."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from reference import data, experiments, lab6, plots
from reference.lab6 import Array, Mixture

SETTLED = 1e-8  # a gain in log likelihood below which a run has converged
MAX_ITERATIONS = 2000


def work_lesson() -> dict[str, Any]:
    Y, labels = data.generate()
    parameters = experiments.order_search(Y)[1]
    return {
        "routes": _routes(),
        "snapshots": _snapshots(Y),
        "restarts": [
            (label, *converge(Y, lab6.initial_mixture(m))[1:])
            for label, m in experiments.starting_means(Y).items()
        ],
        "k_means": _k_means_beside_em(),
        "identical": _identical_start(Y),
        "collapse": _collapse(),
        "criteria": _criteria(Y, parameters),
        "anomalies": _anomalies(Y, labels, parameters[3]),
    }


def converge(Y: Array, mixture: Mixture) -> tuple[Mixture, int, float]:
    """The fit, the iterations that it took, and its cost."""
    for iteration in range(1, MAX_ITERATIONS + 1):  # noqa: B007 (the count is returned)
        mixture, (before, after) = experiments.fit(Y, mixture, 1)
        if before - after < SETTLED:
            break
    return mixture, iteration, after


def _sample(rng: np.random.Generator, count: int, mixture: Mixture) -> tuple[Array, Any]:
    labels = rng.choice(len(mixture[0]), count, p=mixture[0])
    noise = np.linalg.cholesky(mixture[2])[labels] @ rng.standard_normal((count, mixture[1].shape[1], 1))
    return mixture[1][labels] + noise[:, :, 0], labels


def _routes() -> dict[str, Any]:
    truth = (np.array([0.6, 0.4]), np.array([[20.0], [45.0]]), np.array([[[16.0]], [[49.0]]]))
    times, _ = _sample(np.random.default_rng(1), 400, truth)
    fit, iterations, _ = converge(
        times, (np.full(2, 0.5), np.array([[28.0], [36.0]]), np.full((2, 1, 1), 100.0))
    )

    def draw(axes: Axes) -> None:
        grid = np.linspace(0, 70, 141)[:, None]
        axes.hist(times[:, 0], bins=30, density=True, color=plots.COLORS[5], alpha=0.4)
        axes.plot(grid, np.exp(lab6.log_joint(grid, *fit)), label=["fast route", "slow route"])
        axes.set(xlabel="delivery time in minutes", ylabel="weighted density")
        axes.legend()

    rows = [
        (name, m[0][k], m[1][k, 0], m[2][k, 0, 0] ** 0.5)
        for k in range(2)
        for name, m in (("true", truth), ("fitted", fit))
    ]
    return {"plot": plots.figure("routes", draw), "iterations": iterations, "rows": rows}


def _clusters(name: str, Y: Array, mixture: Mixture) -> str:
    hard = lab6.e_step(Y, *mixture).argmax(axis=1)
    return plots.figure(name, lambda axes: plots.clusters(axes, Y, hard, mixture))


def _snapshots(Y: Array) -> list[tuple[int, float, str]]:
    fits = {count: experiments.fit(Y, lab6.initial_mixture(Y[:3]), count) for count in (0, 1, 5, 20)}
    return [
        (count, fit.costs[-1], _clusters(f"snapshot{count}", Y, fit.mixture)) for count, fit in fits.items()
    ]


def _k_means_beside_em() -> list[tuple[str, float, str]]:
    """On clusters of unlike shape and size, where the two methods part ways."""
    covariances = np.array([[[6.0, 0.0], [0.0, 0.25]], [[0.3, 0.0], [0.0, 0.3]]])
    Y, labels = _sample(
        np.random.default_rng(2), 400, (np.array([0.75, 0.25]), np.array([[0, 0], [1.5, 2.2]]), covariances)
    )
    centers = Y[[np.argmax(labels == m) for m in range(2)]]
    soft = converge(Y, lab6.initial_mixture(centers))[0]
    for _ in range(100):
        nearest = lab6.e_step(Y, *lab6.initial_mixture(centers)).argmax(axis=1)
        centers = lab6.m_step(Y, np.eye(2)[nearest])[1]
    results = []
    for name, mixture in (("k-means", lab6.initial_mixture(centers)), ("EM", soft)):
        wrong = float(np.mean(lab6.e_step(Y, *mixture).argmax(axis=1) != labels))
        results.append((name, min(wrong, 1 - wrong), _clusters(name, Y, mixture)))
    return results


def _identical_start(Y: Array) -> dict[str, Any]:
    fit = experiments.fit(Y, lab6.initial_mixture(Y[[0, 0, 0]]))
    single = -lab6.log_likelihood(Y, *lab6.m_step(Y, np.ones((len(Y), 1))))
    return {"spread": np.ptp(fit.mixture[1], axis=0).max(), "cost": fit.costs[-1], "single": single}


def _collapse() -> list[tuple[int, list[float | None]]]:
    """A lone sample's component: its variance, and the log likelihood, which is None once unbounded."""
    Y = np.append(np.linspace(-2, 2, 30), 5.0)[:, None]
    columns = []
    for removed in (lab6.RIDGE, 0):
        mixture = (np.array([0.9, 0.1]), np.array([[0.0], [5.0]]), np.array([[[1.0]], [[1.0]]]))
        rows: list[list[float | None]] = []
        for _ in range(4):
            if mixture[2].min() > 0:
                weights, means, covariances = lab6.m_step(Y, lab6.e_step(Y, *mixture))
                mixture = (weights, means, covariances - removed)
            usable = mixture[2].min() > 0
            rows.append([max(mixture[2][1, 0, 0], 0), lab6.log_likelihood(Y, *mixture) if usable else None])
        columns.append(rows)
    return [
        (number, [*without, *floored])
        for number, (without, floored) in enumerate(zip(*columns, strict=True), 1)
    ]


def _criteria(Y: Array, parameters: dict[int, Mixture]) -> dict[str, Any]:
    """All three as costs, so that each is least at the order that it prefers."""
    fresh, _ = _sample(np.random.default_rng(4), len(Y), data.TRUTH)
    N, p = Y.shape
    curves: dict[str, dict[int, float]] = {"MDL": {}, "BIC / 2": {}, "held-out cost": {}, "training cost": {}}
    for M, mixture in sorted(parameters.items()):
        cost = -lab6.log_likelihood(Y, *mixture)
        bic = cost + lab6.penalty(Y, M) * np.log(N) / np.log(N * p)
        for curve, value in zip(
            curves.values(),
            [lab6.mdl(Y, *mixture), bic, -lab6.log_likelihood(fresh, *mixture), cost],
            strict=True,
        ):
            curve[M] = value

    def draw(axes: Axes) -> None:
        for name, curve in curves.items():
            axes.plot(list(curve), list(curve.values()), "o-", label=name)
        axes.set(xlabel="order M", ylabel="nats")
        axes.legend()

    return {
        "plot": plots.figure("criteria", draw),
        "best": {name: min(c, key=c.__getitem__) for name, c in curves.items()},
    }


def _anomalies(Y: Array, labels: Any, mixture: Mixture) -> dict[str, Any]:
    def score(points: Array) -> Array:
        return -lab6.log_sum_exp(lab6.log_joint(points, *mixture))

    threshold = float(np.quantile(score(Y), 0.99))
    probes = np.array([[2.0, 2.0], [0.0, 0.0], [4.0, -3.0], [-4.0, 4.0]])

    def draw(axes: Axes) -> None:
        grid = np.stack(np.meshgrid(np.linspace(-7, 10, 70), np.linspace(-7, 7, 60)), axis=-1)
        plots.scatter(axes, Y, labels)
        axes.contour(
            grid[..., 0],
            grid[..., 1],
            score(grid.reshape(-1, 2)).reshape(grid.shape[:2]),
            [threshold],
            colors=plots.INK,
        )
        axes.plot(*probes.T, "x", color=plots.INK, markersize=9, markeredgewidth=2)

    return {
        "plot": plots.figure("anomalies", draw),
        "threshold": threshold,
        "rows": list(zip(probes, score(probes), strict=True)),
    }
