"""Rewrites a table so that each label stands in front of the text that it governs."""

from collections.abc import Iterator
from itertools import groupby

from grader.documents.blocks import Block
from grader.lab.functions import FUNCTIONS
from grader.lab.specs.labels import VALUE_NAMES
from grader.lab.specs.vocabulary import pattern, says


def with_tables_labelled(blocks: list[Block]) -> Iterator[Block]:
    for is_table, run in groupby(blocks, key=lambda block: block.kind == "row"):
        rows = list(run)
        yield from _table(rows) if is_table else rows


def _table(rows: list[Block]) -> Iterator[Block]:
    table = [[cell.strip() for cell in row.text.split(" | ")] for row in rows]
    header = table[0]
    if sum(cell.startswith(FUNCTIONS) for cell in header) > 1:  # a column for each function
        for column, title in enumerate(header[1:], 1):
            yield rows[0]._replace(text=title, kind="paragraph")
            for row, cells in zip(rows[1:], table[1:], strict=True):
                yield _labelled(row, cells[0], "".join(cells[column : column + 1]))
        return
    for row, cells in zip(rows, table, strict=True):
        name = next((cell for cell in cells if cell.partition("(")[0].strip() in FUNCTIONS), None)
        if name and len(cells) == len(header) > 3 and cells is not header:  # a row for each function
            yield row._replace(text=name, kind="paragraph")
            yield from (_labelled(row, *pair) for pair in zip(header, cells, strict=True) if pair[1] != name)
        else:
            yield from _with_direction_first(row, cells)


def _labelled(row: Block, label: str, text: str) -> Block:
    return row._replace(text=f"{label}: {text}", kind="line", emphasis=label)


def _with_direction_first(row: Block, cells: list[str]) -> Iterator[Block]:
    direction = next((c for c in cells if pattern("{direction}").fullmatch(c) and c not in VALUE_NAMES), None)
    if direction is None or len(cells) < 3:
        yield row._replace(text=f"{row.text} |")
        return
    text = " | ".join(cell for cell in cells if cell != direction) + " |"
    if says(r"\b(in|arg|param)", direction):
        yield row._replace(text=f"In: {text}", emphasis="")
    if says("out|return|result", direction):
        yield row._replace(text=f"Out: {text}", emphasis="")
