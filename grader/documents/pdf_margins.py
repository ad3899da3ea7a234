"""Drops a PDF's running headers and footers."""

import re
from collections import Counter
from typing import NamedTuple

from grader.documents.pdf_lines import Line, text_of
from grader.sandbox.confined.pdf_terms import BOLD

MARGIN = 0.12  # the share of a page's height, at each end, in which running text is looked for
MIN_SHARE_OF_PAGES = 0.4
TITLE_SIZE = 1.15  # times that of the body
PAGE_NUMBER = re.compile(r"(?<![\w.])\d{1,3}(?![\w.])")


class Piece(NamedTuple):
    """One cell of a line in a margin."""

    baseline: int
    text: str


def without_running_text(pages: list[list[Line]], heights: list[float], body_size: float) -> list[list[Line]]:
    """Drops each line in a margin that has a piece which stands at the same height on other pages."""
    in_margins: list[set[Piece]] = []
    in_body: Counter[str] = Counter()
    for lines, height in zip(pages, heights, strict=True):
        in_margins.append(set())
        for line in lines:
            if _may_be_running(line, height, body_size):
                in_margins[-1] |= _pieces(line)
            else:
                in_body.update(text_of(cell) for cell in line.cells)
    counts = Counter(piece for pieces in in_margins for piece in pieces)
    enough = max(2, MIN_SHARE_OF_PAGES * len(pages))
    # A table's row may fall at the top of several pages, but it stands in their middle too.
    running = {piece for piece, count in counts.items() if count >= enough and in_body[piece.text] < 2}
    kept = []
    for lines, pieces in zip(pages, in_margins, strict=True):
        baselines = {piece.baseline for piece in pieces & running}
        kept.append([line for line in lines if round(line.baseline) not in baselines])
    return kept


def _may_be_running(line: Line, height: float, body_size: float) -> bool:
    is_in_body = MARGIN * height < line.baseline < (1 - MARGIN) * height
    is_title = line.size > TITLE_SIZE * body_size and any(word.text.isalpha() for word in line.words)
    return not is_in_body and not is_title


def _pieces(line: Line) -> set[Piece]:
    texts = [text_of(cell) for cell in line.cells]
    # A page's number changes. So does that of a bold heading at the top of a page, which must stay.
    if not line.words[0].style & BOLD:
        texts = [PAGE_NUMBER.sub("#", text) for text in texts]
    return {Piece(round(line.baseline), text) for text in texts}
