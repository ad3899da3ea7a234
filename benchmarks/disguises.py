"""Makes the copies that a student who wants to hide one would hand in."""

import ast
import io
import random
import re
import subprocess
import sys
import textwrap
import tokenize
from collections.abc import Callable

import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from grader.lab.functions import FUNCTIONS

Files = dict[str, bytes]
Edit = Callable[[str, random.Random], str]
Disguise = Callable[[Files, random.Random], Files]
HEADING = re.compile(r"#|(D|Deliverable )\d+\b")


def renamed(source: str, rng: random.Random) -> str:
    """Every name that the file binds, but for the seven functions. Comments and layout stay."""
    bound = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bound.add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            bound.add(node.name)
    names = {name: f"v{rng.getrandbits(24)}" for name in sorted(bound - set(FUNCTIONS))}
    lines = source.split("\n")
    for token in reversed(list(tokenize.generate_tokens(io.StringIO(source).readline))):
        (row, start), (_, end) = token.start, token.end
        if token.type == tokenize.NAME and token.string in names and not token.line[:start].endswith("."):
            lines[row - 1] = lines[row - 1][:start] + names[token.string] + lines[row - 1][end:]
    return "\n".join(lines)


def reformatted(source: str, rng: random.Random) -> str:
    """Python's own layout, which also loses the comments."""
    return ast.unparse(ast.parse(source))


def stripped(source: str, rng: random.Random) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree)


def reordered(source: str, rng: random.Random) -> str:
    tree = ast.parse(source)
    places = [place for place, node in enumerate(tree.body) if isinstance(node, ast.FunctionDef)]
    functions = [tree.body[place] for place in places]
    for place, function in zip(places, rng.sample(functions, len(functions)), strict=True):
        tree.body[place] = function
    return ast.unparse(tree)


def reworded(source: str, rng: random.Random) -> str:
    """Other titles, labels and messages."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and " " in node.value:
            node.value = f"text {rng.getrandbits(16)}"
    return ast.unparse(tree)


def stirred(source: str, rng: random.Random) -> str:
    """About one statement in five is swapped with the next, or gets a useless one before it."""
    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.For | ast.If):
            for place in reversed(range(len(node.body) - 1)):
                chance = rng.random()
                if chance < 0.1:
                    node.body[place], node.body[place + 1] = node.body[place + 1], node.body[place]
                elif chance < 0.2:
                    node.body.insert(place, ast.parse(f"unused = {rng.randrange(99)}").body[0])
    return ast.unparse(tree)


def narrowed(source: str, rng: random.Random) -> str:
    """A formatter's layout, which adds brackets and commas."""
    command = [sys.executable, "-m", "ruff", "format", "--isolated", "--line-length=50", "-"]
    return subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=True).stdout


def restructured(source: str, rng: random.Random) -> str:
    """Loose statements move into a function, and the modules get other names."""
    tree = ast.parse(source)
    kept = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
    loose = "\n".join(ast.unparse(node) for node in tree.body if not isinstance(node, kept))
    tree.body = [node for node in tree.body if isinstance(node, kept)]
    source = (
        f"{ast.unparse(tree)}\ndef everything():\n{textwrap.indent(loose or 'pass', '    ')}\neverything()"
    )
    return re.sub(r"\b(np|plt)\b", r"my_\1", source)


def only_code(*edits: Edit) -> Disguise:
    def disguise(files: Files, rng: random.Random) -> Files:
        sources = [content.decode() for name, content in files.items() if name.endswith(".py")]
        for edit in edits:
            sources = [edit(source, rng) for source in sources]
        rng.shuffle(sources)
        return {f"part{number}.py": source.encode() for number, source in enumerate(sources)}

    return disguise


def only_report(changed_share: float) -> Disguise:
    """Typeset again, narrower and under another name, with that share of its longer words replaced."""

    def disguise(files: Files, rng: random.Random) -> Files:
        def replaced(word: re.Match[str]) -> str:
            return word[0][::-1] if rng.random() < changed_share else word[0]

        text = re.sub(r"\b[a-z]{4,}\b", replaced, report_text(files))
        return {"my report.pdf": typeset(f"Sample {rng.getrandbits(16)}\n{text}", width=62)}

    return disguise


def shuffled_report(files: Files, rng: random.Random) -> Files:
    """In capitals, with its pieces of ten lines in another order."""
    lines = report_text(files).upper().splitlines()
    pieces = ["\n".join(lines[start : start + 10]) for start in range(0, len(lines), 10)]
    return {"mine.pdf": typeset("\n".join(rng.sample(pieces, len(pieces))), width=75)}


def whole(files: Files, rng: random.Random) -> Files:
    reports = {name: content for name, content in files.items() if name.endswith(".pdf")}
    return only_code(renamed)(files, rng) | reports


def report_text(files: Files) -> str:
    report = next(content for name, content in files.items() if name.endswith(".pdf"))
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(report)]
    return "\n".join(pages).replace("\ufffe", "")


def typeset(text: str, width: int = 95) -> bytes:
    output = io.BytesIO()
    canvas = Canvas(output, invariant=True)
    y = 780
    for paragraph in text.splitlines():
        is_heading = HEADING.match(paragraph)
        for line in textwrap.wrap(paragraph.lstrip("# "), width):
            if y < 60:
                canvas.showPage()
                y = 780
            canvas.setFont("Helvetica-Bold" if is_heading else "Helvetica", 12 if is_heading else 10)
            canvas.drawString(60, y, line)
            y -= 14
    canvas.save()
    return output.getvalue()


DISGUISES: dict[str, Disguise] = {
    "renamed, with the same PDF": whole,
    "only the code, renamed": only_code(renamed),
    "only the code, reformatted": only_code(reformatted),
    "only the code, reordered": only_code(reordered),
    "only the code, stripped of comments": only_code(stripped),
    "only the PDF, exported again": only_report(0),
    "only the code, all four, with new strings": only_code(renamed, reordered, stripped, reworded),
    "only the code, all four, with new strings and statements stirred": only_code(
        renamed, reordered, stripped, reworded, stirred
    ),
    "only the PDF, with a tenth of its long words changed": only_report(0.1),
    "only the code, renamed, through a formatter": only_code(renamed, narrowed),
    "only the code, restructured and all four": only_code(
        restructured, renamed, reordered, stripped, narrowed
    ),
    "only the PDF, shuffled and in capitals": shuffled_report,
}
