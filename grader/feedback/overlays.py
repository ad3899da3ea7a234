"""Lays a student's lines over plots that matplotlib drew once for the whole class.

A figure of matplotlib's costs about as much as grading a submission does.
"""

from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from grader.result import Curves

Array = NDArray[np.float64]
CAPTIONS = {
    "clusters": "Step 8: the fitted components at two standard deviations. Solid ellipses are expected.",
    "costs": "Steps 8 and 9: the six cost curves. Wide bands are expected.",
    "trace": "Step 10: the MDL at each iteration. The wide band is expected.",
    "orders": "Step 10: the MDL of each order. The wide band is expected.",
}
MAX_SHARE_OFF_SCALE = 0.1


class Plot(NamedTuple):
    svg: Markup
    caption: str


def plots(curves: Curves, backdrops: dict[str, Any]) -> list[Plot]:
    return [_plot(name, backdrops[name], curves.get(name, [])) for name in CAPTIONS]


def _plot(name: str, backdrop: dict[str, Any], lines: list[list[list[float]]]) -> Plot:
    arrays = [np.array(line) for line in lines if line]
    if not arrays:
        return Plot(Markup(backdrop["svg"]), f"{CAPTIONS[name]} Your code gave nothing to draw here.")
    left, right, bottom, top = backdrop["frame"]
    x_low, x_high, y_low, y_high = backdrop["limits"]
    caption, labels = f"{CAPTIONS[name]} Dashed red is yours.", ""
    heights = np.concatenate(arrays)[:, 1]
    if name != "clusters" and np.mean((heights < y_low) | (heights > y_high)) > MAX_SHARE_OFF_SCALE:
        padding = 0.05 * (np.ptp(heights) or abs(heights[0]) or 1)
        y_low, y_high = heights.min() - padding, heights.max() + padding
        caption += " Your values are out of range, so they use the red scale on the right."
        for share in (0.05, 0.5, 0.95):
            y, value = bottom + share * (top - bottom), y_low + share * (y_high - y_low)
            labels += f'<text class="own-scale" x="{right + 3:.0f}" y="{y + 4:.0f}">{value:.4g}</text>'
    scale = np.array([(right - left) / (x_high - x_low), (top - bottom) / (y_high - y_low)])
    drawn = ""
    for points in arrays:
        pixels = (((points - [x_low, y_low]) * scale) + [0, bottom - top]).clip(-1e4, 1e4)
        drawn += (
            f'<polyline class="own" points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in pixels.tolist())}"/>'
        )
    # A nested svg element clips its contents to the axes.
    frame = f'<svg x="{left:.2f}" y="{top:.2f}" width="{right - left:.2f}" height="{bottom - top:.2f}">'
    return Plot(Markup(backdrop["svg"].replace("</svg>", f"{frame}{drawn}</svg>{labels}</svg>")), caption)
