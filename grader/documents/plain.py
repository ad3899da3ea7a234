"""Markup, LaTeX and typographic characters, reduced to what a person would type."""

import html
import re
import unicodedata

COMMANDS = {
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
CHARACTERS = str.maketrans(
    dict.fromkeys("−–‑‐", "-")
    | dict.fromkeys("$`•◦▪\u00ad\ufffe\x02\u200b\u0302\u0304\uf0b7", "")
    | {"—": " - ", "≤": "<=", "≥": ">=", "⩽": "<=", "⩾": ">=", "→": "->", "←": "<-", "∈": " in ", "≈": "="}
    | {"Σ": "sum", "∑": "sum", "π": "pi", "μ": "mu", "θ": "theta", "∞": "inf", "’": "'", "✕": "×"}
    | dict.fromkeys("│┃║", "|")
    | dict.fromkeys("↦⟶", "->")
    | {"⟨": "(", "⟩": ")", "∧": "and", "~": " ", "⁄": "/"}
)
LATEX_SPACING = re.compile(r"\\[()\[\],;! \\]|\\(begin|end)\{\w+\*?\}")
LATEX_ESCAPE = re.compile(r"\\(?=[_*|#{}])")
LATEX_STYLE = re.compile(
    r"\\(?:text\w*|math\w+|operatorname|emph|bar|hat|bm|(?:sub)*section\*?|paragraph)\s*\{([^{}]*)\}"
)
TAG = re.compile(r"</\w+>|<(\w\w?|strong|code|sub|sup|span|div|summary|details)\s*/?>|:(math|func|obj):")
ELEMENT = re.compile(r'<(\w+)((?: \w+="[^"]*")*) ?/?>')  # in XML, its name is a label
EMPHASIS = re.compile(r"\*\*|__|(?<![\w)])\*(?=\S)|(?<=\S)\*(?![\w(])|^_(?=[A-Z])|(?<=[.:])_(?!\w)")
BULLET = re.compile(r"^(?:[-*+#=](?!>)| )+")


def plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", html.unescape(text))
    if "\\" in text:
        text = LATEX_ESCAPE.sub("", LATEX_SPACING.sub(" ", text))
        text = re.sub(r"\\item\[([^][]*)\]", r"\1:", text)
        text = re.sub(r"\\(?:verb|lstinline)([|!+])(.*?)\1", r"\2", text)
        text = LATEX_STYLE.sub(r"\1", text)
        text = re.sub(r"\\([a-zA-Z]+)", lambda match: COMMANDS.get(match[1], f" {match[1]}"), text)
    text = EMPHASIS.sub("", ELEMENT.sub(r"\1: \2 ", TAG.sub(" ", text)).translate(CHARACTERS))
    text = re.sub(r"_\{(\w+)\}", r"_\1", text)
    return BULLET.sub("", " ".join(text.split()))
