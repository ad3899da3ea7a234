"""Gives each block of a report's running text an owner: by its label, or else by what it says."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from grader.documents.blocks import Block, Kind
from grader.lab.report.cues import CUES, likeness
from grader.lab.report.deliverables import SPECIFIED_IN, WITH_PLOT, siblings_of
from grader.lab.report.labels import opened_by

NOTHING = ""  # the owner of a title page, or of an appendix of code
SPECIFICATIONS = "D3"  # owns both sets until they are told apart by their functions' names
SEQUENCE = [NOTHING, *CUES]
# What it costs, against the likeness of the blocks, to move on to another deliverable.
MOVE_AT_HEADING = 1.0
MOVE_TO_SIBLING = 1.5
MOVE_AT_FIGURE = 4.0
MOVE_ELSEWHERE = 7.0
MOVE_IN_MID_SENTENCE = 20.0
SKIP_AHEAD = 1.0
GO_BACK = 2.5
JUST_AFTER_HEADING = 1.0  # more, for a move to a sibling
HOPELESS = 2 * MOVE_ELSEWHERE  # an owner this far behind the best is not followed up
LABELLED_BONUS = 1.0  # for each block that stays under its label
# What a figure adds to its likeness. D2, D4 and D6 may be pictures of handwriting, or of a screen.
FIGURE_BONUS = dict.fromkeys(WITH_PLOT, 1.0) | {"D2": 0.0, "D4": 0.0, "D6": 0.0, NOTHING: -1.0}
FIGURE_OUT_OF_PLACE = -4.0
BELOW_ANY_HEADING = 7  # the level of a label that opens a paragraph


class Choice(NamedTuple):
    """Whose a block may be."""

    labelled: list[str]  # by the last label above it
    others: list[str]


def owners_of(blocks: list[Block]) -> list[str]:
    owners = _best_owners(blocks, list(_choices(blocks)))
    for n, block in enumerate(blocks):
        is_last = n + 1 == len(blocks)
        ends_its_part = is_last or (blocks[n + 1].kind == "heading" and owners[n + 1] != owners[n])
        if ends_its_part and _is_bare_title(block, owners[n]):
            owners[n] = NOTHING
    return owners


def _is_bare_title(block: Block, owner: str) -> bool:
    """Such as that of a part, whose first section follows at once."""
    if block.kind != "heading" or opened_by(block):
        return False
    return owner == NOTHING or not likeness(block.text, owner)


def _as_owners(labels: list[str]) -> list[str]:
    return list(dict.fromkeys(SPECIFICATIONS if name in SPECIFIED_IN else name for name in labels))


def _choices(blocks: list[Block]) -> Iterator[Choice]:
    opened = [_as_owners(opened_by(block)) for block in blocks]
    unlabelled = [name for name in SEQUENCE if not any(name in labels for labels in opened)]
    current: list[str] = []  # the last labels
    of_section: list[str] = []  # those of the section that they stand in, which may name more
    level = 0  # of that section's heading
    has_left = True  # a heading with no label has ended that section
    is_past_heading = False  # any heading has come since the last labels
    for block, labels in zip(blocks, opened, strict=True):
        if labels:
            if block.kind == "heading" or not set(labels) <= set(of_section):
                of_section, level = labels, block.level or BELOW_ANY_HEADING
            current, has_left, is_past_heading = labels, False, False
            yield Choice(labels, [])
            continue
        if block.kind == "heading":
            is_past_heading = True
            has_left = has_left or block.level <= level
        if has_left:
            others = list(unlabelled)
        else:
            others = of_section + [name for name in unlabelled if current[0] in siblings_of(name)]
        if is_past_heading:  # specifications are often in an appendix, with a pointer under their label
            others.append(SPECIFICATIONS)
        yield Choice(current, [name for name in dict.fromkeys(others) if name not in current])


def _fit(block: Block, owner: str) -> float:
    score = 0.0 if owner == NOTHING else likeness(block.text, owner, is_heading=block.kind == "heading")
    if block.kind == "figure":
        score += FIGURE_BONUS.get(owner, FIGURE_OUT_OF_PLACE)
    return score


class Gap(NamedTuple):
    """What stands on either side of a place where the owner may change."""

    after_heading: bool
    next_kind: Kind
    runs_on: bool


@cache
def _costs_of_moves(gap: Gap) -> dict[str, dict[str, float]]:
    """By the target, and then by the source."""
    return {
        target: {source: _cost_of_move(source, target, gap) for source in SEQUENCE} for target in SEQUENCE
    }


def _cost_of_move(source: str, target: str, gap: Gap) -> float:
    if source == target:
        return 0.0
    if source == SPECIFICATIONS and gap.runs_on:
        cost = MOVE_IN_MID_SENTENCE
    elif gap.next_kind == "heading" or (source, target) == (NOTHING, "D1"):
        cost = MOVE_AT_HEADING
    elif target in siblings_of(source):
        cost = MOVE_TO_SIBLING + JUST_AFTER_HEADING if gap.after_heading else MOVE_TO_SIBLING
    elif gap.next_kind == "figure" and not gap.after_heading:
        cost = MOVE_AT_FIGURE
    else:
        cost = MOVE_ELSEWHERE
    steps = SEQUENCE.index(target) - SEQUENCE.index(source)
    if steps == 1:
        return cost
    return cost + (GO_BACK if steps < 0 else SKIP_AHEAD)


def _runs_on(before: Block, block: Block) -> bool:
    """A listing's next line, or the rest of a sentence after a page's end."""
    if before.kind == block.kind == "line":
        return True
    return block.kind == "paragraph" and block.text[:1].islower() and before.text[-1:].isalnum()


def _best_owners(blocks: list[Block], choices: list[Choice]) -> list[str]:
    """The owners that fit the blocks best with the fewest moves, by Viterbi's algorithm."""
    totals = {NOTHING: 0.0}
    sources: list[dict[str, str]] = []
    before = Block(0, "", "paragraph")
    for block, (labelled, others) in zip(blocks, choices, strict=True):
        costs = _costs_of_moves(Gap(before.kind == "heading", block.kind, _runs_on(before, block)))
        best = max(totals.values())
        hopeful = [(owner, total) for owner, total in totals.items() if total > best - HOPELESS]
        totals, came_from = {}, {}
        for target in labelled + others:
            arrivals = {source: total - costs[target][source] for source, total in hopeful}
            # A tie goes to the earlier deliverable, so that the rest of a table stays with its start.
            came_from[target] = max(arrivals, key=arrivals.__getitem__)
            total = arrivals[came_from[target]]
            if len(labelled) + len(others) > 1:
                total += _fit(block, target)
            totals[target] = total + (LABELLED_BONUS if target in labelled else 0)
        sources.append(came_from)
        before = block
    owners = [max(totals, key=totals.__getitem__)]
    for came_from in reversed(sources):
        owners.append(came_from[owners[-1]])
    return owners[:-1][::-1]  # without the NOTHING from which the path starts
