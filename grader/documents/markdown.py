"""Markdown, plain text or a docstring, as blocks of plain text."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from textwrap import dedent

from markdown_it import MarkdownIt

from grader.documents.blocks import Block, Kind
from grader.documents.plain import plain

# Inline markup is left to `plain`, because markdown would eat the underscores and backslashes of math.
PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
MAX_HEADING_CHARACTERS = 130
# A line that opens in one of these ways does not continue the line above.
BULLET = r"[-*+•#=|:]+\s|[§│⊢→←\u2600-\U0001faff]|->|=>|<-|\(?[\da-d][.)]\s+[A-Z*]"
MARKUP = r"<\w+[ >]|\[[\w.]+\]$|[:@]\w+|\.\. \w+::|\*\*|\\(item|(sub)*section|paragraph|textbf)"
LABEL = r"[`*]*[\w /,()-]{1,45}?[`*]*\s?:(\s|$|\*)|[A-Z][A-Z &/-]{2,}(\s\s|$)|(Given|When|Then|And|But) "
ENTRY = r"\w+(\s{2,}|\s\.{3}|\s+[-–—=]+\s|\.\w+ = )"
SIGNATURE = r"def |`?\w{3,}`?\s?\([A-Z]\w*[,:] ?\w{2}"
STARTS_BLOCK = re.compile(f"{BULLET}|{MARKUP}|{LABEL}|{ENTRY}|{SIGNATURE}")
# A label or a signature on a line of its own.
ENDS_BLOCK = re.compile(
    r"[\w ]{1,25}:|\w+( \d+)?: \w+|.*\?|[A-Z][A-Z_ &/-]+|\W*(def )?\w{3,}\(\w+[,:][^.]*\)\W*"
)
TERM = re.compile(r"[A-Z][a-z]+( [a-z]+){0,4}")
RULE = re.compile(r"[\s=~_#+\"'|\u2500-\u257f-]*")
EMOJI = re.compile(r"^[^\x00-\u25ff]+\s*")
OPENING_EMPHASIS = re.compile(r"(\*{1,2}|_{1,2}|\\textbf\{)([^*}]{2,70}?)(\*|_+(?!\w)|\})")
COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)


def markdown_blocks(text: str, first_line: int = 1) -> Iterator[Block]:
    tokens = PARSER.parse(text)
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
    is_ended = True
    rows = text.split("\n")
    for number, (row, below) in enumerate(zip_longest(rows, rows[1:], fillvalue=""), first_line):
        if RULE.fullmatch(row):
            is_ended = True
            continue
        line = row.strip().strip("│").removeprefix("| ").removesuffix("|").strip()
        line = re.sub(r" \.{2,} ", " | ", line) if "...." in line else line  # dot leaders
        # A short term with its text indented below it, as in reStructuredText.
        is_term = TERM.fullmatch(line) and _indent(below) > _indent(row)
        if is_ended or is_term or STARTS_BLOCK.match(row.strip()[:80]):
            groups.append((number, []))
        groups[-1][1].append(line)
        is_ended = bool(is_term or ENDS_BLOCK.fullmatch(line[:200]))
    for number, lines in groups:
        joined = EMOJI.sub("", " ".join(lines))
        emphasis = OPENING_EMPHASIS.match(joined)
        yield Block(number, plain(joined), kind, emphasis=plain(emphasis[2]) if emphasis else "")
        kind = "line"


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip())
