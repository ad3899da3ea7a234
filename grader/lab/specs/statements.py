"""Cuts one function's text into statements, each with the role of its label and the side that it is on."""

import re
from collections.abc import Iterator
from functools import cache

from grader.documents.blocks import Block
from grader.installation import ROOT
from grader.lab.specs.labels import split_label
from grader.lab.specs.models import Role, Side, Source, Specification, Statement
from grader.lab.specs.sections import OPENING
from grader.lab.specs.shapes import Found, shapes_in
from grader.lab.specs.vocabulary import pattern, says

RETURN_ANNOTATION = re.compile(r"\s*->[\w\s,()\[\].]*?($|:|(?= [A-Z][a-z]+ ))")
INLINE_LABEL = re.compile(
    r"(?:[.;]| -) (?=[A-Za-z(][\w /()-]{1,30}:|[A-Z]\w+\. )|(?<=\)) (?=[A-Z]\w+:|[A-Z]{4,} )"
)
SENTENCE_END = re.compile(
    r"(?i)(?<!\beq)(?<!\beq[sn])(?<!eqns)(?<!e\.g)(?<!i\.e)(?<!incl)(?<!pos)(?<!\.)\. (?=\w|->)"
)
# The handout numbers the three parts, and some students use the numbers alone.
NUMBER = re.compile(r"\(?([1-3a-c])[.)] ")
NUMBERED_ROLES: tuple[Role, ...] = ("purpose", "interface", "invariants")
FIRST_SIDE: dict[Role, Side] = {"inputs": "in", "outputs": "out", "interface": "in", "prose": "in"}
MAX_STATEMENTS = 300
MAX_STATEMENT_CHARACTERS = 1000


def specification(function: str, source: Source, file: str, blocks: list[Block]) -> Specification:
    spec = Specification(function=function, source=source)
    side: Side = "in"
    previous: Role | None = None
    for role, block in _labelled(function, blocks[:MAX_STATEMENTS]):
        # In prose, "It returns:" also governs the list that follows it.
        if role == "purpose" or (role != previous and (previous, role) != ("outputs", "prose")):
            side = FIRST_SIDE.get(role, "neither")
        previous = role
        page = block.region.page if block.region else None
        whole = Statement(
            file=file, line=block.line, page=page, text=block.text, passage=block.text, role=role
        )
        if not block.text or block.text.removeprefix("TODO").lstrip(": ") in _template_prompts():
            spec.blanks.append(whole)
            continue
        for sentence in SENTENCE_END.split(block.text)[:MAX_STATEMENTS]:
            kept = spec.placeholders if says("{placeholder}", sentence[:200]) else spec.statements
            pieces = _sides(sentence[:MAX_STATEMENT_CHARACTERS], role, side)
            side = pieces[-1][1]
            for text, own_side in pieces:
                if text.strip():
                    kept.append(whole.model_copy(update={"text": text, "side": own_side}))
    del spec.statements[MAX_STATEMENTS:]
    return spec


def _sides(sentence: str, role: Role, side: Side) -> list[tuple[str, Side]]:
    """The sentence, cut where it turns from what goes in to what comes out, or back."""
    if role in ("outputs", "invariants"):
        return [(sentence, side)]
    turns_out = pattern("{gives_first}" if role == "inputs" else "{gives}").search(sentence)
    turns_in = pattern("^{takes}" if role in ("purpose", "title") else "{takes}").search(sentence)
    data = _data_shape(sentence)
    if not turns_out or (
        role != "inputs" and says("{promise}", sentence[: turns_out.start()]) and side == "out"
    ):
        is_input = data or (turns_in and not says("{reference}", sentence))
        return [(sentence, "in" if is_input else side)]
    cut = 0 if says(r"\b(is|are) returned", sentence) else turns_out.start()
    if data and data.start > cut:  # "Returns this for the data Y (N, p), ..."
        return [(sentence[: data.start], "out"), (sentence[data.start :], "in")]
    return [(sentence[:cut], "in" if turns_in or data else side), (sentence[cut:], "out")]


def _data_shape(text: str) -> Found | None:
    """Only an argument has this shape."""
    return next((found for found in shapes_in(text) if found.shape == ("N", "p")), None)


def _labelled(function: str, blocks: list[Block]) -> Iterator[tuple[Role, Block]]:
    """Each piece of text without its label, and the role that is in force there."""
    role: Role = "prose"
    numbers = [number[1] for block in blocks if (number := NUMBER.match(block.text))]
    numbered = dict(zip(numbers, NUMBERED_ROLES, strict=True)) if "".join(numbers) in ("123", "abc") else {}
    has_labels = sum(split_label(block)[0] is not None for block in blocks) > 1
    for index, whole in enumerate(blocks):
        title, block = _split_title(whole, function, is_first=index == 0)
        if title:
            yield "title", whole._replace(text=title)
        if (number := NUMBER.match(block.text)) and numbered and not has_labels:
            role, block = numbered[number[1]], block._replace(text=block.text[number.end() :], emphasis="")
        if not whole.text:
            yield role, whole
        for piece in _split_at_labels(block):
            label, text = split_label(piece)
            if label == role == "invariants" and not text:  # "Permutation invariant" is no second label
                text = piece.text if piece.kind == "item" else ""
            if label or _ends_the_part(piece, role):
                role = label or "prose"
            elif role in ("purpose", "invariants") and _data_shape(text):  # the next label was not recognised
                role = "prose"
            if text:
                yield role, piece._replace(text=text)


def _split_title(block: Block, function: str, is_first: bool) -> tuple[str, Block]:
    """The function's name or signature, and what follows it."""
    if function and is_first and block.kind == "heading" and not split_label(block)[0]:
        return block.text, block._replace(text="")
    opening = OPENING.match(block.text)
    if not opening or opening[1] != function:
        return "", block
    if not (is_first or opening["call"] or opening["rest"][:1] in ":."):
        return "", block
    annotation = RETURN_ANNOTATION.match(opening["rest"])
    end = opening.start("rest") + (annotation.end() if annotation else 0)
    return block.text[:end], block._replace(text=block.text[end:].lstrip(" :.-|"), kind="line", emphasis="")


def _ends_the_part(block: Block, role: Role) -> bool:
    """A label that means nothing to the validator still ends the part above it."""
    if block.kind == "heading" or role == "title" or block.text.endswith("?"):
        return True
    is_capitalised = re.fullmatch(r"[A-Z][a-z]+( [a-z]+){0,3}[:.]?", block.emphasis)
    return bool(is_capitalised) and block.kind in ("paragraph", "line")


def _split_at_labels(block: Block) -> Iterator[Block]:
    """`Does this. Inputs: these. Invariants: those.` in one paragraph."""
    start = 0
    for stop in INLINE_LABEL.finditer(block.text):
        if stop.start() > 2 and split_label(Block(0, block.text[stop.end() : stop.end() + 100], "line"))[0]:
            yield block._replace(text=block.text[start : stop.end()].strip())
            start, block = stop.end(), block._replace(emphasis="")
    if block.text:
        yield block._replace(text=block.text[start:])


@cache
def _template_prompts() -> frozenset[str]:
    template = (ROOT / "student_template" / "specs.md").read_text("utf-8")
    return frozenset(re.findall(r"TODO: (.*)", template))
