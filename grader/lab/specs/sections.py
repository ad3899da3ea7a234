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
SETS_OFF = re.compile(r" ?($|[:.|=]|- |\(Y\b|\)|,\S|[A-Z])")  # after a name that is not part of a sentence
OPERATOR = re.compile(r"(\+ ?|[\s(]-|\w [<>=]= | [<>] )$")
MAX_CHARACTERS_BEFORE_NAME = 140
MAX_WORDS_BEFORE_CAPTION = 4
MAX_TITLE_CHARACTERS = 40


class Prominence(IntEnum):
    NONE = 0
    MENTION = 1  # "Its partner is m_step, which ..."
    CAPTION = 2  # "Procedure 2: m_step", or "m_step takes ..."
    TITLE = 3  # "m_step:", or its signature
    HEADING = 4


class Mark(NamedTuple):
    """How a block names the function whose section it may start."""

    function: str | None
    prominence: Prominence


NO_MARK = Mark(None, Prominence.NONE)


@dataclass
class Section:
    file: str
    function: str | None  # None for text that they share
    prominence: Prominence = Prominence.NONE
    blocks: list[Block] = field(default_factory=list)


def sections(document: Document) -> list[Section]:
    """A function may have several: a report also names it among its checks and its answers."""
    blocks = list(with_tables_labelled(list(_prepared(document.blocks))))
    marks = [_mark(block) for block in blocks]
    divider = _Divider(document.file, marks)
    in_file_name = _meant_by(PurePosixPath(document.file).stem.replace("_", " "))
    if len(in_file_name) == 1 and len(divider.titled) < 3 and not any(block.region for block in blocks):
        return [Section(document.file, in_file_name[0], blocks=blocks)]
    for block, mark in zip(blocks, marks, strict=True):
        divider.add(block, mark)
    return divider.sections


class _Divider:
    def __init__(self, file: str, marks: list[Mark]) -> None:
        self.titled = {mark.function for mark in marks if mark.prominence >= Prominence.TITLE}
        self.headed = {mark.function for mark in marks if mark.prominence == Prominence.HEADING}
        self.shared = self.current = Section(file, None)
        self.sections = [self.shared]
        self.specified: set[str | None] = {None}  # the functions whose shapes have been passed
        self.part: list[Block] = []  # a heading such as "Invariants", with each function in turn below it
        self.level = 0  # of the heading that the current section stands under

    def add(self, block: Block, mark: Mark) -> None:
        is_heading = block.kind == "heading"
        is_below = is_heading and self.current.prominence == Prominence.HEADING and block.level > self.level
        if not mark.function and not is_below and (title := _title(block)):
            meant = [name for name in _meant_by(title) if name not in self.titled | self.specified]
            if meant:
                mark = Mark(meant[0], Prominence.HEADING if is_heading else Prominence.CAPTION)
        if mark.function:
            if mark.function != self.current.function and self._opens(block, mark, is_below):
                self.part = [above for above in self.part if not is_heading or above.level < block.level]
                self.current = Section(self.shared.file, mark.function, mark.prominence, list(self.part))
                self.sections.append(self.current)
                self.level = block.level or self.level
        elif is_heading and split_label(block)[0]:
            if self.part or self.current is self.shared or block.level < self.level:
                self.current, self.part = self.shared, [block]
        elif (is_heading and not is_below) or says("{other_section}", block.text):
            self.current, self.part = self.shared, []
        self.current.blocks.append(block)
        if self.current.function not in self.specified and (
            has_shape(block.text) or says("{scalar}", block.text)
        ):
            self.specified.add(self.current.function)

    def _opens(self, block: Block, mark: Mark, is_below: bool) -> bool:
        """A name starts a section if it is as prominent as the last one, or if that section is done."""
        is_as_prominent = mark.prominence >= max(self.current.prominence, Prominence.CAPTION)
        if mark.function in self.specified:
            return is_as_prominent and not is_below
        is_done = self.current.prominence < Prominence.HEADING and self.current.function in self.specified
        if mark.prominence == Prominence.MENTION:
            return is_done and mark.function not in self.titled
        is_its_best = mark.prominence == Prominence.TITLE and mark.function not in self.headed
        return is_as_prominent or is_its_best or (is_done and block.kind == "paragraph")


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
        return NO_MARK
    if block.kind == "heading":
        return Mark(name[0], Prominence.HEADING)
    before, after = block.text[: name.start()], block.text[name.end() :]
    is_in_a_part = split_label(block)[0] not in (None, "purpose", "title")
    is_in_a_formula = OPERATOR.search(before)
    is_listed = LISTED.match(block.text, name.start())
    if is_in_a_part or is_in_a_formula or is_listed or len(before) > MAX_CHARACTERS_BEFORE_NAME:
        return NO_MARK
    opening = OPENING.match(block.text)
    is_set_off = SETS_OFF.match(after) or name[0] in block.emphasis
    if opening and is_set_off:
        return Mark(name[0], Prominence.TITLE)
    if opening or (is_set_off and len(before.split()) <= MAX_WORDS_BEFORE_CAPTION):
        return Mark(name[0], Prominence.CAPTION)
    return Mark(name[0], Prominence.MENTION)


def _title(block: Block) -> str:
    """A heading, or the few words that open a paragraph in bold or before a colon."""
    if block.kind == "heading":
        return block.text
    opening = block.emphasis or block.text.partition(":")[0]
    return opening if block.kind == "paragraph" and len(opening) <= MAX_TITLE_CHARACTERS else ""


def _meant_by(heading: str) -> list[str]:
    """The functions that a title in other words may mean, the later ones first."""
    if says(r"^(part|lab)\b|specifications", heading):
        return []
    functions = reversed(vocabulary().functions.items())
    return [name for name, words in functions if says(words.title, heading[:60])]
