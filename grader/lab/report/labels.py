"""The labels that students give their deliverables: D5, Deliverable 5, D5 & D6, (D11-D12)."""

import re

from grader.documents.blocks import Block
from grader.lab.report.deliverables import TITLES, plain

NUMBER = r"(?:1[0-3]|0?[1-9])(?!\d|\.\d)"
JOIN = r" ?(?:,|,? ?and|&|\+|/|-|to|through) ?"
LABEL = re.compile(
    rf"\bdeliv(?:erables|s)\.? {NUMBER}(?:{JOIN}d?{NUMBER})*"
    rf"|(?<!\w)(?:deliv(?:erable|\.) ?(?:#|no\.? )?d?|d[-.]?){NUMBER}(?:{JOIN}d{NUMBER}|[-/&+]{NUMBER})*"
)
NUMBERING = r"\W*(?:(?:section |part )?[\divx]+(?:\.\d+)*\W+)?"
ENDS_WITH_PAGE = re.compile(r"(?:\| |\. ?\. ?|… ?|\bp(?:age|\.) ?)\d{1,2}$")
MIN_CONTENTS_ENTRIES = 5


def labels_in(text: str) -> list[str]:
    numbers: list[int] = []
    for label in LABEL.findall(plain(text)):
        numbers += map(int, re.findall(r"\d+", label))
        for first, last in re.findall(r"(\d+) ?(?:-|to|through) ?d?(\d+)", label):
            numbers += range(int(first), int(last))
    return [name for name in TITLES if int(name[1:]) in numbers]


def opened_by(block: Block) -> list[str]:
    """The deliverables that start here. A label in the middle of a sentence only refers to one."""
    text = plain(block.text)
    if block.kind == "figure" or not (first := LABEL.search(text)):
        return []
    is_first = re.fullmatch(NUMBERING, text[: first.start()])
    if not is_first and not re.search(r"D[-.]?\d|(?i:deliv)", block.text):  # a name or a variable, such as d5
        return []
    if block.kind == "heading":
        return labels_in(re.split(r"\b(?:see|from|in|of|with)\b(?= d\d)", text)[0])
    if in_emphasis := labels_in(block.emphasis):
        return in_emphasis
    if is_first:
        is_subject = re.match(r" (?:shows|showed|is|has|gives|above|and)\b|'s", text[first.end() :])
        return [] if is_subject else labels_in(first[0])
    is_tagged_title = len(text) < 70 and re.search(r"[(\[][^()\[\]]*[)\]][.:]?$", text[first.start() - 1 :])
    return labels_in(text) if is_tagged_title and not re.search(r"\bsee\b", text) else []


def without_contents(blocks: list[Block]) -> list[Block]:
    """Drops a table of contents or a checklist: a run of short entries with nothing under them."""
    listed: set[int] = set()
    run: list[Block] = []
    for block in [*blocks, Block(0, "", "figure")]:
        text = plain(block.text)
        is_entry = bool(ENDS_WITH_PAGE.search(text) and re.search(r"[a-z]{4}|d\d", text))
        if block.kind != "figure" and (
            is_entry or (len(text) < 110 and opened_by(block) and block.kind != "heading")
        ):
            run.append(block)
            continue
        if len(run) >= MIN_CONTENTS_ENTRIES and _is_contents(run, blocks):
            listed.update(entry.line for entry in run)
        run = []
    return [block for block in blocks if block.line not in listed]


def _is_contents(run: list[Block], blocks: list[Block]) -> bool:
    """Its entries are labels, or the headings that follow. A table's rows can end in numbers too."""
    if len({name for entry in run for name in labels_in(entry.text)}) >= MIN_CONTENTS_ENTRIES:
        return True
    entries = _letters(" ".join(entry.text for entry in run))
    headings = [_letters(block.text) for block in blocks[run[-1].line :] if block.kind == "heading"]
    return sum(len(heading) > 3 and heading in entries for heading in headings) >= 0.7 * len(run)


def _letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", plain(text))
