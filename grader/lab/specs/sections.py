"""Divides a document among the seven functions."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath

from grader.documents.blocks import Block
from grader.documents.markdown import blocks
from grader.lab.functions import FUNCTIONS
from grader.lab.specs.labels import split_label
from grader.lab.specs.models import Passage, Specification
from grader.lab.specs.passages import OPENING, passages

NAME = re.compile(rf"(?<![\w.])({'|'.join(FUNCTIONS)})(?!\w)")
TITLES = {
    "e_step": r"\be[ _-]?step\b|expectation step",
    "m_step": r"\bm[ _-]?step\b|maximi[sz]ation step",
    "log_likelihood": r"\blog[ _-]?likelihood\b",
    "run_em": r"\brun[ _-]?em\b|\bem (loop|driver)\b",
    "mdl": r"\bmdl\b|description length",
    "merge_closest": r"\bmerg(e|ing)",
    "estimate_order": r"\bestimate[ _-]?order\b|order (estimation|search|selection)",
}
MAX_BLOCKS = 5000
Owned = Iterator[tuple[list[str], Block]]  # each block, with the functions that it is about


def read_document(file: str, text: str) -> tuple[list[Specification], list[Passage]]:
    """The specifications in a document, and the text that belongs to none of them."""
    owned: dict[str, list[Block]] = {}
    for names, block in _divide(file, list(islice(blocks(text), MAX_BLOCKS))):
        for name in names or [""]:
            owned.setdefault(name, []).append(block)
    shared = passages(owned.pop("", []), "")
    return [
        Specification(function=name, file=file, line=own[0].line, passages=passages(own, name))
        for name, own in owned.items()
    ], shared


def _divide(file: str, found: list[Block]) -> Owned:
    headings = [block.text for block in found if block.kind == "heading"]
    by_name = len({name for heading in headings for name in _named(heading)}) > 1
    if by_name or len({name for heading in headings for name in _titled(heading)}) > 3:
        return _by_heading(found, by_name)
    in_file_name = _titled(PurePosixPath(file).stem.replace("_", " "))
    signatures = {match[1] for block in found if (match := OPENING.match(block.text)) and match["call"]}
    if len(in_file_name) == 1 and len(signatures) < 2:
        return ((in_file_name, block) for block in found)
    return _by_opening(found)


def _by_heading(found: list[Block], by_name: bool) -> Owned:
    current: list[str] = []
    level = 0
    for block in found:
        if block.kind == "heading" and (_is_new(block, current, level) or not split_label(block)[0]):
            named = _named(block.text)
            names = named or _titled(block.text)[:1] * (not by_name or block.level == level)
            if named or (names and (not current or block.level <= level)):
                current, level = names, block.level
            elif block.level <= level:
                current = []
        elif block.kind == "heading" and block.level < level:
            current = []
        yield current, block


def _by_opening(found: list[Block]) -> Owned:
    current: list[str] = []
    seen: Counter[str] = Counter()
    part = None  # a heading such as "Invariants", under which each function may come up in turn
    for block in found:
        if block.kind == "heading":
            part = block if split_label(block)[0] and not _named(block.text) else None
            if not part or len(seen) > 3:
                current = _named(block.text) or _titled(block.text)[:1]
        elif part and (opening := OPENING.match(block.text)):
            current = [opening[1]]
            yield current, Block(block.line, part.text, "paragraph", emphasis=part.text)
        elif name := _opens(block, seen, current):
            current = [name]
        seen.update(current)
        yield current, block


def _is_new(heading: Block, current: list[str], level: int) -> bool:
    """`Objective: log_likelihood` opens a section, though it reads like a label."""
    names = _named(heading.text)
    return bool(names) and names != current and (not current or heading.level <= level)


def _named(heading: str) -> list[str]:
    """`mdl (uses log_likelihood)` is about mdl; `log_likelihood and mdl` is about both."""
    names = list(dict.fromkeys(NAME.findall(heading)))
    return (
        names
        if re.search(rf"{NAME.pattern}(\(\))?(,| and| &| /) {NAME.pattern}", heading) and "->" not in heading
        else names[:1]
    )


def _titled(heading: str) -> list[str]:
    if re.match(r"(part|lab)\b", heading, re.IGNORECASE) and not NAME.search(heading):
        return []
    return [name for name, pattern in reversed(TITLES.items()) if re.search(pattern, heading, re.IGNORECASE)]


def _opens(block: Block, seen: Counter[str], current: list[str]) -> str | None:
    """The function whose specification starts here, in a document that has no heading for each."""
    if opening := OPENING.match(block.text):
        stands_alone = not opening["rest"].strip(" :.=-") or "Y" in (opening["call"] or "")
        is_new = seen[opening[1]] < 2
        if (stands_alone and block.kind in ("paragraph", "heading")) or (
            is_new
            and (stands_alone or block.kind != "line" or not current or opening["rest"].startswith(":"))
        ):
            return opening[1]
    if block.kind in ("paragraph", "item") and not split_label(block)[0]:
        sentence = re.split(r"(?<=[a-z)])[.:] ", block.text)[0]
        names = NAME.findall(sentence[:140]) or [
            name for name in FUNCTIONS if name in sentence.lower()[:30] and len(sentence) < 60
        ]
        names = names or re.findall(rf"{NAME.pattern}\(Y\b", block.text[:140])
        fresh = [name for name in names if name not in seen]
        if (
            fresh
            and len(set(fresh)) < 3
            and (block.kind == "paragraph" or block.emphasis)
            and not set(current) & set(names[:1])
        ):
            return str(fresh[0])
    return None
