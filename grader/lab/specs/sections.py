"""Divides a document among the seven functions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.documents.blocks import Block, Document
from grader.lab.functions import FUNCTIONS
from grader.lab.specs.labels import split_label
from grader.lab.specs.shapes import has_shape
from grader.lab.specs.tables import with_tables_labelled
from grader.lab.specs.vocabulary import says, vocabulary

NAME = re.compile(rf"(?<![\w.])({'|'.join(FUNCTIONS)})(?!\w)")
LISTED = re.compile(r"\w+(\(\))?(,|,? and| &| /) (\w+_\w+|mdl)\b")
LEAD_IN = r"\W*(?i:(?:(?:function|spec\w*|def|name|routine|for|of|[A-Z]?\d+|[a-g](?=[.)]))\b\W*){0,4})"
# A function's name at the start of a block, perhaps after a number or a word such as "Function".
OPENING = re.compile(rf"{LEAD_IN}({'|'.join(FUNCTIONS)})(?!\w)(?P<call>\s*\([^()]*\))?(?P<rest>.*)")
NEXT_FUNCTION = re.compile(rf"(?<=\.) (?=(?:\w+,? ){{0,3}}(?:{'|'.join(FUNCTIONS)})\b)")


class Prominence(IntEnum):
    NONE = 0
    MENTION = 1  # "Its partner is m_step, which ..."
    CAPTION = 2  # "Procedure 2: m_step", or "m_step takes ..."
    TITLE = 3  # "m_step:", or its signature
    HEADING = 4


class Mark(NamedTuple):
    """How a block names the functions whose section it may start."""

    functions: list[str]
    prominence: Prominence


@dataclass
class Section:
    file: str
    functions: list[str]  # none, for text that they share
    prominence: Prominence = Prominence.NONE
    blocks: list[Block] = field(default_factory=list)


def sections(document: Document) -> list[Section]:
    """A function may have several: a report also names it among its checks and its answers."""
    blocks = list(with_tables_labelled(list(_prepared(document.blocks))))
    marks = [_mark(block) for block in blocks]
    divider = _Divider(document.file, marks)
    in_file_name = _titled(PurePosixPath(document.file).stem.replace("_", " "))
    if len(in_file_name) == 1 and len(divider.named) < 3 and not any(block.region for block in blocks):
        return [Section(document.file, in_file_name, blocks=blocks)]
    for block, mark in zip(blocks, marks, strict=True):
        divider.add(block, mark)
    return divider.sections


class _Divider:
    def __init__(self, file: str, marks: list[Mark]) -> None:
        ascending = sorted(marks, key=lambda mark: mark.prominence)
        self.greatest = {name: mark.prominence for mark in ascending for name in mark.functions}
        self.named = {name for name in self.greatest if self.greatest[name] >= Prominence.TITLE}
        self.shared = self.current = Section(file, [])
        self.sections = [self.shared]
        self.specified: set[str] = set()  # the functions whose shapes have been passed
        self.part: list[Block] = []  # a heading such as "Invariants", with each function in turn below it
        self.level = 0  # of the heading that the current section stands under

    def add(self, block: Block, mark: Mark) -> None:
        is_heading = block.kind == "heading"
        is_below = is_heading and self.current.prominence == Prominence.HEADING and block.level > self.level
        if not mark.functions and not is_below and (is_heading or _is_short_title(block)):
            titled = [name for name in _titled(block.text) if name not in self.named | self.specified]
            mark = Mark(titled[:1], Prominence.HEADING if is_heading else Prominence.CAPTION)
        if mark.functions:
            if mark.functions != self.current.functions and self._opens(block, mark, is_below):
                self.part = [above for above in self.part if not is_heading or above.level < block.level]
                self.current = Section(self.shared.file, mark.functions, mark.prominence, list(self.part))
                self.sections.append(self.current)
                self.level = block.level or self.level
        elif is_heading and split_label(block)[0]:
            if self.part or self.current is self.shared or block.level < self.level:
                self.current, self.part = self.shared, [block]
        elif (is_heading and not is_below) or says("{other_section}", block.text):
            self.current, self.part = self.shared, []
        self.current.blocks.append(block)
        is_new = not self.specified.issuperset(self.current.functions)
        if is_new and (has_shape(block.text) or says("{scalar}", block.text)):
            self.specified.update(self.current.functions)

    def _opens(self, block: Block, mark: Mark, is_below: bool) -> bool:
        """A name starts a section if it is as prominent as the last one, or if that section is done."""
        is_open_ended = self.current.prominence < Prominence.HEADING
        if self.specified.issuperset(mark.functions):
            is_in_turn = is_open_ended and (bool(self.part) or mark.prominence >= self.current.prominence)
            is_beside = block.kind == "heading" and not is_below
            return is_beside or (is_in_turn and mark.prominence >= Prominence.CAPTION)
        is_done = is_open_ended and self.specified.issuperset(self.current.functions)
        greatest = self.greatest.get(mark.functions[0], Prominence.NONE)
        if mark.prominence == Prominence.MENTION:
            return is_done and greatest <= Prominence.CAPTION
        needed = min(self.current.prominence, max(greatest, Prominence.TITLE))
        return mark.prominence >= needed or (is_done and block.kind == "paragraph")


def _prepared(blocks: list[Block]) -> Iterator[Block]:
    """A paragraph is cut where it may turn to another function. An empty section gets an empty block."""
    for block, below in zip_longest(blocks, blocks[1:]):
        first, *others = NEXT_FUNCTION.split(block.text)
        if others and block.kind == "paragraph" and has_shape(first):
            yield block._replace(text=first)
            yield from (block._replace(text=text, emphasis="") for text in others)
        elif block.text:
            yield block
        is_last_of_its_level = not below or (below.kind == "heading" and below.level <= block.level)
        if block.kind == "heading" and is_last_of_its_level:
            yield block._replace(text="", kind="paragraph", emphasis="")


def _mark(block: Block) -> Mark:
    name = NAME.search(block.text)
    if not name:
        return Mark([], Prominence.NONE)
    is_listed = LISTED.match(block.text, name.start())
    if block.kind == "heading":  # `mdl (uses log_likelihood)` is about mdl alone
        is_about_all = is_listed and "->" not in block.text
        return Mark(NAME.findall(block.text) if is_about_all else [name[0]], Prominence.HEADING)
    before, after = block.text[: name.start()], block.text[name.end() :]
    if is_listed or len(before) > 140 or split_label(block)[0] not in (None, "purpose", "title"):
        return Mark([], Prominence.NONE)
    opening = OPENING.match(block.text)
    is_set_off = re.match(r" ?($|[:.|=]|- |\(Y\b|\)|,\S|[A-Z])", after) or name[0] in block.emphasis
    if opening and is_set_off:
        return Mark([name[0]], Prominence.TITLE)
    if opening or (is_set_off and len(before.split()) <= 4 and not says("{reference}", before + name[0])):
        return Mark([name[0]], Prominence.CAPTION)
    return Mark([name[0]], Prominence.MENTION)


def _is_short_title(block: Block) -> bool:
    return block.kind == "paragraph" and len(block.emphasis or block.text.partition(":")[0]) < 40


def _titled(heading: str) -> list[str]:
    """The functions that a title in other words may mean, the later ones first."""
    if says(r"^(part|lab)\b|specifications", heading):
        return []
    functions = reversed(vocabulary().functions.items())
    return [name for name, words in functions if says(words.title, heading[:60])]
