"""Shares text and figures among the deliverables of one experiment, where they lack labels of their own."""

from grader.documents.blocks import Block
from grader.lab.handout import NUM_RUNS, RANDOM_STARTS
from grader.lab.report.cues import likeness
from grader.lab.report.deliverables import OF_STEP_8, OF_STEP_9, OF_STEP_10, SIBLINGS, Located
from grader.lab.report.numbers import is_tabular
from grader.lab.report.text import figures_among, in_reading_order

CLEARLY_ABOUT = 4.0  # a likeness
WIDE = 1.9  # a figure this many times as wide as it is high has several panels


def share_among_siblings(located: Located, labelled: set[str], floating: set[int]) -> None:
    """`floating` has the lines of the blocks that a caption has placed."""
    for siblings in SIBLINGS:
        _share_text(located, siblings, labelled)
    if not {"D5", "D7"} <= labelled:
        _share_two_plots(located, OF_STEP_8, floating)
    _share_plots_of_starts(located, labelled)
    if not {"D11", "D12"} <= labelled:
        _share_two_plots(located, OF_STEP_10, floating)
    _find_screenshot(located, labelled)


def _share_text(located: Located, siblings: tuple[str, ...], labelled: set[str]) -> None:
    """One paragraph may answer for several of them."""
    text = [block for name in siblings for block in located[name] if block.kind != "figure"]
    for name in siblings:
        if name not in labelled:
            located[name] += [block for block in text if likeness(block.text, name) >= CLEARLY_ABOUT]


def _share_two_plots(located: Located, siblings: tuple[str, ...], floating: set[int]) -> None:
    """Where two plots stand under one heading, their order tells them apart better than words do."""
    first, last = siblings[0], siblings[-1]
    if figures_among(located[first]) and figures_among(located[last]):
        return
    figures = _figures_of(located, siblings)
    if "D6" in siblings and not any(map(is_tabular, located["D6"])):  # its picture is its table
        figures = [block for block in figures if block not in located["D6"]]
    loose = [block for block in figures if block.line not in floating]
    if len(figures) == 1 and _is_wide(figures[0]):
        _reassign(located, siblings, {first: figures, last: figures})
    elif len(figures) == 2:
        _reassign(located, siblings, {first: figures[:1], last: figures[1:]})
    elif len(loose) > 1:
        _reassign(located, siblings, {first: loose[:1], last: loose[-1:]})


def _share_plots_of_starts(located: Located, labelled: set[str]) -> None:
    """The one plot of the curves comes before the scatter plots, which may be in one figure."""
    figures = _figures_of(located, OF_STEP_9)
    lacks_one = not (figures_among(located["D8"]) and figures_among(located["D9"]))
    are_labelled = set(OF_STEP_9) <= labelled
    if len(figures) == NUM_RUNS:
        is_wrongly_shared = lacks_one or not are_labelled
    else:
        is_wrongly_shared = lacks_one and not are_labelled and len(figures) not in (0, 1, RANDOM_STARTS)
    if is_wrongly_shared:
        curves, *scatters = figures
        if not located["D9"]:
            located["D9"] = [block for block in located["D8"] if block.line > scatters[0].line]
        _reassign(located, OF_STEP_9, {"D8": [curves], "D9": scatters})


def _find_screenshot(located: Located, labelled: set[str]) -> None:
    """If D6 has no table, a second picture beside D7's or D5's plot is one."""
    if figures_among(located["D6"]) or any(map(is_tabular, located["D6"])):
        return
    before, after = _figures_of(located, ("D5",)), _figures_of(located, ("D7",))
    if len(after) > 1 and not {"D6", "D7"} <= labelled:
        located["D6"].append(after[0])
    elif len(before) > 1 and not {"D5", "D6"} <= labelled:
        located["D6"].append(before[-1])


def _figures_of(located: Located, names: tuple[str, ...]) -> list[Block]:
    return in_reading_order([block for name in names for block in figures_among(located[name])])


def _reassign(located: Located, siblings: tuple[str, ...], shares: Located) -> None:
    moved = {block.line for share in shares.values() for block in share}
    for name in siblings:
        located[name] = [block for block in located[name] if block.line not in moved] + shares.get(name, [])


def _is_wide(figure: Block) -> bool:
    assert figure.region
    return figure.region.right - figure.region.left > WIDE * (figure.region.bottom - figure.region.top)
