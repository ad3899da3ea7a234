"""Divides a document among the seven functions."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import PurePosixPath

from grader.documents.blocks import Block, Document
from grader.lab.functions import FUNCTIONS
from grader.lab.specs.labels import split_label
from grader.lab.specs.shapes import shapes_in
from grader.lab.specs.tables import with_tables_labelled
from grader.lab.specs.vocabulary import says, vocabulary

NAME = re.compile(rf"(?<![\w.])({'|'.join(FUNCTIONS)})(?!\w)")
NAME_LIST = re.compile(rf"{NAME.pattern}(\(\))?(,|,? and| &| /) {NAME.pattern}")
LEAD_IN = (
    r"\W*(?i:(?:(?:function|feature|card|spec\w*|def|name|routine|for|of|[A-Z]?\d+|[a-g](?=[.)]))\b\W*){0,4})"
)
# A function's name at the start of a block, perhaps after a number or a word such as "Function".
OPENING = re.compile(rf"{LEAD_IN}({'|'.join(FUNCTIONS)})(?!\w)(?P<call>\s*\([^()]*\))?(?P<rest>.*)")
CAPTION = re.compile(rf"\W*(?:\w+\W+){{1,3}}{NAME.pattern}(?:\s?\(Y.*|\W*)")
NEXT_ITEM = re.compile(r"(?i)\W*(D ?\d{1,2}|deliverables? \d+|step (7|8|9|1\d))\b(?![.,]\d| plot)")
GLOSSARY = re.compile(r"(?i)\W*((common|shared) \w+|notation|glossary|conventions|symbols)\W*$")
IN_TEXT = 99  # the level of a section that has no heading


@dataclass
class Section:
    file: str
    functions: list[str]  # none, for text that they share
    level: int = IN_TEXT
    blocks: list[Block] = field(default_factory=list)
    has_shapes: bool = False


def sections(document: Document) -> list[Section]:
    """A function may have several: a report also names it among its checks and its answers."""
    blocks = list(with_tables_labelled(_with_blanks(document.blocks)))
    named = {name for block in blocks for name in _announced(block)}
    in_file_name = _titled(PurePosixPath(document.file).stem.replace("_", " "))
    if len(in_file_name) == 1 and len(named) < 3 and not any(block.region for block in blocks):
        return [Section(document.file, in_file_name, blocks=blocks)]
    divider = _Divider(document.file, named)
    for block in blocks:
        divider.add(block)
    if len(divider.specified) < 3:
        fallback = _by_first_mention(document.file, blocks)
        if sum(section.has_shapes for section in fallback[1:]) > len(divider.specified) + 1:
            return fallback
    return divider.sections


def _by_first_mention(file: str, blocks: list[Block]) -> list[Section]:
    """For a layout that was not recognised. A name in a list of names starts nothing."""
    found = [Section(file, [])]
    for block in blocks:
        start = 0
        for mention in NAME.finditer(block.text):
            nearby = block.text[max(mention.start() - 20, 0) : mention.end() + 20]
            if not NAME_LIST.search(nearby) and all(mention[0] not in s.functions for s in found):
                if before := block.text[start : mention.start()]:
                    found[-1].blocks.append(block._replace(text=before))
                found.append(Section(file, [mention[0]]))
                start = mention.start()
        found[-1].blocks.append(block._replace(text=block.text[start:]))
    for section in found:
        section.has_shapes = any(shapes_in(block.text) for block in section.blocks)
    return found


class _Divider:
    def __init__(self, file: str, named: set[str]) -> None:
        self.named = named  # the functions whose sections need not be recognised by a title
        self.shared = self.current = Section(file, [])
        self.sections = [self.shared]
        self.latest: dict[tuple[str, ...], Section] = {}
        self.specified: set[str] = set()  # the functions that have had a section of some substance
        self.part: Block | None = None  # a heading such as "Invariants", with each function in turn below it

    def add(self, block: Block) -> None:
        if block.kind == "heading":
            self._heading(block)
        elif self.part and (opening := OPENING.match(block.text)):
            self._resume([opening[1]], IN_TEXT, self.part)
        elif name := self._opened_by(block):
            self._open([name])
        elif NEXT_ITEM.match(block.text) or GLOSSARY.match(block.text):
            self.current = self.shared
        self.current.blocks.append(block)
        if not self.current.has_shapes and shapes_in(block.text):
            self.current.has_shapes = True
            self.specified.update(self.current.functions)

    def _open(self, functions: list[str], level: int = IN_TEXT) -> None:
        self.current = Section(self.shared.file, functions, level)
        self.sections.append(self.current)
        self.latest[tuple(functions)] = self.current

    def _resume(self, functions: list[str], level: int, part: Block) -> None:
        if tuple(functions) not in self.latest:
            self._open(functions, level)
        self.current = self.latest[tuple(functions)]
        self.current.blocks.append(part)

    def _heading(self, block: Block) -> None:
        names = _named(block.text)
        is_below = block.level > self.current.level
        is_label = split_label(block)[0] is not None
        titles = [name for name in _titled(block.text) if name not in self.named][:1]
        if names and names != self.current.functions and not (is_below and self.specified >= set(names)):
            if self.part and block.level > self.part.level:
                self._resume(names, block.level, self.part)
            else:
                self.part = None
                self._open(names, block.level)
        elif names and self.current.level == IN_TEXT:
            self.current.level = block.level
        elif is_label:
            is_above = block.level < self.current.level < IN_TEXT
            if self.part or is_above or self.current is self.shared:
                self.current, self.part = self.shared, block
        elif titles and not (is_below and self.current.has_shapes):
            self.part = None
            self._open(titles, block.level)
        elif NEXT_ITEM.match(block.text) and not names or not (is_below or names):
            self.current, self.part = self.shared, None

    def _opened_by(self, block: Block) -> str | None:
        """The function whose section starts with this block, which is no heading."""
        is_headed = self.current.level < IN_TEXT and not self.named.isdisjoint(self.current.functions)
        if opening := OPENING.match(block.text):
            name = opening[1]
            is_title = not opening["rest"].strip(" :.=-|") or "Y" in (opening["call"] or "")
            if name in self.current.functions:
                return None
            if name not in self.specified and (is_title or not is_headed):
                is_in_passing = block.kind == "line" and not is_title and opening["rest"][0] not in ":."
                return None if is_in_passing and self.current.functions else name
            if self.current is self.shared or (is_title and block.kind == "paragraph" and not is_headed):
                return name
        # A few words that end in the name, such as "Procedure 2: m_step" or "Next, m_step."
        caption = CAPTION.fullmatch(block.text)
        if caption and caption[1] not in (*self.specified, *self.current.functions) and not is_headed:
            return caption[1]
        if is_headed or block.kind in ("line", "row") or split_label(block)[0]:
            return None
        first_sentence = re.split(r"(?<=[a-z)])[.:] ", block.text)[0][:140]
        names = NAME.findall(first_sentence) or re.findall(rf"{NAME.pattern}\(Y\b", block.text[:140])
        if not names and len(first_sentence) < 60:
            names = [name for name in _titled(first_sentence[:30]) if name not in self.named]
        fresh = [name for name in names if name not in self.specified]
        if fresh and len(set(fresh)) < 3 and names[0] not in self.current.functions:
            return str(fresh[0]) if block.kind == "paragraph" or block.emphasis else None
        return None


def _with_blanks(blocks: list[Block]) -> list[Block]:
    """A heading with nothing under it gets an empty block."""
    filled = []
    for block, below in zip_longest(blocks, blocks[1:]):
        if block.text:
            filled.append(block)
        if block.kind == "heading" and (
            not below or (below.kind == "heading" and below.level <= block.level)
        ):
            filled.append(block._replace(text="", kind="paragraph", emphasis=""))
    return filled


def _announced(block: Block) -> list[str]:
    if block.kind == "heading":
        return _named(block.text)
    opening = OPENING.match(block.text)
    return (
        [opening[1]] if opening and (opening["call"] or re.match(r"$|[:.]| [A-Z]", opening["rest"])) else []
    )


def _named(heading: str) -> list[str]:
    """`mdl (uses log_likelihood)` is about mdl; `log_likelihood and mdl` is about both."""
    names = list(dict.fromkeys(NAME.findall(heading)))
    return names if NAME_LIST.search(heading) and "->" not in heading else names[:1]


def _titled(heading: str) -> list[str]:
    """The functions that a title in other words may mean, the later ones first."""
    if says(r"^(part|lab)\b|specifications", heading):
        return []
    return [name for name, words in reversed(vocabulary().functions.items()) if says(words.title, heading)]
