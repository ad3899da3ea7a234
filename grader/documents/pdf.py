"""A PDF's pages as blocks, in reading order and without running headers."""

import re
import statistics
from itertools import takewhile

from grader.documents.blocks import Block, Kind
from grader.documents.pdf_figures import Figure, take_figures
from grader.documents.pdf_layout import Layout, layout_of
from grader.documents.pdf_lines import MARKER, Line, Word, lines_of, text_of
from grader.documents.pdf_margins import without_running_text
from grader.documents.pdf_order import in_reading_order
from grader.documents.pdf_paragraphs import Paragraph, paragraphs_of
from grader.result import Region
from grader.sandbox.confined.pdf_terms import BOLD, FIXED_WIDTH, ITALIC
from grader.sandbox.pdf import Page

MAX_HEADING_WORDS = 16
MAX_HEADING_WORDS_WITH_A_STOP = 7
HEADING_SIZE = 1.12  # times that of the body, unless it is bold
MAX_LEVEL = 6
SPELLED = re.compile(r"[A-Za-z]{2}|[A-Z]\d")  # a word or a label, and no symbol
END_OF_LINE_HYPHEN = "\x02"  # as pdfium marks it


def pdf_blocks(pages: list[Page]) -> list[Block]:
    if not pages:
        return []
    figures, lines = [], []
    for number, page in enumerate(pages, 1):
        own_figures, own_lines = take_figures(number, page, lines_of(page))
        figures.append(own_figures)
        lines.append(own_lines)
    layout = layout_of(lines, statistics.median(page.width for page in pages))
    lines = without_running_text(lines, [page.height for page in pages], layout.body_size)
    blocks: list[Block] = []
    for number, (own_figures, own_lines) in enumerate(zip(figures, lines, strict=True), 1):
        texts = [_text_block(paragraph, number, layout) for paragraph in paragraphs_of(own_lines, layout)]
        blocks += in_reading_order(texts, [_figure_block(figure) for figure in own_figures], layout)
    return _numbered(blocks)


def _numbered(blocks: list[Block]) -> list[Block]:
    """Until now a heading's `level` is its size in half points, since only the whole document ranks those."""
    sizes = sorted({block.level for block in blocks if block.kind == "heading"}, reverse=True)
    levels = {size: min(rank, MAX_LEVEL) for rank, size in enumerate(sizes, 1)}
    return [
        block._replace(line=line, level=levels.get(block.level, 0)) for line, block in enumerate(blocks, 1)
    ]


def _figure_block(figure: Figure) -> Block:
    return Block(0, " | ".join(figure.text), "figure", region=figure.region)


def _text_block(paragraph: Paragraph, page: int, layout: Layout) -> Block:
    words, region = paragraph.words, _region(paragraph.lines, page)
    if _is_heading(paragraph, layout):
        text, half_points = _printed(words), round(2 * paragraph.lines[0].size)
        return Block(0, text, "heading", level=half_points, emphasis=text, region=region)
    kind = _kind(paragraph)
    if kind == "item" and len(words[0].text) == 1:  # a bullet, which markdown's blocks do not keep either
        words = words[1:]
    text = " | ".join(map(_printed, paragraph.cells)) if kind == "row" else _printed(words)
    return Block(0, text, kind, emphasis=_emphasis(words[: len(paragraph.cells[0])]), region=region)


def _region(lines: list[Line], page: int) -> Region:
    return Region(
        page,
        round(min(line.left for line in lines), 1),
        round(min(line.top for line in lines), 1),
        round(max(line.right for line in lines), 1),
        round(max(line.bottom for line in lines), 1),
    )


def _is_heading(paragraph: Paragraph, layout: Layout) -> bool:
    words, cells = paragraph.words, paragraph.cells
    is_number_and_title = len(cells) == 2 and len(cells[0]) == 1 and re.search(r"\d", cells[0][0].text)
    if len(cells) > 1 and not is_number_and_title:
        return False
    if len(words) > (MAX_HEADING_WORDS_WITH_A_STOP if words[-1].text.endswith(".") else MAX_HEADING_WORDS):
        return False
    if not (spelled := [word for word in words if SPELLED.search(word.text)]):
        return False
    is_larger = all(word.size > HEADING_SIZE * layout.body_size for word in spelled)
    return is_larger or all(word.style & BOLD for word in spelled)


def _kind(paragraph: Paragraph) -> Kind:
    lines, words = paragraph.lines, paragraph.words
    # Justified text in a narrow column has wide gaps too, but its next line starts at the margin.
    is_running = len(lines) > 1 and lines[1].left <= lines[0].left + 1 and lines[1].is_prose
    if len(paragraph.cells) > 1 and not is_running:
        return "row"
    if _opens_with_marker(words):
        return "item"
    return "line" if all(word.style & FIXED_WIDTH for word in words) else "paragraph"


def _opens_with_marker(words: list[Word]) -> bool:
    return len(words) > 1 and bool(MARKER.fullmatch(words[0].text))


def _emphasis(words: list[Word]) -> str:
    """The opening words that are bold, or else italic, with any marker before them."""
    marker, rest = (words[:1], words[1:]) if _opens_with_marker(words) else ([], words)
    style = BOLD if rest[0].style & BOLD else ITALIC
    opening = list(takewhile(lambda word: word.style & style, rest))
    return _printed(marker + opening) if opening else ""


def _printed(words: list[Word]) -> str:
    text = text_of(words)
    if END_OF_LINE_HYPHEN not in text:
        return text
    whole_words = text.replace(f"{END_OF_LINE_HYPHEN} ", END_OF_LINE_HYPHEN).split(" ")
    return " ".join(map(_mended, whole_words))


def _mended(word: str) -> str:
    """A hyphen at a line's end stays only in a word that has others or a digit, such as log-sum-exp."""
    return word.replace(END_OF_LINE_HYPHEN, "-" if re.search(r"[\d-]", word) else "")
