"""A PDF page's lines, gathered into paragraphs and table rows. Most distances are in font sizes."""

from dataclasses import dataclass

from grader.documents.pdf_layout import Layout
from grader.documents.pdf_lines import MARKER, Line, Word
from grader.sandbox.confined.pdf_terms import BOLD, FIXED_WIDTH, ITALIC

MAX_LINES_IN_A_ROW = 30
EXTRA_PITCH = 0.22  # a line with a tall formula stands this much lower
MAX_SIZE_CHANGE = 1.5  # points
ALSO_OPERATORS = "-–*·"  # a line of a formula may open with one of these bullets


@dataclass
class Paragraph:
    """Lines that belong together: running text, or one row of a table, whose cells may wrap."""

    lines: list[Line]
    cells: list[list[Word]]

    @property
    def words(self) -> list[Word]:
        return [word for cell in self.cells for word in cell]


def paragraphs_of(lines: list[Line], layout: Layout) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for line in lines:
        cells = [list(cell) for cell in line.cells]
        current = paragraphs[-1] if paragraphs else None
        if current and _is_next_cell(current, line):
            current.lines.append(line)
            current.cells += cells
        elif current and _continues(current, line, layout):
            current.lines.append(line)
            current.cells[-1] += cells[0]
            current.cells += cells[1:]
        else:
            paragraphs.append(Paragraph([line], cells))
    return paragraphs


def _is_next_cell(paragraph: Paragraph, line: Line) -> bool:
    """It starts to the right of the last cell, and no lower than that ended."""
    first, last = paragraph.lines[0], paragraph.lines[-1]
    is_level = first.baseline - 3 * line.size < line.baseline < last.baseline + 0.8 * line.size
    return is_level and line.left > last.right - 1 and len(paragraph.lines) < MAX_LINES_IN_A_ROW


def _continues(paragraph: Paragraph, line: Line, layout: Layout) -> bool:
    last, opening = paragraph.lines[-1], line.words[0]
    step = (line.baseline - last.baseline) / max(last.size, line.size)
    if not 0.5 < step < layout.line_pitch + EXTRA_PITCH:
        return False
    is_row = len(paragraph.cells) > 1
    if is_row and line.left > paragraph.cells[0][0].left + 3 * line.size:
        return line.left > paragraph.cells[-1][0].left - 3 * line.size  # the last cell wraps
    had_room = last.right + (opening.right - opening.left) + 2.5 * line.size < layout.edge_for(last)
    is_next_row = is_row and len(line.cells) > 1
    return not (had_room or is_next_row or _opens_paragraph(paragraph, line))


def _opens_paragraph(before: Paragraph, line: Line) -> bool:
    """Even after a line that is full."""
    last, opening = before.lines[-1], line.words[0]
    if abs(line.size - last.size) > MAX_SIZE_CHANGE:
        return True
    if opening.text.endswith(":") and opening.style & last.words[0].style & FIXED_WIDTH:
        return True  # a field of a listing
    is_marker = bool(MARKER.fullmatch(opening.text))
    is_bullet = is_marker and len(opening.text) == 1 and opening.text not in ALSO_OPERATORS
    is_outdented = line.left < last.left - 2
    if is_bullet or (is_marker and is_outdented):
        return True
    # Unless a sentence has ended, "13." may end one, and "(6)" may be an equation's number.
    if not last.words[-1].text.endswith((".", ":", "?", ";")):
        return False
    new_styles = opening.style & ~last.words[-1].style
    is_indented = len(before.lines) > 1 and line.left > last.left + 0.6 * line.size
    return is_marker or is_indented or bool(new_styles & (BOLD | ITALIC))
