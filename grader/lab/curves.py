"""The student's results on the handout's experiments, as lines to plot."""

from contextlib import suppress
from typing import Any

import numpy as np

from grader.judging.judge import Judge, Verdict
from grader.judging.quantity import Array, Malformed, Unreadable
from grader.lab.compare import as_run
from grader.lab.functions import sizes_of
from grader.lab.search.lines import search_lines
from grader.result import Curves
from grader.sandbox.program import Returned
from grader.settings import Tolerances

MAX_POINTS = 500


def student_curves(judge: Judge, tolerances: Tolerances) -> Curves:
    curves: Curves = {}
    for verdict in judge.verdicts.get("run_em", []) + judge.verdicts.get("estimate_order", []):
        if verdict.case.is_long and isinstance(verdict.outcome, Returned):
            with suppress(Malformed, Unreadable):
                if verdict.case.function == "estimate_order":
                    curves |= _search(verdict, verdict.outcome, tolerances.long_run)
                elif verdict.case.check != "run_em.never_decreases":
                    _add_run(curves, verdict, verdict.outcome.value)
    return curves


def _line(x: Any, y: Any) -> list[list[float]]:
    points = np.column_stack([x, y])[:MAX_POINTS]
    return list(np.round(points[(np.abs(points) < 1e100).all(axis=1)], 3).tolist())


def _add_run(curves: Curves, verdict: Verdict, value: Any) -> None:
    _, means, covariances, history = as_run(value)
    costs = -history[1:] if len(history) == sizes_of(verdict.case).iterations + 1 else -history
    curves.setdefault("costs", []).append(_line(np.arange(1, len(costs) + 1), costs))
    drawable = means.shape == (3, 2) and covariances.shape == (3, 2, 2) and np.isfinite(covariances).all()
    if verdict.case.check == "run_em.step8" and drawable:
        curves["clusters"] = [
            _line(*ellipse_points(*pair).T) for pair in zip(means, covariances, strict=True)
        ]


def _search(verdict: Verdict, outcome: Returned, tolerance: float) -> Curves:
    lines = search_lines(outcome, sizes_of(verdict.case), verdict.case.expected)
    curves: Curves = {}
    if lines.trace:
        curves["trace"] = [_line(*zip(*lines.trace, strict=True))]
    if lines.by_order:
        curves["orders"] = [_line(list(lines.by_order), list(lines.by_order.values()))]
    return curves


def ellipse_points(mean: Array, covariance: Array) -> Array:
    variances, axes = np.linalg.eigh(covariance)
    angles = np.linspace(0, 2 * np.pi, 41)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(mean + (2 * np.sqrt(np.abs(variances)) * circle) @ axes.T)
