"""Finds the drawings on a PDF's page: clusters of shapes that are more than a table's rules.

Boxes are the rows of an array, as in `Page.graphics`: left, top, right and bottom, and then the kind of
graphic and its number of segments. Lengths are in points.
"""

import numpy as np
from numpy.typing import NDArray

from grader.documents.pdf_lines import Line
from grader.sandbox.confined.pdf_terms import Graphic
from grader.sandbox.pdf import Page

Boxes = NDArray[np.float64]
Mask = NDArray[np.bool_]
LEFT, TOP, RIGHT, BOTTOM, KIND, SEGMENTS = range(6)

MIN_WIDTH, MIN_HEIGHT = 50, 36  # an icon or an inline formula is smaller
MAX_MARKER = 8  # the size of a dot in a scatter plot
MAX_FRAME_SEGMENTS = 5
MAX_TABLE_COLUMNS = 25
MAX_LINE_HEIGHT = 22
MAX_LINES_ON_A_PLOT = 3  # of prose. A box behind more is a panel
TOUCHING = 3
MIN_SEGMENTS, RICH_SEGMENTS = 15, 150  # of curves and markers
MAX_TEXT, MAX_TEXT_IN_RICH_DRAWING = 0.14, 0.3  # of its area
WHOLE_PAGE = 0.75  # of its area
# These bound the time that one page can take.
MAX_FIGURES, MAX_BACKDROPS, MAX_POINTS, MAX_GROWTH_STEPS = 300, 1000, 2000, 30


def drawings_on(page: Page, lines: list[Line]) -> list[list[float]]:
    """The box of each."""
    shapes = page.graphics[page.graphics[:, KIND] != Graphic.IMAGE]
    # Where an axis does not start at 0, a bar runs off the page unseen.
    is_clipped = (shapes[:, KIND] == Graphic.PATH) & (shapes[:, BOTTOM] > page.height + TOUCHING)
    shapes = shapes[~is_clipped]
    shapes = shapes[~_is_backdrop(shapes, page, lines)]
    is_drawn = _is_curve(shapes) | _is_marker(shapes)
    found = []
    waiting = np.ones(len(shapes), bool)
    for _ in range(MAX_FIGURES):
        seeds = np.flatnonzero(waiting & is_drawn)
        if not len(seeds):
            break
        members = _connected(shapes, waiting, int(seeds[0]))
        waiting &= ~members
        box = _bounds(shapes[members])
        if _is_drawing(box, _richness(shapes[members & is_drawn]), lines):
            found.append(box.tolist())
    return found


def is_large(boxes: Boxes) -> Mask:
    widths, heights = _sizes(boxes)
    return np.asarray((widths >= MIN_WIDTH) & (heights >= MIN_HEIGHT))


def _sizes(boxes: Boxes) -> tuple[Boxes, Boxes]:
    return boxes[..., RIGHT] - boxes[..., LEFT], boxes[..., BOTTOM] - boxes[..., TOP]


def _is_curve(shapes: Boxes) -> Mask:
    """A rule is thin, and a cell or a frame has few segments."""
    is_thick = np.minimum(*_sizes(shapes)) > 1
    has_detail = (shapes[:, SEGMENTS] > MAX_FRAME_SEGMENTS) | (shapes[:, KIND] == Graphic.FORM)
    return np.asarray(is_thick & has_detail)


def _is_marker(shapes: Boxes) -> Mask:
    sizes = _sizes(shapes)
    return np.asarray((np.minimum(*sizes) > 0.9) & (np.maximum(*sizes) < MAX_MARKER))


def _is_tick(shapes: Boxes) -> Mask:
    """A short stroke, as on an axis. A bar chart has nothing else that a table lacks."""
    sizes = _sizes(shapes)
    return np.asarray((shapes[:, SEGMENTS] == 2) & (np.maximum(*sizes) > 2 * np.minimum(*sizes)))


def _richness(drawn: Boxes) -> float:
    """In segments. The corners of a table's borders are as small as markers, but stand in a few columns."""
    is_scattered = len(np.unique(drawn[:, LEFT].round())) > MAX_TABLE_COLUMNS
    counted = drawn if is_scattered else drawn[_is_curve(drawn) | _is_tick(drawn)]
    return float(counted[:, SEGMENTS].sum())


def _is_drawing(box: Boxes, richness: float, lines: list[Line]) -> bool:
    if richness < MIN_SEGMENTS or not is_large(box):
        return False
    # A listing in a frame with round corners has some curves too, but it is full of text.
    most_text = MAX_TEXT_IN_RICH_DRAWING if richness >= RICH_SEGMENTS else MAX_TEXT
    return _share_of_text(box, lines) < most_text


def _is_backdrop(shapes: Boxes, page: Page, lines: list[Line]) -> Mask:
    """The page's own background, a panel behind paragraphs, or the rounded box behind a word of code."""
    widths, heights = _sizes(shapes)
    is_path = shapes[:, KIND] == Graphic.PATH
    is_backdrop = widths * heights > WHOLE_PAGE * page.width * page.height

    panels = np.flatnonzero(is_path & is_large(shapes))[:MAX_BACKDROPS]
    line_starts = np.array([(line.left, line.baseline) for line in lines if line.is_prose]).reshape(-1, 2)
    is_backdrop[panels] |= _count_held(shapes[panels], *line_starts.T) > MAX_LINES_ON_A_PLOT

    strips = np.flatnonzero(is_path & (heights > MAX_MARKER) & (heights < MAX_LINE_HEIGHT))[:MAX_BACKDROPS]
    word_lefts, _, word_baselines, *_ = page.places.T
    is_backdrop[strips] |= _count_held(shapes[strips], word_lefts, word_baselines) > 0
    return np.asarray(is_backdrop)


def _count_held(boxes: Boxes, x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.int64]:
    """How many of the points each box holds."""
    x, y = x[:MAX_POINTS, None], y[:MAX_POINTS, None]
    is_held = (boxes[:, LEFT] <= x) & (x <= boxes[:, RIGHT]) & (boxes[:, TOP] <= y) & (y <= boxes[:, BOTTOM])
    return np.asarray(is_held.sum(axis=0))


def _bounds(boxes: Boxes) -> Boxes:
    return np.array(
        [boxes[:, LEFT].min(), boxes[:, TOP].min(), boxes[:, RIGHT].max(), boxes[:, BOTTOM].max()]
    )


def _connected(shapes: Boxes, among: Mask, seed: int) -> Mask:
    """Grows from one shape, taking in whatever touches the box round those so far."""
    members: Mask = np.arange(len(shapes)) == seed
    for _ in range(MAX_GROWTH_STEPS):
        left, top, right, bottom = _bounds(shapes[members])
        meets_across = (shapes[:, LEFT] <= right + TOUCHING) & (shapes[:, RIGHT] >= left - TOUCHING)
        meets_down = (shapes[:, TOP] <= bottom + TOUCHING) & (shapes[:, BOTTOM] >= top - TOUCHING)
        grown = members | (among & meets_across & meets_down)
        if (grown == members).all():
            break
        members = grown
    return members


def _share_of_text(box: Boxes, lines: list[Line]) -> float:
    left, top, right, bottom = box.tolist()
    inside = [line for line in lines if line.starts_within(left, top, right, bottom)]
    ink = sum((word.right - word.left) * word.size for line in inside for word in line.words)
    return float(ink / ((right - left) * (bottom - top)))
