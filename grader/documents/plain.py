"""Markup, LaTeX and typographic characters, reduced to what a person would type."""

import html
import re
import unicodedata

LATEX_COMMANDS = {
    "times": " × ",
    "cdot": " * ",
    "in": " in ",
    "ell": "ll",
    "approx": " = ",
    "lt": " < ",
    "gt": " > ",
    **dict.fromkeys(["le", "leq"], " <= "),
    **dict.fromkeys(["ge", "geq"], " >= "),
    **dict.fromkeys(["succ", "succeq"], " ≻ "),
    **dict.fromkeys(["to", "rightarrow", "mapsto"], " -> "),
    **dict.fromkeys(["dots", "ldots", "cdots"], ".."),
    **dict.fromkeys(["left", "right", "quad", "item"], " "),
}
# The marks of math and code, bullets, soft hyphens, a space of no width, a hat and a bar.
DROPPED = "$`•◦▪\uf0b7\u00ad\ufffe\x02\u200b\u0302\u0304"
# What is typed, and the characters that it stands for.
TYPED = {
    "": DROPPED,
    " ": "~",
    "-": "−–‑‐",
    " - ": "—",
    "'": "’",
    "|": "│┃║",
    "(": "⟨",
    ")": "⟩",
    "/": "⁄",
    "×": "✕",
    "=": "≈",
    "<=": "≤⩽",
    ">=": "≥⩾",
    "->": "→↦⟶",
    "<-": "←",
    " in ": "∈",
    "and": "∧",
    "sum": "Σ∑",
    "inf": "∞",
    "pi": "π",
    "mu": "μ",
    "theta": "θ",
}
CHARACTERS = {ord(character): typed for typed, characters in TYPED.items() for character in characters}
LATEX_SPACING = re.compile(r"\\[()\[\],;! \\]|\\(begin|end)\{\w+\*?\}")
LATEX_ESCAPE = re.compile(r"\\(?=[_*|#{}])")
LATEX_STYLE = re.compile(
    r"\\(?:text\w*|math\w+|operatorname|emph|bar|hat|bm|(?:sub)*section\*?|paragraph)\s*\{([^{}]*)\}"
)
TAG = re.compile(r"</\w+>|<(\w\w?|strong|code|sub|sup|span|div|summary|details)\s*/?>|:(math|func|obj):")
ELEMENT = re.compile(r'<(\w+)((?: \w+="[^"]*")*) ?/?>')  # in XML, its name is a label
EMPHASIS = re.compile(
    r"""\*\* | __
      | (?<![\w)])\*(?=\S) | (?<=\S)\*(?![\w(])  # a star at a word's edge, and not one of a product
      | ^_(?=[A-Z]) | (?<=[.:])_(?!\w)           # underscores round a sentence, and not those of a name
    """,
    re.VERBOSE,
)
BULLET = re.compile(r"^(?:[-*+#=](?!>)| )+")


def plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", html.unescape(text))
    if "\\" in text:
        text = _without_latex(text)
    text = TAG.sub(" ", text)
    text = ELEMENT.sub(r"\1: \2 ", text)
    text = EMPHASIS.sub("", text.translate(CHARACTERS))
    text = re.sub(r"_\{(\w+)\}", r"_\1", text)  # a subscript's braces
    return BULLET.sub("", " ".join(text.split()))


def _without_latex(text: str) -> str:
    text = LATEX_SPACING.sub(" ", text)
    text = LATEX_ESCAPE.sub("", text)
    text = re.sub(r"\\item\[([^][]*)\]", r"\1:", text)
    text = re.sub(r"\\(?:verb|lstinline)([|!+])(.*?)\1", r"\2", text)
    text = LATEX_STYLE.sub(r"\1", text)
    return re.sub(r"\\([a-zA-Z]+)", lambda match: LATEX_COMMANDS.get(match[1], f" {match[1]}"), text)
