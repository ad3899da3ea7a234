"""Gives each statement about one function its role: purpose, inputs, outputs or invariants."""

import re
from collections.abc import Iterator

from grader.documents.blocks import Block
from grader.documents.markdown import blocks
from grader.lab.functions import FUNCTIONS
from grader.lab.specs.clauses import TURNS_TO_RESULT
from grader.lab.specs.labels import is_placeholder, split_label
from grader.lab.specs.models import Passage, Role

# A function's name at the start of a statement, perhaps after a number or a word such as "Function".
OPENING = re.compile(
    r"\W*(?i:(?:(?:function|feature|card|spec(?:ification)?|def|name|routine|for|of|D?\d+|[a-g](?=[.)]))\b\W*){0,4})"
    rf"({'|'.join(FUNCTIONS)})(?!\w)(?P<call>\s*\([^()]*\))?(?P<rest>.*)"
)
RETURN_ANNOTATION = re.compile(r"\s*->[\w\s,()\[\].]*?($|:|(?= [A-Z][a-z]+ ))")
# The handout numbers the three parts, and some students use the numbers alone.
NUMBERED_PARTS: dict[str, Role] = {"(1)": "purpose", "(2)": "interface", "(3)": "invariants"}


def docstring_passages(text: str, line: int, function: str) -> list[Passage]:
    first, *rest = text.expandtabs().split("\n")
    margin = min((len(row) - len(row.lstrip()) for row in rest if row.strip()), default=0)
    return passages(list(blocks("\n".join([first.strip(), *(row[margin:] for row in rest)]), line)), function)


def passages(own: list[Block], function: str) -> list[Passage]:
    found = []
    role: Role = "prose"
    is_numbered = [block.text[:3] for block in own if block.text[:3] in NUMBERED_PARTS] == list(
        NUMBERED_PARTS
    )
    for index, whole in enumerate(own):
        signature, block = _without_signature(whole, function)
        if signature:
            found.append(Passage(line=block.line, text=signature, role="signature"))
        if is_numbered and block.text[:3] in NUMBERED_PARTS and not split_label(block)[0]:
            role, block = (
                NUMBERED_PARTS[block.text[:3]],
                block._replace(text=block.text[3:].strip(), emphasis=""),
            )
        is_title = function and index == 0 and block.kind == "heading"
        for part in _split_at_inline_labels(block) if block.text else ():
            label, text = (None, part.text) if is_title else split_label(part)
            if label or _ends_the_part(part, role):
                role = label or "prose"
            elif role == "inputs" and part.kind == "paragraph" and TURNS_TO_RESULT.match(text):
                role = "outputs"
            # A label with nothing after it counts as a placeholder, in case nothing is under it either.
            found.append(Passage(line=part.line, text=text, role=role, is_placeholder=is_placeholder(text)))
    return found


def _without_signature(block: Block, function: str) -> tuple[str, Block]:
    opening = OPENING.match(block.text)
    if not opening or opening[1] != function or (opening["rest"].strip(" :.=-") and not opening["call"]):
        return "", block
    annotation = RETURN_ANNOTATION.match(opening["rest"])
    end = opening.start("rest") + (annotation.end() if annotation else 0)
    return block.text[:end], Block(block.line, block.text[end:].lstrip(" :.-"), "line")


def _ends_the_part(block: Block, role: Role) -> bool:
    """A label that means nothing to the validator still ends the part above it."""
    is_alone = block.emphasis[:1].isupper() and len(block.emphasis) > 3 and block.text == block.emphasis
    if block.kind == "heading" or role == "signature" or (is_alone and role != "outputs"):
        return True
    is_capitalised = re.fullmatch(r"[A-Z][a-z]+( [a-z]+)?[:.]?", block.emphasis)
    return bool(block.emphasis and (role == "purpose" or (is_capitalised and block.kind != "item")))


def _split_at_inline_labels(block: Block) -> Iterator[Block]:
    """`Does this. Inputs: these. Invariants: those.` in one paragraph."""
    cuts = [
        match.end()
        for match in re.finditer(r"[.;] (?=[A-Z(][\w /()-]{1,30}:)", block.text)
        if split_label(Block(0, block.text[match.end() :], "line"))[0]
    ]
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        yield block._replace(text=block.text[start:end].strip(), emphasis="" if start else block.emphasis)
