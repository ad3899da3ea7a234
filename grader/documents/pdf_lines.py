"""A PDF page's words, gathered into lines."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from grader.sandbox.confined.pdf_terms import TURNED, Graphic
from grader.sandbox.pdf import Page

# A bullet, which may be in a symbol font's private range, or an item's number or letter.
MARKER = re.compile(r"[•◦▪▫■●○‣∙·*–\-\ue000-\uf8ff]|\(?(\d{1,2}|[a-f]|[iv]{1,3})[.)]")
CELL_GAP = 1.05  # in font sizes; the spaces of justified text are narrower
PROSE_WORDS = 7
MAX_LATE_MARKERS = 200  # on one page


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

    def starts_within(self, left: float, top: float, right: float, bottom: float) -> bool:
        return left <= self.left + 1 <= right and top <= self.baseline - 1 <= bottom


def text_of(words: list[Word]) -> str:
    return " ".join([word.text for word in words])


def lines_of(page: Page) -> list[Line]:
    """In the order in which they were drawn, which is nearly always the order in which they are read."""
    lines: list[Line] = []
    for word in _with_underscores(page):
        if lines and _is_on(lines[-1], word):
            line = lines[-1]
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


def _is_on(line: Line, word: Word) -> bool:
    """Text that is turned on its side is a line for each word."""
    if word.style & TURNED or line.words[-1].style & TURNED:
        return False
    return abs(word.baseline - line.baseline) < 0.55 * max(word.size, line.size)


def _with_underscores(page: Page) -> list[Word]:
    """LaTeX's default font has no underscore, and draws a short rule between two words instead."""
    rules = _short_rules(page)
    words: list[Word] = []
    for text, (left, right, baseline, size, style) in zip(page.words, page.places.tolist(), strict=True):
        middles = rules.get(round(baseline), [])
        is_close = bool(words) and 0 < left - words[-1].right < size
        if middles and is_close and any(words[-1].right < middle < left for middle in middles):
            words[-1] = words[-1]._replace(text=f"{words[-1].text}_{text}", right=right)
        else:
            words.append(Word(text, left, right, baseline, size or 1, int(style)))
    return words


def _short_rules(page: Page) -> dict[int, list[float]]:
    """The middle of each rule of an underscore's size, by each baseline on which it may stand."""
    left, top, right, bottom, kind, _ = page.graphics.T
    is_rule = (kind == Graphic.PATH) & (bottom - top < 1.5) & (right - left > 2) & (right - left < 8)
    rules = defaultdict(list)
    for x, y in np.column_stack([(left + right) / 2, bottom])[is_rule].tolist():
        for baseline in range(round(y) - 2, round(y) + 2):
            rules[baseline].append(x)
    return rules


def _with_late_markers(lines: list[Line]) -> list[Line]:
    """Some programs draw a list's bullets and numbers after everything else."""
    markers = [line for line in lines if len(line.words) == 1 and MARKER.fullmatch(line.words[0].text)]
    placed = set()
    for marker in markers[:MAX_LATE_MARKERS]:
        for line in lines:
            if abs(line.baseline - marker.baseline) < 1 and 0 < line.left - marker.right < 2 * line.size:
                line.words.insert(0, marker.words[0])
                placed.add(marker)
                break
    return [line for line in lines if line not in placed]


def _cells(line: Line) -> list[list[Word]]:
    cells = [[line.words[0]]]
    for before, word in pairwise(line.words):
        follows_marker = before is line.words[0] and MARKER.fullmatch(before.text)
        if word.left - before.right > CELL_GAP * line.size and not follows_marker:
            cells.append([])
        cells[-1].append(word)
    return cells
