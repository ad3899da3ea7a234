"""What one screen shows: each card with the student's work, and what that should be."""

from typing import NamedTuple

from grader.answers import questions
from grader.desk.cards import Card
from grader.desk.classroom import Classroom
from grader.lab.plots import deliverable_plots
from grader.marking.decision import Decision, covers
from grader.marking.ledger import Mark
from grader.marking.scheme import RubricItem, rubric_name
from grader.plots import Plot
from grader.result import EARNS_POINTS, CheckResult, Region, Result

MAX_REGIONS = 6
MAX_COMMENTS_OFFERED = 50


class Standing(NamedTuple):
    """Of the checks that one item covers."""

    checks: list[CheckResult]
    points: float
    maximum: float
    is_open: bool
    suggested: float | None


class Expected(NamedTuple):
    heading: str
    plots: list[Plot]


class Tile(NamedTuple):
    card: Card
    label: str
    digest: str
    standing: Standing
    lead: CheckResult
    regions: list[Region]
    has_pdf: bool
    mark: Mark | None
    decision: Decision
    rubric: dict[int, RubricItem]
    model_answer: list[str]
    comments: list[str]  # those given before, to reuse
    opens_group: bool
    expected: Expected | None


def standing(result: Result, item: str) -> Standing:
    checks = [check for check in result.checks if covers(item, check.id) and check.max_points]
    in_review = [check for check in checks if check.status == "review"]
    points = sum(check.points for check in checks) + sum(
        a.points for a in result.adjustments if a.item == item
    )
    has_suggestion = in_review and all(check.suggested is not None for check in in_review)
    suggested = points + sum(check.suggested or 0 for check in in_review) if has_suggestion else None
    return Standing(checks, points, sum(check.max_points for check in checks), bool(in_review), suggested)


def tiles(classroom: Classroom, cards: list[Card], hides_names: bool) -> list[Tile]:
    found: list[Tile] = []
    for card in cards:
        submission, item, group = card
        graded = classroom.whole(submission)
        own = standing(graded.result, item)
        if not own.checks:  # a batch has graded it again since the queue was made
            continue
        lead = next((check for check in own.checks if check.status not in EARNS_POINTS), own.checks[0])
        mark, place = (classroom.ledger.latest(submission, name) for name in (item, f"place:{item}"))
        is_placed = place and place.decision and place.digest == graded.digest
        regions = list(place.decision.regions) if is_placed and place and place.decision else lead.regions
        opens_group = not found or found[-1].card.group != group or not group
        shipped = questions().get(rubric_name(item))
        found.append(
            Tile(
                card,
                classroom.label(submission, hides_names),
                classroom.graded[submission].digest,
                own,
                lead,
                regions[:MAX_REGIONS],
                any(name.lower().endswith(".pdf") for name in graded.result.files),
                mark,
                mark.decision if mark and mark.decision else Decision(),
                classroom.course.scheme.rubric(item),
                shipped.model_answer if shipped else [],
                classroom.ledger.comments(item)[:MAX_COMMENTS_OFFERED],
                opens_group,
                _expected(classroom, card)
                if opens_group and item.endswith(".plot") and lead.suggested is None
                else None,
            )
        )
    return found


def _expected(classroom: Classroom, card: Card) -> Expected | None:
    evidence = classroom.course.store.evidence(card.submission)
    plots = deliverable_plots(card.item.split(".")[1], evidence) if evidence else []
    if not evidence or not plots:
        return None
    if not evidence.is_own_data:
        return Expected("On the grader's draw, since this student's data was not found", plots)
    return Expected(card.group or "From this student's own data and code", plots)
