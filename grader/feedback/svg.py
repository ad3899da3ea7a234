"""Draws a plot as inline SVG. One figure of matplotlib's would cost as much as grading a submission does."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.plots import Plot, Series, Style

LEFT, RIGHT, TOP, BOTTOM = 58, 392, 24, 250  # the axes of plot.html
PADDING = 1.08  # an axis is this much longer than its values need
MAX_STEPS = 9  # between the ticks of an axis


class Tick(NamedTuple):
    position: float
    text: str


class Shape(NamedTuple):
    series: Series
    path: str


class Drawing(NamedTuple):
    """In the picture's own units, for plot.html."""

    x_ticks: list[Tick]
    y_ticks: list[Tick]
    shapes: list[Shape]
    legend: list[Series]


def draw(plot: Plot) -> Drawing:
    """Everything shares one scale, so that values which differ are seen to differ."""
    drawn = [(series, np.array(series.points, float)) for series in plot.series if len(series.points)]
    if not drawn:
        return Drawing([], [], [], [])
    everything = np.vstack([points for _, points in drawn])
    low, high = everything.min(axis=0), everything.max(axis=0)
    middle = (low + high) / 2
    least_span = 1e-6 * np.maximum(np.abs(middle), 1)  # for values that are all equal
    span = PADDING * np.maximum(high - low, least_span)
    size = np.array([RIGHT - LEFT, BOTTOM - TOP])
    if plot.has_equal_scales:
        span = size * (span / size).max()
    center = np.array([(LEFT + RIGHT) / 2, (TOP + BOTTOM) / 2])
    scale = size / span * [1, -1]  # in SVG, y grows downwards

    def ticks(axis: int) -> list[Tick]:
        values = _round_values(middle[axis] - span[axis] / 2, middle[axis] + span[axis] / 2)
        return [
            Tick(round(center[axis] + (value - middle[axis]) * scale[axis], 1), f"{value:.6g}")
            for value in values
        ]

    shapes = [
        Shape(series, _path(center + (points - middle) * scale, series.style)) for series, points in drawn
    ]
    legend = {series.label: series for series, _ in drawn if series.label}
    return Drawing(ticks(0), ticks(1), shapes, list(legend.values()))


def _round_values(low: float, high: float) -> list[float]:
    """The multiples of 1, 2 or 5 times a power of ten."""
    unit = 10.0 ** math.floor(math.log10((high - low) / (MAX_STEPS - 1)))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= MAX_STEPS)
    return [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _path(pixels: NDArray[np.float64], style: Style) -> str:
    places = [f"{x:.1f} {y:.1f}" for x, y in pixels.tolist()]
    if style in (Style.DOTS, Style.MARKS):
        return "".join(f"M{place}h0" for place in places)  # a line of no length, with round ends, is a dot
    return "M" + " ".join(places)
