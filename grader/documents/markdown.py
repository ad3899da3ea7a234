"""Markdown, plain text or a docstring, as blocks of plain text."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from textwrap import dedent
from typing import TYPE_CHECKING

from grader.documents.blocks import Block, Kind
from grader.documents.plain import plain

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_HEADING_CHARACTERS = 130
MAX_WRAPPED_WIDTH = 130
WRAPPED_SHARE = 0.6  # of the longest line. One that is shorter was ended on purpose
# A line that opens in one of these ways does not continue the line above.
BULLET = r"[-*+•#=|:]+\s|[§│⊢→←\u2600-\u27bf\U0001f300-\U0001faff]|->|=>|<-|\(?[\da-d][.)]\s+[A-Z*]"
MARKUP = r"<\w+[ >]|\[[\w.]+\]$|[:@]\w+|\.\. \w+::|\*\*|\\(item|(sub)*section|paragraph|textbf)"
LABEL = r"[`*]*[\w /,()-]{1,45}?[`*]*\s?:(\s|$|\*)|[A-Z][A-Z &/-]{2,}(\s\s|$)|(Given|When|Then|And|But) "
ENTRY = r"\w+(\s{2,}|\s\.{3}|\s+[-–—=]+\s|\.\w+ = |,\S)"
SIGNATURE = r"def |`?\w{3,}`?\s?\([A-Z]\w*[,:] ?\w{2}"
STARTS_BLOCK = re.compile(f"{BULLET}|{MARKUP}|{LABEL}|{ENTRY}|{SIGNATURE}")
RULE = re.compile(r"[\s=~_#+\"'|\u2500-\u257f-]*")
EMOJI = re.compile(r"^[^\x00-\u25ff]+\s*")
OPENING_EMPHASIS = re.compile(r"(\*{1,2}|_{1,2}|\\textbf\{)([^*}]{2,70}?)(\*|_+(?!\w)|\})")
COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # late: it takes 25 ms, and a hand-in that is a PDF does not need it

    # Inline markup is left to `plain`, because markdown would eat the underscores and backslashes of math.
    return MarkdownIt("commonmark").enable("table").disable("inline")


def markdown_blocks(text: str, first_line: int = 1) -> Iterator[Block]:
    tokens = _parser().parse(text)
    cells: list[str] = []
    line = first_line
    for index, token in enumerate(tokens):
        line = first_line + token.map[0] if token.map else line
        opener = tokens[index - 1]
        if token.type == "inline" and opener.type in ("th_open", "td_open"):
            cells.append(plain(token.content))
        elif token.type == "tr_close":
            yield Block(line, " | ".join(cells), "row")
            cells = []
        elif token.type == "inline" and opener.type == "heading_open":
            # Text that merely stands above a rule of dashes is a heading to markdown, but not to its author.
            *above, title = token.content.split("\n")
            if len(title) > MAX_HEADING_CHARACTERS or (above and title.endswith(".")):
                yield from _line_blocks(line, token.content, "paragraph")
            else:
                yield from _line_blocks(line, "\n".join(above), "paragraph")
                yield Block(line + len(above), plain(EMOJI.sub("", title)), "heading", int(opener.tag[1]))
        elif token.type == "inline":
            in_list = tokens[index - 2].type == "list_item_open"
            yield from _line_blocks(line, token.content, "item" if in_list else "paragraph")
        elif token.type in ("fence", "code_block", "html_block"):
            content = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), token.content)
            yield from _line_blocks(line + 1 if token.type == "fence" else line, content, "line")


def docstring_blocks(text: str, first_line: int) -> Iterator[Block]:
    first, _, rest = text.expandtabs().partition("\n")
    return markdown_blocks(f"{first.strip()}\n{dedent(rest)}", first_line)


def _line_blocks(first_line: int, text: str, kind: Kind) -> Iterator[Block]:
    """Plain text has a structure that markdown does not see: join only the lines that were wrapped."""
    groups: list[tuple[int, list[str]]] = []
    rows = text.split("\n")
    width = max(map(len, rows))
    for number, (above, row) in enumerate(pairwise(["", *rows]), first_line):
        if RULE.fullmatch(row):
            continue
        line = row.strip().strip("│").removeprefix("| ").removesuffix("|").strip()
        is_full = WRAPPED_SHARE * width < len(above) <= MAX_WRAPPED_WIDTH
        is_wrapped = is_full or line[:1].islower() or above.endswith(",")
        if RULE.fullmatch(above) or not is_wrapped or STARTS_BLOCK.match(row.strip()[:80]):
            groups.append((number, []))
        groups[-1][1].append(line)
    for number, lines in groups:
        joined = EMOJI.sub("", " ".join(lines))
        emphasis = OPENING_EMPHASIS.match(joined)
        yield Block(number, plain(joined), kind, emphasis=plain(emphasis[2]) if emphasis else "")
        kind = "line"
