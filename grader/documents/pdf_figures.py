"""Finds the figures on a PDF's page: pictures, and drawings that are more than a table's rules."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.documents.pdf_lines import Line, text_of
from grader.result import Region
from grader.sandbox.confined.pdf_terms import Graphic
from grader.sandbox.pdf import Page

MIN_WIDTH, MIN_HEIGHT = 50, 36  # in points; an icon or an inline formula is smaller
MAX_MARKER = 8
MAX_COLUMNS = 25
TOUCHING = 3
LABEL_REACH = 14  # how far outside a drawing its ticks' and axes' labels begin
MIN_PARTS, RICH_PARTS = 15, 150  # segments of curves and markers
MAX_TEXT, MAX_TEXT_IN_RICH_DRAWING = 0.14, 0.3  # of its area
MAX_LINE_HEIGHT = 22
MAX_DRAWINGS, MAX_BACKDROPS = 300, 1000
WHOLE_PAGE = 0.75
Boxes = NDArray[np.float64]


class Figure(NamedTuple):
    region: Region
    text: list[str]


def take_figures(number: int, page: Page, lines: list[Line]) -> tuple[list[Figure], list[Line]]:
    """The figures, each with the text that is drawn in it, and the other lines."""
    images = page.graphics[page.graphics[:, 4] == Graphic.IMAGE]
    drawings = [Figure(Region(number, *box), []) for box in _drawings(page, lines)]
    pictures = [
        Figure(Region(number, *box), [])
        for box in images[_is_large(images)][:MAX_DRAWINGS, :4].tolist()
        if not any(
            _holds(drawing.region, (box[0] + box[2]) / 2, (box[1] + box[3]) / 2) for drawing in drawings
        )
    ]
    # A picture of a whole page is a background, or a scan with its text laid over it.
    if any(line.is_prose for line in lines):
        pictures = [p for p in pictures if _area(p.region) < WHOLE_PAGE * page.width * page.height]
    others = [line for line in lines if not _is_taken_by(drawings, line)]
    return drawings + pictures, others


def _is_taken_by(drawings: list[Figure], line: Line) -> bool:
    for region, text in drawings:
        is_inside = _holds(region, line.left + 1, line.baseline - 1)
        is_label = not line.is_prose and all(_is_number(word.text) for word in line.words)
        if is_inside or (is_label and _holds(region, line.right, line.baseline, LABEL_REACH)):
            text.append(text_of(line.words))
            return True
    return False


def _is_number(text: str) -> bool:
    return text.lstrip("-−").replace(".", "", 1).isdigit()


def _area(region: Region) -> float:
    return (region.right - region.left) * (region.bottom - region.top)


def _holds(region: Region, x: float, y: float, reach: float = 0) -> bool:
    return (
        region.left - reach <= x <= region.right + reach and region.top - reach <= y <= region.bottom + reach
    )


def _is_large(boxes: Boxes) -> NDArray[np.bool_]:
    return np.asarray((boxes[:, 2] - boxes[:, 0] >= MIN_WIDTH) & (boxes[:, 3] - boxes[:, 1] >= MIN_HEIGHT))


def _drawings(page: Page, lines: list[Line]) -> list[list[float]]:
    shapes = page.graphics[page.graphics[:, 4] != Graphic.IMAGE]
    shapes = shapes[~_is_backdrop(shapes, page, lines)]
    left, top, right, bottom, kind, parts = shapes.T
    # A rule is thin, and a cell or a frame is large and has few segments. A curve or a marker is neither.
    shorter, longer = np.sort([right - left, bottom - top], axis=0)
    is_curve = (shorter > 1) & ((parts > 5) | (kind == Graphic.FORM))
    is_drawn = is_curve | ((shorter > 0.9) & (longer < MAX_MARKER))
    found = []
    waiting = np.ones(len(shapes), bool)
    for _ in range(MAX_DRAWINGS):
        seeds = np.flatnonzero(waiting & is_drawn)
        if not len(seeds):
            break
        members = _connected(shapes, waiting, int(seeds[0]))
        waiting &= ~members
        box = _bounds(shapes[members])
        # The corners of a table's borders are as small as markers, but stand in a few columns.
        is_scattered = len(np.unique(left[members & is_drawn].round())) > MAX_COLUMNS
        richness = parts[members & (is_drawn if is_scattered else is_curve)].sum()
        # A listing in a frame with round corners has some curves too, but it is full of text.
        most_text = MAX_TEXT_IN_RICH_DRAWING if richness >= RICH_PARTS else MAX_TEXT
        if richness >= MIN_PARTS and _is_large(box[None])[0] and _share_of_text(box, lines) < most_text:
            found.append(box.tolist())
    return found


def _is_backdrop(shapes: Boxes, page: Page, lines: list[Line]) -> NDArray[np.bool_]:
    """The page's own background, a panel behind paragraphs, or the rounded box behind a word of code."""
    widths, heights = shapes[:, 2] - shapes[:, 0], shapes[:, 3] - shapes[:, 1]
    is_path = shapes[:, 4] == Graphic.PATH
    is_backdrop = widths * heights > WHOLE_PAGE * page.width * page.height
    prose = np.array([(line.left, line.baseline) for line in lines if line.is_prose]).reshape(-1, 2)
    panels = np.flatnonzero(is_path & _is_large(shapes))[:MAX_BACKDROPS]
    is_backdrop[panels] |= _count_held(shapes[panels], prose) > 3
    boxes = np.flatnonzero(is_path & (heights > MAX_MARKER) & (heights < MAX_LINE_HEIGHT))[:MAX_BACKDROPS]
    is_backdrop[boxes] |= _count_held(shapes[boxes], page.places[:, [0, 2]]) > 0
    return np.asarray(is_backdrop)


def _count_held(boxes: Boxes, points: NDArray[np.float64]) -> NDArray[np.int64]:
    x, y = points[: MAX_BACKDROPS * 2, :1], points[: MAX_BACKDROPS * 2, 1:]
    is_held = (boxes[:, 0] <= x) & (x <= boxes[:, 2]) & (boxes[:, 1] <= y) & (y <= boxes[:, 3])
    return np.asarray(is_held.sum(axis=0))


def _bounds(boxes: Boxes) -> Boxes:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:4].max(axis=0)])


def _connected(shapes: Boxes, among: NDArray[np.bool_], seed: int) -> NDArray[np.bool_]:
    members: NDArray[np.bool_] = np.arange(len(shapes)) == seed
    for _ in range(30):
        box = _bounds(shapes[members])
        touch = (shapes[:, :2] <= box[2:] + TOUCHING) & (shapes[:, 2:4] >= box[:2] - TOUCHING)
        grown = members | (among & touch.all(axis=1))
        if (grown == members).all():
            break
        members = grown
    return members


def _share_of_text(box: Boxes, lines: list[Line]) -> float:
    region = Region(0, *box.tolist())
    inside = [line for line in lines if _holds(region, line.left + 1, line.baseline - 1)]
    ink = sum((word.right - word.left) * word.size for line in inside for word in line.words)
    return ink / _area(region)
