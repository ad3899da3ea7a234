"""The labels with which students mark the parts of a specification: before text, or above a column."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from grader.documents.blocks import Block
from grader.lab.functions import FUNCTIONS
from grader.lab.specs.models import Role
from grader.lab.specs.vocabulary import pattern, says, vocabulary

NUMBERING = re.compile(
    r"(?i)[A-Z]?\d+(\.\d+)+\.? |(part )?(\(?([1-4]|[a-d]|i{1,3})[.):]\s*)+(- )?|part \w+\W+|\.\. "
)
LABEL_END = re.compile(r"\s?[:.?]+(\s|$)| [-|]( |$)|$")
FIELD = re.compile(r"[:@\\](\w+)\b(?:\[in\])?:?\s*|(->|=>|<-)\s*")  # Sphinx, Doxygen, or an arrow
CAPITALS = re.compile(r"[A-Z]{2,}( [A-Z]{2,})*(?= )")
VALUE_NAMES = (
    "params",
    "parameters",
    "result",
    "results",
    "steps",
    "value",
)  # labels too, but not in lower case
MAX_LABEL_CHARACTERS = 90


def split_label(block: Block) -> tuple[Role | None, str]:
    """The role that the block's label gives, if it has one, and the text after the label."""
    return _split_label(block._replace(line=0, region=None))


@lru_cache(1024)
def _split_label(block: Block) -> tuple[Role | None, str]:
    if field := FIELD.match(block.text):
        return _role(field[1] or field[2]), block.text[field.end() :]
    numbering = NUMBERING.match(block.text)
    start = numbering.end() if numbering else 0
    text = block.text[start:]
    emphasis_end = len(block.emphasis) - start
    stops = (LABEL_END.search(text[:MAX_LABEL_CHARACTERS]), CAPITALS.match(text))
    ends = [stop.end() if stop.re is CAPITALS else stop.start() for stop in stops if stop]
    cuts = [(text[:end].rstrip(":.? "), text[end:]) for end in [*ends, emphasis_end] if end > 0]
    for words, rest in cuts:
        label, aside, remark = words.partition(" (")
        is_name = label in VALUE_NAMES and rest.strip(": ") and not re.search(r"\bY\b", rest)
        if not is_name and (role := _role(label)):
            is_citation = label.lower().startswith("eq")  # the word makes the numbers after it one
            return role, text if is_citation else f"{aside}{remark} {rest.lstrip(':.?|- ')}".strip()
    for words, rest in cuts:
        if _looks_like_a_label(words, rest, block.kind == "heading" or len(words) <= emphasis_end):
            for role, keywords in vocabulary().label_words.items():
                if says(keywords, words):
                    return role, rest.lstrip(":.?|- ")
    return None, block.text


def _role(label: str) -> Role | None:
    label = label.replace("_", " ")
    return next(
        (role for role, words in vocabulary().labels.items() if pattern(words).fullmatch(label)), None
    )


def _looks_like_a_label(words: str, rest: str, is_marked: bool) -> bool:
    if re.search(r"[_=\d(]|^(Y|P|weights|means|covariances)\b|\b[Pp]re", words):
        return False
    if is_marked or rest.startswith("?"):
        return len(words.split()) <= 9
    if says(r"\b(is|are|has|always|never|an?|float|scalar|array)\b|[,\[]", words):  # a short statement
        return False
    if not rest.strip(" :-"):
        return len(words.split()) <= 5 and bool(rest.strip() or words[:1].isupper())
    return len(words.split()) <= 3 and words[:1].isupper() and rest.startswith((":", " -", " |"))


def with_tables_labelled(blocks: list[Block]) -> Iterator[Block]:
    """Each label goes in front of the text that it governs, as it does outside a table."""
    for is_table, run in groupby(blocks, key=lambda block: block.kind == "row"):
        if not is_table:
            yield from run
            continue
        columns: list[str] = []
        for row in run:
            cells = [cell.strip() for cell in row.text.split(" | ")]
            if len(cells) > 2 and {_role(cell) for cell in cells[1:]} > {"invariants"}:
                columns = cells
            if columns and cells[0].startswith(FUNCTIONS):
                yield row._replace(text=cells[0], kind="paragraph")
                for title, cell in zip(columns[1:], cells[1:], strict=False):
                    yield row._replace(text=f"{title}: {cell}", kind="line", emphasis="")
            else:
                yield from _with_direction_first(row, cells)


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
