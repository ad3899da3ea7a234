"""The handout's plots, for the worked solution."""

import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from numpy.typing import NDArray

from grader.lab.plots import ellipse_points
from reference.experiments import Fit
from reference.lab6 import Array, Mixture

INK = "#010101"  # replaced by the page's text colour, so that a plot suits light, dark and print
COLORS = ["#3987e5", "#e69f00", "#1baf7a", "#cc79a7", "#9a7fe0", "#8a8a8a"]
STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "lab6",
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler("color", COLORS),
    "legend.frameon": False,
    "legend.fontsize": 10,
} | dict.fromkeys(["text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], INK)
LEFT_TO_THE_PAGE = [
    r"<metadata>.*?</metadata>",
    r"<style.*?</style>",
    r' (?:width|height)="[\d.]+pt"',
    r' xmlns(?::xlink)?="[^"]*"',
    r'(?<=<g) id="[^"]*"',
    r'font-family:[^;"]*;? ?',
]


@contextmanager
def _new_axes() -> Iterator[Axes]:
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE)
        yield Figure(figsize=(5.6, 3.9), dpi=72).add_axes((0.18, 0.14, 0.79, 0.82))


def _to_svg(axes: Axes, name: str) -> str:
    """An SVG element for a page. `name` keeps its ids apart from those of the page's other plots."""
    buffer = io.StringIO()
    figure = axes.get_figure(root=True)
    assert figure
    figure.savefig(buffer, format="svg", transparent=True)
    svg = "<svg" + buffer.getvalue().partition("<svg")[2]
    for unwanted in LEFT_TO_THE_PAGE:
        svg = re.sub(unwanted, "", svg, flags=re.DOTALL)
    svg = re.sub(r'( id="|href="#|url\(#)', rf"\1{name}-", svg).replace(INK, "currentColor")
    svg = re.sub(r"(\.\d\d)\d{3,4}\b(?![^<]*</text)", r"\1", svg)  # two decimals place a point well enough
    return re.sub(r"\s+", " ", svg)


def figure(name: str, draw: Callable[[Axes], None]) -> Markup:
    with _new_axes() as axes:
        draw(axes)
        return Markup(_to_svg(axes, name))


def scatter(axes: Axes, Y: Array, labels: NDArray[np.int64], legend: str = "") -> None:
    for m in np.unique(labels):
        label = f"{legend} {m}" if legend else None
        axes.plot(
            *Y[labels == m].T, "o", color=COLORS[m], markersize=3, markeredgewidth=0, alpha=0.7, label=label
        )
    axes.set(xlabel="first coordinate", ylabel="second coordinate")
    axes.set_aspect("equal", adjustable="datalim")
    if legend:
        axes.legend(loc="lower right")


def clusters(axes: Axes, Y: Array, labels: NDArray[np.int64], mixture: Mixture, legend: str = "") -> None:
    scatter(axes, Y, labels, legend)
    for mean, covariance in zip(*mixture[1:], strict=True):
        axes.plot(*ellipse_points(mean, covariance).T, color=INK, linewidth=1.5)
        axes.plot(*mean, "+", color=INK, markersize=10, markeredgewidth=1.5)


def cost_curves(axes: Axes, fits: Mapping[str, Fit]) -> None:
    for label, fit in fits.items():
        axes.plot(np.arange(1, len(fit.costs)), fit.costs[1:], label=label)
    axes.set(xlabel="iteration", ylabel="cost")
    axes.locator_params(axis="x", integer=True, steps=[1, 2, 5, 10])
    if len(fits) > 1:
        axes.legend(ncols=3, loc="upper right", columnspacing=1, handlelength=1.2)


def mdl_trace(axes: Axes, traces: Mapping[int, list[float]]) -> None:
    orders = sorted(traces, reverse=True)
    iterations = len(traces[1]) - 1
    x = np.concatenate([k * iterations + np.arange(iterations + 1) for k in range(len(orders))])
    y = np.concatenate([traces[M] for M in orders])
    axes.plot(x[1:], y[1:], label="after each iteration")
    merges = slice(iterations + 1, None, iterations + 1)
    axes.plot(x[merges], y[merges], "v", color=COLORS[1], label="just after a merge")
    axes.set(xlabel="cumulative iterations", ylabel="MDL", xticks=[*x[merges], x[-1]])
    axes.legend(loc="upper center")


def mdl_by_order(axes: Axes, values: Mapping[int, float]) -> None:
    orders = sorted(values)
    best = min(values, key=lambda M: values[M])
    axes.plot(orders, [values[M] for M in orders], "o-")
    axes.annotate(
        f"minimum at M = {best}",
        (best, values[best]),
        (0, 70),
        textcoords="offset points",
        arrowprops={"arrowstyle": "->", "color": INK, "shrinkB": 7},
    )
    axes.set(xlabel="order M", ylabel="MDL", xticks=orders)
