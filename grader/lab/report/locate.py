"""Divides a report among the deliverables."""

import re

from grader.documents.blocks import Block
from grader.lab.handout import NUM_RUNS, RANDOM_STARTS
from grader.lab.report.deliverables import (
    SIBLINGS,
    SPECIFIED_IN,
    TITLES,
    WITH_PLOT,
    likeness,
    plain,
    siblings_of,
)
from grader.lab.report.floats import Float, floats_in, referred_to
from grader.lab.report.labels import labels_in, opened_by, without_contents
from grader.lab.report.numbers import is_tabular
from grader.lab.report.patterns import FUNCTION
from grader.lab.report.sections import NOTHING, owners_of

WITH_TABLE = ("D3", "D4", "D6", "D7", "D8", "D12")
IN_PLACE_BONUS = 2.0  # for a float that stays where it stands
REFERRED_BONUS = 0.5
SECOND_FIGURE_COST = 2.0
CLEARLY_ABOUT = 4.0
WIDE = 1.9  # a figure this many times as wide as it is high has several panels
IN_PART_2 = re.compile(rf"\b(?:{'|'.join(SPECIFIED_IN['D10'])})\b")
OPENS_PART_1 = re.compile(
    rf"\W*(?:(?:func\w*|def|spec\w*|contract|name|of|for|\w|[\d.]+)\W+){{0,3}}(?:{FUNCTION})\b(?!,)"
)

Located = dict[str, list[Block]]


def locate(blocks: list[Block]) -> Located:
    """Each deliverable's blocks, in reading order. A block may belong to several."""
    blocks = without_contents(blocks)
    floats = floats_in(blocks)
    floating = {block.line for item in floats for block in item.blocks}
    text = [block for block in blocks if block.line not in floating]
    owned = list(zip(text, owners_of(text), strict=True))
    labelled = {labels[0] for block in text if len(labels := opened_by(block)) == 1}

    located: Located = {name: [] for name in [NOTHING, *TITLES]}
    for block, owner in owned:
        for name in opened_by(block) or [owner]:
            located[name].append(block)
    references = [(owner, referred_to(block)) for block, owner in owned] if floats else []
    for item in floats:
        before = [owner for block, owner in owned if block.line < item.caption.line]
        referrers = [owner for owner, names in references if item.name in names]
        for name in _owners_of_float(item, referrers, before[-1] if before else NOTHING, located, labelled):
            located[name] += item.blocks
    _split_specifications(located)
    for siblings in SIBLINGS:
        if not set(siblings) <= labelled:
            _share_text(located, siblings, labelled)
        if siblings[0] == "D8":
            _share_figures_of_starts(located, labelled)
        elif not {siblings[0], siblings[-1]} <= labelled:
            _share_figures(located, siblings, floating)
    _find_screenshot(located, labelled)
    return {name: _in_order(located[name]) for name in TITLES}


def has_spare_figures(blocks: list[Block], located: Located) -> bool:
    """A figure is nobody's, or a deliverable holds more than it needs. One of them may be another's plot."""
    owned = {block.line for own in located.values() for block in own}
    needed = dict.fromkeys(WITH_PLOT, 1) | {"D9": RANDOM_STARTS}
    has_surplus = any(len(figures_among(located[name])) > count for name, count in needed.items())
    return has_surplus or any(block.line not in owned for block in figures_among(blocks))


def figures_among(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if block.kind == "figure"]


def _in_order(blocks: list[Block]) -> list[Block]:
    by_line = {block.line: block for block in blocks}
    return [by_line[line] for line in sorted(by_line)]


def _owners_of_float(
    item: Float, referrers: list[str], in_place: str, located: Located, labelled: set[str]
) -> list[str]:
    if labels := labels_in(item.caption.text):
        return labels
    kinds = WITH_PLOT if item.is_figure else WITH_TABLE
    referrers = [name for name in dict.fromkeys(referrers) if name not in (NOTHING, "D13")]

    def fit(name: str) -> float:
        inside = [likeness(block.text, name) for block in item.blocks if block is not item.caption]
        score = likeness(item.caption.text, name) + max(inside, default=0)
        if item.is_figure and name != "D9" and figures_among(located[name]):
            score -= SECOND_FIGURE_COST
        if name in referrers:
            return score + REFERRED_BONUS
        return score + IN_PLACE_BONUS if name == in_place and not referrers else score

    if not referrers:
        return [max([*kinds, in_place] if in_place else kinds, key=fit)]
    # One paragraph may refer to the floats of all its siblings that have no label of their own.
    owners = []
    for name in referrers:
        rivals = [other for other in siblings_of(name) if other in kinds and other not in labelled]
        owners.append(max([name, *rivals] if name in kinds else rivals or [name], key=fit))
    return list(dict.fromkeys(owners)) if item.is_figure else [max(owners, key=fit)]


def _split_specifications(located: Located) -> None:
    both = _in_order(located["D3"] + located["D10"])
    located["D3"], located["D10"] = [], []
    current = "D3"
    waiting: list[Block] = []  # headings, which go with what follows them
    for block in both:
        labels = [name for name in opened_by(block) if name in SPECIFIED_IN]
        if opened := _specification_opened(block):
            current = opened
        elif labels:
            current = labels[0]
        elif block.kind == "heading":
            waiting.append(block)
            continue
        for name in labels or [current]:
            located[name] += [*waiting, block]
        waiting = []


def _specification_opened(block: Block) -> str | None:
    """The functions of Part 2 are built on those of Part 1, so only their names need no title to count."""
    text = plain(block.text)
    if IN_PART_2.search(text[:40]):
        return "D10"
    is_title = block.kind == "heading" or block.emphasis
    return "D3" if is_title and OPENS_PART_1.match(text) and block.kind != "item" else None


def _share_text(located: Located, siblings: tuple[str, ...], labelled: set[str]) -> None:
    """One paragraph may answer for several of them."""
    text = [block for name in siblings for block in located[name] if block.kind != "figure"]
    for name in siblings:
        if name not in labelled:
            located[name] += [block for block in text if likeness(block.text, name) >= CLEARLY_ABOUT]


def _share_figures(located: Located, siblings: tuple[str, ...], floating: set[int]) -> None:
    """Where two plots stand under one heading, their order tells them apart better than words do."""
    first, last = siblings[0], siblings[-1]
    if figures_among(located[first]) and figures_among(located[last]):
        return
    figures = _in_order([block for name in siblings for block in figures_among(located[name])])
    if "D6" in siblings and not any(map(is_tabular, located["D6"])):  # its picture is its table
        figures = [block for block in figures if block not in located["D6"]]
    loose = [block for block in figures if block.line not in floating]
    if len(figures) == 1 and _is_wide(figures[0]):
        _reassign(located, siblings, {first: figures, last: figures})
    elif len(figures) == 2:
        _reassign(located, siblings, {first: figures[:1], last: figures[1:]})
    elif len(loose) > 1:
        _reassign(located, siblings, {first: loose[:1], last: loose[-1:]})


def _share_figures_of_starts(located: Located, labelled: set[str]) -> None:
    """The one plot of the curves comes before the scatter plots, which may be in one figure."""
    figures = _in_order(figures_among(located["D8"] + located["D9"]))
    lacks_one = not (figures_among(located["D8"]) and figures_among(located["D9"]))
    are_labelled = {"D8", "D9"} <= labelled
    if len(figures) == NUM_RUNS:
        is_wrongly_shared = lacks_one or not are_labelled
    else:
        is_wrongly_shared = lacks_one and not are_labelled and len(figures) not in (0, 1, RANDOM_STARTS)
    if is_wrongly_shared:
        if not located["D9"]:
            located["D9"] = [block for block in located["D8"] if block.line > figures[1].line]
        _reassign(located, ("D8", "D9"), {"D8": figures[:1], "D9": figures[1:]})


def _reassign(located: Located, siblings: tuple[str, ...], shares: Located) -> None:
    moved = {block.line for share in shares.values() for block in share}
    for name in siblings:
        located[name] = [block for block in located[name] if block.line not in moved] + shares.get(name, [])


def _find_screenshot(located: Located, labelled: set[str]) -> None:
    """If D6 has no table, a second picture beside D5's or D7's plot is one."""
    if any(is_tabular(block) or block.kind == "figure" for block in located["D6"]):
        return
    for name, position in (("D7", 0), ("D5", -1)):
        figures = _in_order(figures_among(located[name]))
        if len(figures) > 1 and not {name, "D6"} <= labelled:
            located["D6"].append(figures[position])
            return


def _is_wide(figure: Block) -> bool:
    assert figure.region
    return figure.region.right - figure.region.left > WIDE * (figure.region.bottom - figure.region.top)
