"""A PDF's pages as blocks, in reading order and without running headers."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate, takewhile
from typing import NamedTuple

from grader.documents.blocks import Block, Kind
from grader.documents.pdf_figures import take_figures
from grader.documents.pdf_lines import MARKER, Line, Word, lines_of, text_of, without_running_text
from grader.result import Region
from grader.sandbox.confined.pdf_terms import BOLD, FIXED_WIDTH, ITALIC
from grader.sandbox.pdf import Page

MAX_HEADING_WORDS = 16
MAX_BLOCKS_REORDERED = 300  # on one page


class Layout(NamedTuple):
    body_size: float
    line_pitch: float  # in font sizes
    middle: float | None  # between two columns
    right_edges: tuple[float, float]  # of the left and the right column, or twice that of the only one

    def column(self, left: float, right: float) -> int | None:
        """None for what spans both."""
        if self.middle is None or right <= self.middle + 6:
            return 0
        return 1 if left >= self.middle - 6 else None


@dataclass
class Paragraph:
    """Lines that belong together: running text, or one row of a table, whose cells may wrap."""

    lines: list[Line] = field(default_factory=list)
    cells: list[list[Word]] = field(default_factory=list)


def pdf_blocks(pages: list[Page]) -> list[Block]:
    figures, lines = [], []
    for number, page in enumerate(pages, 1):
        own_figures, own_lines = take_figures(number, page, lines_of(page))
        figures.append(own_figures)
        lines.append(own_lines)
    layout = _layout(lines, statistics.median([page.width for page in pages] or [0]))
    lines = without_running_text(lines, [page.height for page in pages], layout.body_size)
    blocks: list[Block] = []
    for number, (own_figures, own_lines) in enumerate(zip(figures, lines, strict=True), 1):
        ordered: list[Block] = []
        for paragraph in _paragraphs(own_lines, layout):
            _place_text(ordered, _block(paragraph, number, layout))
        for region, text in sorted(
            own_figures, key=lambda figure: (figure.region.top // 20, figure.region.left)
        ):
            _place_figure(ordered, Block(0, " | ".join(text), "figure", region=region), layout)
        blocks += ordered
    # A heading's level was its rank by size, which only the whole document gives.
    sizes = sorted({block.level for block in blocks if block.kind == "heading"}, reverse=True)
    levels = {size: min(rank, 6) for rank, size in enumerate(sizes, 1)}
    return [block._replace(line=n, level=levels.get(block.level, 0)) for n, block in enumerate(blocks, 1)]


def _layout(pages: list[list[Line]], width: float) -> Layout:
    prose = [line for lines in pages for line in lines if line.is_prose]
    if not prose:
        return Layout(10, 1.2, None, (width, width))
    sizes = Counter(round(line.size, 1) for line in prose)
    # Listings and tables are set smaller than the text, and may outnumber it.
    body_size = max(size for size, count in sizes.items() if 5 * count >= max(sizes.values())) or 1
    steps = [round((b.baseline - a.baseline) / a.size, 1) for a, b in zip(prose, prose[1:], strict=False)]
    usual = Counter(step for step in steps if 1 <= step <= 2.5)
    # Short paragraphs make their own spacing the commonest, so the least that is common counts.
    pitch = min((step for step, count in usual.items() if 4 * count >= max(usual.values())), default=1.2)
    on_right = [line for line in prose if 0.48 * width < line.left < 0.6 * width]
    on_left = [line for line in prose if line.right < 0.52 * width]
    if min(len(on_left), len(on_right)) > 0.15 * len(prose) and len(on_left + on_right) > 0.7 * len(prose):
        middle = (_right_edge(on_left) + min(line.left for line in on_right)) / 2
        return Layout(body_size, pitch, middle, (_right_edge(on_left), _right_edge(on_right)))
    return Layout(body_size, pitch, None, (_right_edge(prose), _right_edge(prose)))


def _right_edge(lines: list[Line]) -> float:
    return sorted(line.right for line in lines)[int(0.9 * (len(lines) - 1))]


def _paragraphs(lines: list[Line], layout: Layout) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for line in lines:
        first, *rest = [list(cell) for cell in line.cells]
        if paragraphs and _is_next_cell(paragraphs[-1], line):
            paragraphs[-1].cells += [first, *rest]
        elif paragraphs and _continues(paragraphs[-1], line, layout):
            paragraphs[-1].cells[-1] += first
            paragraphs[-1].cells += rest
        else:
            paragraphs.append(Paragraph(cells=[first, *rest]))
        paragraphs[-1].lines.append(line)
    return paragraphs


def _is_next_cell(paragraph: Paragraph, line: Line) -> bool:
    """It starts to the right of the last cell, and no lower than that ended."""
    first, last = paragraph.lines[0], paragraph.lines[-1]
    is_level = first.baseline - 3 * line.size < line.baseline < last.baseline + 0.8 * line.size
    return is_level and line.left > last.right - 1 and len(paragraph.lines) < 30


def _continues(paragraph: Paragraph, line: Line, layout: Layout) -> bool:
    last, opening = paragraph.lines[-1], line.words[0]
    step = (line.baseline - last.baseline) / max(last.size, line.size)
    if not 0.5 < step < layout.line_pitch + 0.22:
        return False
    if len(paragraph.cells) > 1 and line.left > paragraph.cells[0][0].left + 3 * line.size:
        return line.left > paragraph.cells[-1][0].left - 3 * line.size  # the last cell wraps
    edge = layout.right_edges[layout.column(last.left, last.right) != 0]
    had_room = last.right + (opening.right - opening.left) + 2.5 * line.size < edge
    is_next_row = len(line.cells) > 1 and len(paragraph.cells) > 1
    return not (had_room or is_next_row or _opens_paragraph(paragraph, line))


def _opens_paragraph(before: Paragraph, line: Line) -> bool:
    """Even after a line that is full."""
    last, opening = before.lines[-1], line.words[0]
    if abs(line.size - last.size) > 1.5:
        return True
    if opening.text.endswith(":") and opening.style & last.words[0].style & FIXED_WIDTH:
        return True  # a field of a listing
    is_marker = bool(MARKER.fullmatch(opening.text))
    is_bullet = is_marker and len(opening.text) == 1 and opening.text not in "-–*·"
    if is_bullet or (is_marker and line.left < last.left - 2):
        return True
    # Unless a sentence has ended, "13." may end one, and "(6)" may be an equation's number.
    if not last.words[-1].text.endswith((".", ":", "?", ";")):
        return False
    turns_emphatic = opening.style & ~last.words[-1].style & (BOLD | ITALIC)
    is_indented = len(before.lines) > 1 and line.left > last.left + 0.6 * line.size
    return bool(is_marker or turns_emphatic or is_indented)


def _block(paragraph: Paragraph, page: int, layout: Layout) -> Block:
    lines = paragraph.lines
    words = [word for cell in paragraph.cells for word in cell]
    region = Region(
        page,
        round(min(line.left for line in lines), 1),
        round(min(line.top for line in lines), 1),
        round(max(line.right for line in lines), 1),
        round(max(line.bottom for line in lines), 1),
    )
    if _is_heading(paragraph, words, layout):
        text = _printed(words)
        return Block(0, text, "heading", round(2 * lines[0].size), text, region)
    kind: Kind = "paragraph"
    # Justified text in a narrow column has wide gaps too, but its next line starts at the margin.
    is_running = len(lines) > 1 and lines[1].left <= lines[0].left + 1 and lines[1].is_prose
    if len(paragraph.cells) > 1 and not is_running:
        kind = "row"
    elif MARKER.fullmatch(words[0].text) and len(words) > 1:
        kind = "item"
    elif all(word.style & FIXED_WIDTH for word in words):
        kind = "line"
    if kind == "item" and len(words[0].text) == 1:  # a bullet, which markdown's blocks do not keep either
        words = words[1:]
    text = " | ".join(map(_printed, paragraph.cells)) if kind == "row" else _printed(words)
    return Block(0, text, kind, 0, _emphasis(words[: len(paragraph.cells[0])]), region)


def _is_heading(paragraph: Paragraph, words: list[Word], layout: Layout) -> bool:
    cells = paragraph.cells
    is_numbered = len(cells) == 2 and len(cells[0]) == 1 and re.search(r"\d", cells[0][0].text)
    if len(words) > MAX_HEADING_WORDS or (len(cells) > 1 and not is_numbered):
        return False
    if len(words) > 7 and words[-1].text.endswith("."):
        return False
    spelled = [word for word in words if re.search(r"[A-Za-z]{2}|[A-Z]\d", word.text)]
    is_larger = all(word.size > 1.12 * layout.body_size for word in spelled)
    return bool(spelled) and (is_larger or all(word.style & BOLD for word in spelled))


def _emphasis(words: list[Word]) -> str:
    skipped = 1 if len(words) > 1 and MARKER.fullmatch(words[0].text) else 0
    style = words[skipped].style & BOLD or words[skipped].style & ITALIC
    opening = list(takewhile(lambda word: word.style & style, words[skipped:]))
    return _printed(words[: skipped + len(opening)]) if opening else ""


def _printed(words: list[Word]) -> str:
    """pdfium marks a hyphen at a line's end. It stays only in a word that has others, such as log-sum-exp."""
    text = text_of(words)
    if "\x02" not in text:
        return text
    joined = text.replace("\x02 ", "\x02").split(" ")
    return " ".join(word.replace("\x02", "" if re.fullmatch(r"[^\d-]+", word) else "-") for word in joined)


def _box(block: Block) -> Region:
    assert block.region
    return block.region


def _place_text(ordered: list[Block], block: Block) -> None:
    """Text that was drawn late, such as a text box, goes before what stands under it."""
    own = _box(block)
    position = len(ordered)
    while 0 < position <= MAX_BLOCKS_REORDERED:
        other = _box(ordered[position - 1])
        if other.top < own.bottom or other.right <= own.left or own.right <= other.left:
            break
        position -= 1
    ordered.insert(position, block)


def _place_figure(ordered: list[Block], figure: Block, layout: Layout) -> None:
    own = _box(figure)
    column = layout.column(own.left, own.right)

    def follows(block: Block) -> bool:
        other = _box(block)
        other_column = layout.column(other.left, other.right)
        if None in (column, other_column) or column == other_column:
            return other.top > (own.top + own.bottom) / 2
        return column == 0

    # Where the fewest blocks are on the wrong side of it, since a stray one may have been drawn at any time.
    wrong_side = list(accumulate((1 if follows(block) else -1 for block in ordered), initial=0))
    ordered.insert(len(ordered) - wrong_side[::-1].index(min(wrong_side)), figure)
