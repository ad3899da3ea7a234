"""Rewrites a table so that each label stands in front of the text that it governs."""

from collections.abc import Iterable, Iterator
from itertools import groupby, zip_longest

from grader.documents.blocks import Block
from grader.lab.functions import FUNCTIONS
from grader.lab.specs.vocabulary import says


def with_tables_labelled(blocks: Iterable[Block]) -> Iterator[Block]:
    for is_table, run in groupby(blocks, key=lambda block: block.kind == "row"):
        rows = list(run)
        yield from _table(rows) if is_table else rows


def _table(rows: list[Block]) -> Iterator[Block]:
    table = [[row._replace(text=cell.strip(), emphasis="") for cell in row.text.split(" | ")] for row in rows]
    if sum(map(_is_name, table[0])) > 1:  # a column for each function
        table = [list(column) for column in zip_longest(*table, fillvalue=rows[0]._replace(text=""))]
    header = [] if any(map(_is_name, table[0])) else table[0]
    for cells in table:
        name = next(filter(_is_name, cells), None)
        if name and len(cells) == len(header) > 3:
            yield name._replace(kind="paragraph")
            for label, cell in zip(header, cells, strict=True):
                if cell is not name:
                    yield cell._replace(text=f"{label.text}: {cell.text}", kind="line", emphasis=label.text)
        else:
            texts = sorted((cell.text for cell in cells), key=lambda text: not says("{direction}", text))
            yield cells[0]._replace(text=" | ".join(texts) + " |")


def _is_name(cell: Block) -> bool:
    return cell.text.partition("(")[0].strip() in FUNCTIONS
