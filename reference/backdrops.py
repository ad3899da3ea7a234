"""The expected results, plotted once. Each report lays its student's results over these."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes

from reference import data, experiments, lab6, plots

WIDE = {"linewidth": 5, "alpha": 0.55}  # so that a student's line shows on top of the expected one


def draw_backdrops() -> dict[str, Any]:
    Y, _ = data.generate()
    fits = experiments.six_fits(Y)
    values, _, traces = experiments.order_search(Y)
    mixture = fits["Step 8"].mixture
    drawings: dict[str, Callable[[Axes], None]] = {
        "clusters": lambda axes: plots.clusters(axes, Y, lab6.e_step(Y, *mixture).argmax(axis=1), mixture),
        "costs": lambda axes: plots.cost_curves(axes, fits, **WIDE),
        "trace": lambda axes: plots.mdl_trace(axes, traces, **WIDE),
        "orders": lambda axes: plots.mdl_by_order(axes, values, markersize=10, **WIDE),
    }
    return {name: _backdrop(name, drawing) for name, drawing in drawings.items()}


def _backdrop(name: str, drawing: Callable[[Axes], None]) -> dict[str, Any]:
    with plots.new_axes() as axes:
        drawing(axes)
        svg = plots.to_svg(axes, name)
    left, bottom, right, top = axes.bbox.extents
    height = axes.figure.bbox.height
    # SVG measures down from the top, in points, which at 72 dpi are the figure's pixels.
    frame = [left, right, height - bottom, height - top]
    return {"svg": svg, "frame": frame, "limits": [*axes.get_xlim(), *axes.get_ylim()]}
