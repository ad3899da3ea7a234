"""Cuts one function's text into statements, each with the role of the label above it."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from grader.documents.blocks import Block
from grader.installation import ROOT
from grader.lab.specs.labels import split_label
from grader.lab.specs.models import Specification, Statement
from grader.lab.specs.names import OPENING
from grader.lab.specs.shapes import shapes_in
from grader.lab.specs.sources import Place
from grader.lab.specs.vocabulary import Role, says

ABBREVIATIONS = ("eq", "eqs", "eqn", "eqns", "e.g", "i.e", "incl", "pos", "neg")
NOT_ABBREVIATED = "".join(rf"(?<!\b(?i:{re.escape(word)})\. )" for word in ABBREVIATIONS)
FULL_STOP = rf"\. (?<=...[^.]\. ){NOT_ABBREVIATED}(?=\w|->|\((?:\w|iii?)\))"  # not that of "1. " or "... "
BEFORE_A_LABEL = r"(?:;| -) (?=[A-Za-z][\w /-]{1,20}:)| (?<=\) )(?=[A-Z]\w+(?::|\. )|[A-Z]{4,} )| (?=assert )"
SENTENCE_END = re.compile(f"{FULL_STOP}|{BEFORE_A_LABEL}")
BRACKETED_LIST = re.compile(r"^\[([^][]+ [a-z]{3,} [^][]+)\]$")  # of phrases, as in YAML
CODE = re.compile(r"def \w+\(|import \w+|from \S+ import ")
MAX_STATEMENTS = 300
MAX_STATEMENT_CHARACTERS = 1000


def specification(function: str, place: Place) -> Specification:
    statements, blanks, placeholders = [], [], []
    for role, text, block in islice(_labelled(function, place.section.blocks), MAX_STATEMENTS):
        page = block.region.page if block.region else None
        statement = Statement(
            file=place.section.file, line=block.line, page=page, text=text, passage=block.text, role=role
        )
        if not text or block.text.removeprefix("TODO").lstrip(": ") in _template_prompts():
            blanks.append(statement)
        elif says("{placeholder}", text):
            placeholders.append(statement)
        else:
            statements.append(statement)
    return Specification(
        function=function,
        source=place.source,
        regions=place.regions,
        statements=statements,
        blanks=blanks,
        placeholders=placeholders,
        shared=place.glossary,
    )


def _labelled(function: str, blocks: list[Block]) -> Iterator[tuple[Role, str, Block]]:
    """Each sentence without its label, the role that is in force there, and its block."""
    role: Role = "prose"
    for index, whole in enumerate(blocks):
        title, block = _split_title(whole, function, is_first=index == 0)
        if title:
            yield "title", title, whole
        if not whole.text:
            yield role, "", whole
        for sentence in filter(None, SENTENCE_END.split(block.text)):
            piece = block._replace(text=sentence[:MAX_STATEMENT_CHARACTERS])
            label, text = split_label(piece)
            if label == role == "invariants" and piece.kind == "item" and not text:
                text = sentence  # "Permutation invariant" is no second label
            if label or _ends_the_part(piece, role):
                role = label or "prose"
            if role not in ("inputs", "interface") and _has_data_shape(text):  # a label was missed or misread
                role = "prose"
            if text:
                yield role, BRACKETED_LIST.sub(r"\1", text), whole
            block = block._replace(kind="line", emphasis="")


def _split_title(block: Block, function: str, is_first: bool) -> tuple[str, Block]:
    """The function's name or signature, and what follows it."""
    if is_first and block.kind == "heading" and not split_label(block)[0]:
        return block.text, block._replace(text="")
    opening = OPENING.match(block.text)
    if not opening or opening[1] != function:
        return "", block
    rest = block._replace(text=opening["rest"].lstrip(" :.-|"), kind="line", emphasis="")
    return block.text[: opening.start("rest")], rest


def _ends_the_part(block: Block, role: Role) -> bool:
    """A label that means nothing to the validator still ends the part above it, and so does a listing."""
    if block.kind == "heading" or role == "title" or block.text.endswith("?") or CODE.match(block.text):
        return True
    return block.kind != "item" and bool(re.fullmatch(r"[A-Z][a-z]+( [a-z]+){0,3}[:.]?", block.emphasis))


def _has_data_shape(text: str) -> bool:
    """Only an argument has this shape."""
    return any(found.is_plain and found.shape == ("N", "p") for found in shapes_in(text))


@cache
def _template_prompts() -> frozenset[str]:
    template = (ROOT / "student_template" / "specs.md").read_text("utf-8")
    return frozenset(re.findall(r"TODO: (.*)", template))
