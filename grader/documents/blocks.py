"""The one form in which every kind of document is read."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from grader.result import Region

# A `line` is part of a listing, or of a paragraph whose lines are separate statements.
# A `row` is a PDF's table row, with ` | ` between its cells. A `figure` holds any text drawn inside it.
Kind = Literal["heading", "paragraph", "item", "line", "row", "figure"]


class Block(NamedTuple):
    line: int  # in a PDF, its position in reading order
    text: str
    kind: Kind
    level: int = 0  # of a heading
    emphasis: str = ""  # the bold or italic words that it opens with
    region: Region | None = None  # in a PDF


class Document(NamedTuple):
    file: str
    blocks: list[Block]


def regions_of(blocks: Iterable[Block]) -> list[Region]:
    """One region for each run of blocks that follow each other down a column."""
    regions: list[Region] = []
    previous_line = 0
    for block in blocks:
        if not (own := block.region):
            continue
        last = regions[-1] if regions else None
        is_next = block.line in (previous_line, previous_line + 1)
        if last and is_next and last.page == own.page and own.bottom > last.top:
            last.left, last.top = min(last.left, own.left), min(last.top, own.top)
            last.right, last.bottom = max(last.right, own.right), max(last.bottom, own.bottom)
        else:
            regions.append(replace(own))
        previous_line = block.line
    return regions
