"""Divides a document among the seven functions, and each function's text among its parts."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from grader.checks.lab import FUNCTIONS
from grader.specs.blocks import Block, blocks
from grader.specs.labels import PLACEHOLDER, split_label, template_prompts, without_todo
from grader.specs.models import Passage, Role, Specification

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
OPENING = re.compile(
    r"\W*(?i:(?:(?:function|spec(?:ification)?|def|name|routine|for|of|D?\d+|[a-g](?=[.)]))\b\W*){0,4})"
    rf"({'|'.join(FUNCTIONS)})(?!\w)(?P<call>\s*\([^()]*\))?(?P<rest>.*)"
)
MAX_BLOCKS = 5000


def read_document(file: str, text: str) -> tuple[list[Specification], list[Passage]]:
    """The specifications in a document, and the text that belongs to none of them."""
    found = [block for _, block in zip(range(MAX_BLOCKS), blocks(text), strict=False)]
    headings = [block.text for block in found if block.kind == "heading"]
    by_name = len({name for heading in headings for name in _named(heading)}) > 1
    in_file_name = _titled(PurePosixPath(file).stem.replace("_", " "))
    by_heading = by_name or len({name for heading in headings for name in _titled(heading)}) > 3
    owned: dict[str, list[Block]] = {}
    shared: list[Block] = []
    current, level = [] if by_heading or len(in_file_name) != 1 else in_file_name, 0
    whole_file = (
        bool(current) and len({m[1] for b in found if (m := OPENING.match(b.text)) and m["call"]}) < 2
    )
    for block in found:
        if whole_file:
            pass
        elif block.kind == "heading" and (_is_new(block, current, level) or not split_label(block)[0]):
            names = _named(block.text) or _titled(block.text)[:1] * (not by_name or block.level == level)
            if names and (not current or block.level <= level or _named(block.text)):
                current, level = names, block.level
            elif block.level <= level or not by_heading:
                current = []
        elif block.kind == "heading" and block.level < level:
            current = []
        elif not by_heading and (name := _opens(block, owned, current)):
            current = [name]
        for name in current:
            owned.setdefault(name, []).append(block)
        if not current:
            shared.append(block)
    specs = [
        Specification(function=name, file=file, line=own[0].line, passages=passages(own, name))
        for name, own in owned.items()
    ]
    return specs, passages(shared, "")


def read_docstring(function: str, file: str, line: int, text: str) -> Specification:
    own = passages(docstring_blocks(text, line), function)
    return Specification(function=function, file=file, line=line, is_docstring=True, passages=own)


def docstring_blocks(text: str, line: int) -> Iterable[Block]:
    first, *rest = text.expandtabs().split("\n")
    margin = min((len(row) - len(row.lstrip()) for row in rest if row.strip()), default=0)
    return blocks("\n".join([first.strip(), *(row[margin:] for row in rest)]), line)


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


def _opens(block: Block, seen: dict[str, list[Block]], current: list[str]) -> str | None:
    """The function whose specification starts here, in a document that has no heading for each."""
    if opening := OPENING.match(block.text):
        stands_alone = not opening["rest"].strip(" :.=-") or "Y" in (opening["call"] or "")
        is_new = len(seen.get(opening[1], [])) < 2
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
        fresh = [name for name in names if name not in seen]
        if (
            fresh
            and len(set(fresh)) < 3
            and (block.kind == "paragraph" or block.emphasis)
            and not set(current) & set(names[:1])
        ):
            return str(fresh[0])
    return None


def passages(own: Iterable[Block], function: str) -> list[Passage]:
    found = []
    role: Role = "prose"
    for block in own:
        opening = OPENING.match(block.text)
        if opening and opening[1] == function and (opening["call"] or not opening["rest"].strip(" :.=-")):
            # A bare list of names only repeats the handout. One with shapes says something.
            head, rest = block.text[: opening.start("rest")], opening["rest"]
            if arrow := re.match(r"\s*->[\w\s,()\[\].]*?($|:|(?= [A-Z][a-z]+ ))", rest):
                head, rest = head + arrow[0], rest[arrow.end() :]
            found.append(Passage(line=block.line, text=head, role="signature"))
            block = block._replace(text=rest.lstrip(" :.-"), emphasis="", kind="line")
            if not block.text:
                continue
        for part in _split_at_inline_labels(block):
            label, text = split_label(part)
            # A label that means nothing to the validator still ends the part above it.
            is_other_label = (
                role == "purpose"
                and part.emphasis
                or re.fullmatch(r"[A-Z][a-z]+( [a-z]+)?", part.emphasis.rstrip(":."))
            )
            if (
                label
                or part.kind == "heading"
                or role == "signature"
                or (is_other_label and (role == "purpose" or part.kind != "item"))
            ):
                role = label or "prose"
            if text or not label:
                is_placeholder = bool(PLACEHOLDER.search(text)) or without_todo(text) in template_prompts()
                found.append(Passage(line=part.line, text=text, role=role, is_placeholder=is_placeholder))
            else:  # a label with nothing after it may turn out to have nothing under it either
                found.append(Passage(line=part.line, text="", role=role, is_placeholder=True))
    return found


def _split_at_inline_labels(block: Block) -> list[Block]:
    """`Does this. Inputs: these. Invariants: those.` in one paragraph."""
    cuts = [
        match.end()
        for match in re.finditer(r"[.;] (?=[A-Z(][\w /()-]{1,30}:)", block.text)
        if split_label(Block(0, block.text[match.end() :], "line"))[0]
    ]
    spans = zip([0, *cuts], [*cuts, None], strict=True)
    return [
        block._replace(text=block.text[a:b].strip(), emphasis="" if a else block.emphasis) for a, b in spans
    ]
