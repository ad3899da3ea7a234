"""How a PDF's running text is set: its size, its spacing and its columns."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from grader.documents.pdf_lines import Line

USUAL_SIZE, USUAL_PITCH = 10, 1.2
OVERHANG = 6  # points by which a column's text may cross the middle


class Layout(NamedTuple):
    body_size: float
    line_pitch: float  # in font sizes
    right_edge: float
    middle: float | None = None  # between two columns
    left_columns_edge: float = 0

    def column(self, left: float, right: float) -> int | None:
        """0 or 1, or None for what spans both."""
        if self.middle is None or right <= self.middle + OVERHANG:
            return 0
        return 1 if left >= self.middle - OVERHANG else None

    def edge_for(self, line: Line) -> float:
        """Where the line would have had to wrap."""
        is_in_left_column = self.middle is not None and self.column(line.left, line.right) == 0
        return self.left_columns_edge if is_in_left_column else self.right_edge


def layout_of(pages: list[list[Line]], width: float) -> Layout:
    prose = [line for lines in pages for line in lines if line.is_prose]
    if not prose:
        return Layout(USUAL_SIZE, USUAL_PITCH, width)
    size, pitch = _body_size(prose), _line_pitch(prose)
    on_left = [line for line in prose if line.right < 0.52 * width]
    on_right = [line for line in prose if 0.48 * width < line.left < 0.6 * width]
    uses_both_halves = min(len(on_left), len(on_right)) > 0.15 * len(prose)
    keeps_to_halves = len(on_left) + len(on_right) > 0.7 * len(prose)
    if not (uses_both_halves and keeps_to_halves):
        return Layout(size, pitch, _right_edge(prose))
    middle = (_right_edge(on_left) + min(line.left for line in on_right)) / 2
    return Layout(size, pitch, _right_edge(on_right), middle, _right_edge(on_left))


def _body_size(prose: list[Line]) -> float:
    """Listings and tables are set smaller than the text, and may outnumber it."""
    sizes = [round(line.size, 1) for line in prose]
    return max(_common(sizes, one_in=5)) or 1


def _line_pitch(prose: list[Line]) -> float:
    """Short paragraphs make their own spacing the commonest, so the least that is common counts."""
    steps = [round((below.baseline - above.baseline) / above.size, 1) for above, below in pairwise(prose)]
    return min(_common([step for step in steps if 1 <= step <= 2.5], one_in=4), default=USUAL_PITCH)


def _common(values: list[float], one_in: int) -> list[float]:
    """Those that occur at least once for every `one_in` times that the commonest does."""
    counts = Counter(values)
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if one_in * count >= most]


def _right_edge(lines: list[Line]) -> float:
    """The few lines that stick out, such as a long formula, do not count."""
    return sorted(line.right for line in lines)[int(0.9 * (len(lines) - 1))]
