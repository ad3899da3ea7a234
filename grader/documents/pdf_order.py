"""Puts the blocks of a PDF's page in reading order."""

from itertools import accumulate

from grader.documents.blocks import Block
from grader.documents.pdf_layout import Layout
from grader.result import Region

MAX_BLOCKS_REORDERED = 300  # on one page
ROW_OF_FIGURES = 20  # points. Figures whose tops are within one such band are read from left to right


def in_reading_order(texts: list[Block], figures: list[Block], layout: Layout) -> list[Block]:
    """`texts` come in the order in which they were drawn."""
    ordered: list[Block] = []
    for text in texts:
        ordered.insert(_place_of_text(_box(text), ordered), text)
    for figure in sorted(figures, key=lambda figure: (_box(figure).top // ROW_OF_FIGURES, _box(figure).left)):
        ordered.insert(_place_of_figure(_box(figure), ordered, layout), figure)
    return ordered


def _box(block: Block) -> Region:
    assert block.region
    return block.region


def _place_of_text(own: Region, ordered: list[Block]) -> int:
    """Text that was drawn late, such as a text box, goes before what stands under it."""
    place = len(ordered)
    while 0 < place <= MAX_BLOCKS_REORDERED and _is_under(_box(ordered[place - 1]), own):
        place -= 1
    return place


def _is_under(lower: Region, upper: Region) -> bool:
    return lower.top >= upper.bottom and lower.right > upper.left and lower.left < upper.right


def _place_of_figure(own: Region, ordered: list[Block], layout: Layout) -> int:
    """The last place with the fewest blocks on the wrong side, since a stray one may be drawn at any time."""
    # Moving the figure past a block puts one more on the wrong side, or one fewer.
    changes = [1 if _follows(_box(block), own, layout) else -1 for block in ordered]
    wrong = list(accumulate(changes, initial=0))
    return min(reversed(range(len(wrong))), key=lambda place: wrong[place])


def _follows(other: Region, figure: Region, layout: Layout) -> bool:
    column, other_column = layout.column(figure.left, figure.right), layout.column(other.left, other.right)
    if column is None or other_column is None or column == other_column:
        return other.top > (figure.top + figure.bottom) / 2
    return other_column > column
