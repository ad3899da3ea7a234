"""A PDF page's words, gathered into lines."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from grader.sandbox.confined.pdf_terms import BOLD, TURNED, Graphic
from grader.sandbox.pdf import Page

MARKER = re.compile(r"[•◦▪▫■●○‣∙·*–\-\ue000-\uf8ff]|\(?(\d{1,2}|[a-f]|[iv]{1,3})[.)]")
CELL_GAP = 1.05  # in font sizes; the spaces of justified text are narrower
PROSE_WORDS = 7
MARGIN = 0.12  # the share of a page's height, at each end, in which running text is looked for


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    style: int


@dataclass(eq=False)
class Line:
    words: list[Word]
    baseline: float
    size: float
    cells: list[list[Word]] = field(default_factory=list)  # the words, cut at wide gaps

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def top(self) -> float:
        return self.baseline - 0.9 * self.size

    @property
    def bottom(self) -> float:
        return self.baseline + 0.3 * self.size

    @property
    def is_prose(self) -> bool:
        longest = max(self.cells, key=len)
        return len(longest) >= PROSE_WORDS and any(word.text.isalpha() for word in longest)


def text_of(words: list[Word]) -> str:
    return " ".join([word.text for word in words])


def lines_of(page: Page) -> list[Line]:
    """In the order in which they were drawn, which is nearly always the order in which they are read."""
    lines: list[Line] = []
    for word in _with_underscores(page):
        line = lines[-1] if lines else None
        is_level = line and abs(word.baseline - line.baseline) < 0.55 * max(word.size, line.size)
        if line and is_level and not (word.style | line.words[-1].style) & TURNED:
            line.words.append(word)
            if word.size > line.size + 0.5:  # the line began with an index or an exponent
                line.baseline, line.size = word.baseline, word.size
        else:
            lines.append(Line([word], word.baseline, word.size))
    lines = _with_late_markers(lines)
    for line in lines:
        line.words.sort(key=lambda word: word.left)
        line.cells = _cells(line)
    return lines


def _with_underscores(page: Page) -> list[Word]:
    """LaTeX's default font has no underscore, and draws a short rule between two words instead."""
    left, top, right, bottom, kind, _ = page.graphics.T
    is_rule = (kind == Graphic.PATH) & (bottom - top < 1.5) & (right - left > 2) & (right - left < 8)
    rules = defaultdict(list)
    for x, y in np.column_stack([(left + right) / 2, bottom])[is_rule].tolist():
        for level in range(round(y) - 2, round(y) + 2):
            rules[level].append(x)
    words: list[Word] = []
    for text, (start, end, baseline, size, style) in zip(page.words, page.places.tolist(), strict=True):
        near = rules.get(round(baseline))
        if (
            near
            and words
            and 0 < start - words[-1].right < size
            and any(words[-1].right < x < start for x in near)
        ):
            words[-1] = words[-1]._replace(text=f"{words[-1].text}_{text}", right=end)
        else:
            words.append(Word(text, start, end, baseline, size or 1, int(style)))
    return words


def _with_late_markers(lines: list[Line]) -> list[Line]:
    """Some programs draw a list's bullets and numbers after everything else."""
    markers = [line for line in lines if len(line.words) == 1 and MARKER.fullmatch(line.words[0].text)]
    placed = set()
    for marker in markers[:200]:
        for line in lines:
            if abs(line.baseline - marker.baseline) < 1 and 0 < line.left - marker.right < 2 * line.size:
                line.words.insert(0, marker.words[0])
                placed.add(marker)
                break
    return [line for line in lines if line not in placed]


def _cells(line: Line) -> list[list[Word]]:
    cells = [[line.words[0]]]
    for before, word in zip(line.words, line.words[1:], strict=False):
        follows_marker = before is line.words[0] and MARKER.fullmatch(before.text)
        if word.left - before.right > CELL_GAP * line.size and not follows_marker:
            cells.append([])
        cells[-1].append(word)
    return cells


def without_running_text(pages: list[list[Line]], heights: list[float], body_size: float) -> list[list[Line]]:
    """Drops each line in a margin that has a part which stands at the same height on other pages."""

    def repeatable_parts(line: Line, height: float) -> set[tuple[int, str]]:
        is_large = line.size > 1.15 * body_size and any(word.text.isalpha() for word in line.words)
        if MARGIN * height < line.baseline < (1 - MARGIN) * height or is_large:
            return set()
        texts = [text_of(cell) for cell in line.cells]
        # A page's number changes. So does that of a bold heading at the top of a page, which must stay.
        if not line.words[0].style & BOLD:
            texts = [re.sub(r"(?<![\w.])\d{1,3}(?![\w.])", "#", text) for text in texts]
        return {(round(line.baseline), text) for text in texts}

    parts = [
        {line: repeatable_parts(line, height) for line in lines}
        for lines, height in zip(pages, heights, strict=True)
    ]
    counts = Counter(part for page in parts for part in set().union(*page.values()))
    enough = max(2, 0.4 * len(pages))
    # A table's row may fall at the top of several pages, but it stands in their middle too.
    in_body = Counter(
        text_of(cell) for page in parts for line, own in page.items() if not own for cell in line.cells
    )
    running = {part for part, count in counts.items() if count >= enough and in_body[part[1]] < 2}
    kept = []
    for page in parts:
        levels = {level for own in page.values() for level, text in own if (level, text) in running}
        kept.append([line for line in page if round(line.baseline) not in levels])
    return kept
