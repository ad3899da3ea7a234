"""Markdown, plain text or a docstring, as a flat list of statements in plain text."""

import html
import re
import unicodedata
from collections.abc import Iterator

from markdown_it import MarkdownIt

from grader.documents.blocks import Block, Kind

# Inline markup is left to `plain`, because markdown would eat the underscores and backslashes of math.
PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
MAX_BLOCK_CHARACTERS = 3000
SYMBOLS = {
    "times": " × ",
    "le": " <= ",
    "leq": " <= ",
    "ge": " >= ",
    "geq": " >= ",
    "succ": " ≻ ",
    "succeq": " ≻ ",
    "to": " -> ",
    "rightarrow": " -> ",
    "mapsto": " -> ",
    "ell": "ll",
    "cdot": " * ",
    "dots": "..",
    "ldots": "..",
    "cdots": "..",
    "lt": " < ",
    "gt": " > ",
    "in": " in ",
    "approx": " = ",
    "left": "",
    "right": "",
    "quad": " ",
}
CHARACTERS = str.maketrans(
    {
        "−": "-",
        "–": "-",
        "‑": "-",
        "—": " - ",
        "≤": "<=",
        "≥": ">=",
        "→": "->",
        "←": "<-",
        "∈": " in ",
        "Σ": "sum",
        "∑": "sum",
    }
    | {"π": "pi", "μ": "mu", "θ": "theta", "’": "'", "≈": "=", "✕": "×", "~": " ", "$": "", "`": "", "•": ""}
)
# A line that opens like `name:`, `:param`, `def f(` or a bullet is no continuation of the line above.
OPENS_STATEMENT = re.compile(
    r"[-*+•#=]+\s|->|=>|<-|[→←]|\(?\d[.)]\s+[A-Z*]|[:@]\w+|\.\. \w+::|\*\*|def |\\(item|(sub)*section"
    r"|paragraph|textbf)"
    r"|[`*]*[\w /,()-]{1,45}?[`*]*\s?:(\s|$|\*)|`?\w+`?\s*\(Y\b|[A-Z][A-Z &/-]{2,}(\s\s|$)"
    r"|\w+(\s{2,}|\s+[-–—=]+\s)"
)
SIDES = {
    "In: ": r"\b(in|inputs?|inout|arg(ument)?s?|param(eter)?s?)\b",
    "Out: ": r"\b(out|outputs?|inout|return(s|ed)?|results?)\b",
}
DIRECTION = re.compile(rf"(({'|'.join(SIDES.values())})( values?)?(\W{{1,3}}| and )?){{1,2}}", re.IGNORECASE)
VALUE_NAMES = ("params", "parameters", "result", "results", "steps")  # labels too, but not in lower case


def plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", html.unescape(text[:MAX_BLOCK_CHARACTERS]))
    if "\\" in text:
        text = re.sub(
            r"\\[()\[\],;! ]|\\(?=[_*|#{}])|\\(begin|end)\{\w+\*?\}|\\\\",
            lambda m: " " * (len(m[0]) > 1),
            text,
        )
        text = re.sub(
            r"\\(?:text\w*|math\w+|operatorname|emph|bar|hat|bm|(?:sub)*section\*?|paragraph)\s*\{([^{}]*)\}",
            r"\1",
            text,
        )
        text = re.sub(r"\\([a-zA-Z]+)", lambda match: SYMBOLS.get(match[1], f" {match[1]}"), text)
    text = re.sub(
        r"</?(b|i|em|strong|code|sub|sup|br|p|li|ul|td|tr|summary|details)\s*/?>|:(math|func|obj):", " ", text
    )
    text = re.sub(r"\*\*|__|(?<![\w)])\*(?=\S)|(?<=\S)\*(?![\w(])", "", text.translate(CHARACTERS))
    text = re.sub(r"_\{(\w+)\}", r"_\1", text)
    text = re.sub(
        r"^[-*+#= ]*?(->|=>|<-)", lambda m: "In:" if m[1] == "<-" else "Out:", " ".join(text.split())
    )
    return text.lstrip("-*+#= ")


def blocks(text: str, first_line: int = 1) -> Iterator[Block]:
    tokens = PARSER.parse(text)
    header: list[str] = []
    row: list[str] = []
    line = first_line
    for index, token in enumerate(tokens):
        line = first_line + token.map[0] if token.map else line
        opener = tokens[index - 1]
        if token.type == "inline" and opener.type in ("th_open", "td_open"):
            row.append(plain(token.content))
        elif token.type == "tr_close":
            if tokens[index + 1].type == "thead_close":
                header = row
            else:
                yield from _row(line, header, row)
            row = []
        elif token.type == "inline" and opener.type == "heading_open":
            # Text that merely stands above a rule of dashes is a heading to markdown, but not to its author.
            *above, title = token.content.split("\n")
            yield from _statements(line, "\n".join(above), "paragraph")
            kind: Kind = "heading" if len(title) < 130 else "paragraph"
            yield Block(line + len(above), plain(title), kind, int(opener.tag[1]))
        elif token.type == "inline":
            in_list = tokens[index - 2].type == "list_item_open"
            yield from _statements(line, token.content, "item" if in_list else "paragraph")
        elif token.type in ("fence", "code_block", "html_block"):
            content = re.sub(
                r"<!--.*?(-->|\Z)", lambda m: "\n" * m[0].count("\n"), token.content, flags=re.DOTALL
            )
            yield from _statements(line + (token.type == "fence"), content, "line")


def _statements(first_line: int, text: str, kind: Kind) -> Iterator[Block]:
    groups: list[tuple[int, list[str]]] = []
    after_break = True
    rows = text.split("\n")
    for offset, (row, below) in enumerate(zip(rows, [*rows[1:], ""], strict=True)):
        line = row.strip().removeprefix("| ").removesuffix("|").strip()
        line = re.sub(r" \.{2,}(?= )", " |", line) if "...." in line else line  # dot leaders
        # A short term with its text indented below it, as in reStructuredText.
        is_term = re.fullmatch(r"[A-Z][a-z]+( [a-z]+){0,4}", line) and len(below) - len(
            below.lstrip()
        ) > row.index(line)
        after_break = after_break or bool(is_term) or row.lstrip().startswith("| ")
        if not re.search(r"[^\s=~_#+\"'-]", line):
            after_break = True
        elif (
            after_break
            or OPENS_STATEMENT.match(line[:80])
            or (
                line[0].isupper()
                and re.match(r"[\w ]{1,25} [-–—]( |$)", line)
                and groups[-1][1][-1][-1] in ".)"
            )
        ):
            groups.append((first_line + offset, [line]))
            after_break = False
        else:
            groups[-1][1].append(line)
        # A label or a signature on a line of its own ends there.
        after_break = after_break or bool(
            is_term or re.fullmatch(r"[\w ]{1,25}:|[A-Z][A-Z &/-]+|\W*(def )?\w+\(Y[^.]*\)\W*", line[:200])
        )
    for position, (number, lines) in enumerate(groups):
        lines[0] = re.sub(r"^[^\x00-\u25ff]+\s*", "", lines[0])  # an emoji as a bullet
        emphasis = re.match(r"(\*{1,2}|_{1,2}|\\textbf\{)([^*}]{2,70}?)(\*|_+(?!\w)|\})", lines[0])
        yield Block(
            number,
            plain(" ".join(lines)),
            "line" if position else kind,
            0,
            plain(emphasis[2]) if emphasis else "",
        )


def _row(line: int, header: list[str], cells: list[str]) -> Iterator[Block]:
    """A row is one statement, unless its columns are the parts of a specification."""
    if any(
        re.search(r"invariant|guarantee|postcond|propert", title, re.IGNORECASE) for title in header[1:]
    ) and re.match(r"function|routine", header[0], re.IGNORECASE):
        yield Block(line, cells[0], "heading", 6)
        for title, cell in zip(header[1:], cells[1:], strict=False):
            yield Block(line, f"{title}: {cell}", "line")
        return
    marker = next((cell for cell in cells if DIRECTION.fullmatch(cell) and cell not in VALUE_NAMES), "")
    sides = marker or (header[0] if DIRECTION.fullmatch(header[0]) else "")
    labels = [label for label, words in SIDES.items() if re.search(words, sides, re.IGNORECASE)]
    first, *rest = [cell for cell in cells if cell != marker] or [""]
    text = f"{first}: {' | '.join(rest)} |" if rest else first
    for label in labels or [""]:
        yield Block(line, label + text, "item")
