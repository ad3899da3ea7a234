"""Figures and tables that have a numbered caption, and so may stand far from their deliverable."""

import re
from typing import NamedTuple

from grader.documents.blocks import Block
from grader.lab.report.deliverables import plain
from grader.lab.report.numbers import is_tabular

KIND = r"(?i:(fig(?:ure|\.)?|picture|plot|image|tab(?:le|\.)?)s?\.?)\s?"
NUMBER = r"\d+(?:\.\d+)?|[IVX]+\b|\b[A-H]\b"
CAPTION = re.compile(rf"{KIND}({NUMBER})[a-f]?(?: ?[.:|(—-]| ?$| (?=[A-Z]))")
SENTENCE = re.compile(r"\S+ ?\S+ (?:\(\w+\) )?[a-z]+s\b")  # "Figure 2 shows"
REFERENCE = re.compile(rf"\b{KIND}((?:(?:{NUMBER})[a-f]?(?:, | and |[-–]| to )?)+)")
MAX_SUBCAPTION = 130


class Float(NamedTuple):
    name: tuple[str, str]  # ("fig", "3")
    blocks: list[Block]
    caption: Block

    @property
    def is_figure(self) -> bool:
        return self.name[0] == "fig"


def floats_in(blocks: list[Block]) -> list[Float]:
    captions = {n: match for n, block in enumerate(blocks) if (match := _caption(block))}
    taken = set(captions)
    found = []
    for position, match in captions.items():
        name = (_kind(match[1]), match[2])
        above, below = (_body(blocks, position, step, taken, name[0] == "fig") for step in (-1, 1))
        body = above or below
        if above and below and name[0] == "tab":
            body = min(above, below, key=lambda side: _gap(blocks[position], blocks[side[0]]))
        taken.update(body)
        found.append(Float(name, [blocks[n] for n in sorted([position, *body])], blocks[position]))
    return found


def referred_to(block: Block) -> set[tuple[str, str]]:
    names = set()
    for word, listed in REFERENCE.findall(block.text[:3000]):
        kind = _kind(word)
        names |= {(kind, number) for number in re.findall(NUMBER, listed)}
        for first, last in re.findall(r"\b(\d\d?)(?:[-–]| to )(\d\d?)\b", listed):
            names |= {(kind, str(number)) for number in range(int(first), int(last))}
    return names


def _kind(word: str) -> str:
    return "tab" if word.lower().startswith("tab") else "fig"


def _caption(block: Block) -> re.Match[str] | None:
    match = CAPTION.match(block.text)
    return match if match and block.kind != "figure" and not SENTENCE.match(block.text) else None


def _body(blocks: list[Block], caption: int, step: int, taken: set[int], is_figure: bool) -> list[int]:
    """The positions of what the caption belongs to, if that lies in this direction."""
    body: list[int] = []
    passed_over: list[int] = []  # a panel's own caption, or a stray piece of a table
    position = caption + step
    while 0 <= position < len(blocks) and position not in taken and len(passed_over) < 4:
        block = blocks[position]
        is_part = block.kind == "figure" if is_figure else is_tabular(block)
        if block.kind == "figure" and not is_figure:
            return body or [position]  # a screenshot of a table
        if is_part:
            body += [*passed_over, position]
            passed_over = []
        elif _is_minor(block, is_figure):
            passed_over.append(position)
        else:
            break
        position += step
    return body


def _is_minor(block: Block, is_figure: bool) -> bool:
    if block.kind == "heading" or len(block.text) > MAX_SUBCAPTION:
        return False
    is_panel_caption = re.match(r"\(?[a-f]\)|(?:s|seed|run|start) ?=? ?\d", plain(block.text))
    return bool(is_figure and is_panel_caption) or (len(block.text) < 40 and not block.text.endswith("."))


def _gap(one: Block, other: Block) -> float:
    assert one.region and other.region
    if one.region.page != other.region.page:
        return float("inf")
    return max(other.region.top - one.region.bottom, one.region.top - other.region.bottom)
