"""Editing a question's rubric and maximum, and waiving it. Each reprices the whole class."""

from typing import NamedTuple

from flask import Blueprint, abort, render_template, request

from grader.desk.classroom import Classroom
from grader.desk.context import current_class, marker, version_seen
from grader.desk.questions import question_of, questions_under
from grader.desk.typed import points_within, typed_points
from grader.marking.decision import CLASS, SHOWN_PRECISION, Decision, Prefix
from grader.marking.ledger import Change
from grader.marking.scheme import MAX_RUBRIC_ITEMS, RubricItem, Scheme, rubric_key, rubric_name

views = Blueprint("scheme", __name__)
LEAST_MAXIMUM, MOST_MAXIMUM = 0.01, 1000
BLANK_ITEMS = 2  # offered below those that there are

Edits = dict[str, Decision | None]  # by item


class Move(NamedTuple):
    submission: str
    before: float
    after: float


@views.route("/rubric", methods=["GET", "POST"])
def rubric() -> str:
    with current_class() as classroom:
        question = questions_under(classroom.course.scheme).get(request.args["name"])
        if not question or not question.has_own_rubric:
            abort(404, "There is no such rubric.")
        checks = [check for check in classroom.course.scheme.maxima if question_of(check) == question.name]
        moves = _save(classroom, checks) if request.method == "POST" else None
        scheme = classroom.course.scheme
        items = scheme.rubric(checks[0])
        return render_template(
            "rubric.html",
            question=question,
            items=items,
            numbers=range(1, min(max(items) + BLANK_ITEMS, MAX_RUBRIC_ITEMS) + 1),
            maximum=scheme.maxima[checks[0]],
            is_waived=checks[0] in scheme.waived,
            seen=classroom.ledger.version,
            moves=moves,
        )


def _save(classroom: Classroom, checks: list[str]) -> list[Move]:
    """`checks` are the question's, which share their rubric and their maximum."""
    ledger, before = classroom.ledger, _scores(classroom)
    # The form holds every value, so one that somebody has changed since would be put back unknowingly.
    changes = [
        Change(CLASS, item, decision, min(ledger.version_of(CLASS, item), version_seen()))
        for item, decision in _edits(classroom.course.scheme, checks).items()
    ]
    ledger.record(changes, marker())
    classroom.refresh()
    return [
        Move(submission, before[submission], score)
        for submission, score in _scores(classroom).items()
        if before.get(submission, score) != score
    ]


def _scores(classroom: Classroom) -> dict[str, float]:
    return {result.submission: result.score for result in classroom.results()}


def _edits(scheme: Scheme, checks: list[str]) -> Edits:
    first, edits = checks[0], Edits()
    old_maximum, maximum = scheme.maxima[first], typed_points("maximum", LEAST_MAXIMUM, MOST_MAXIMUM)
    if abs(maximum - old_maximum) > SHOWN_PRECISION:
        edits |= {Prefix.MAXIMUM + check: Decision(maximum) for check in checks}
    is_waived = "waived" in request.form
    if is_waived != (first in scheme.waived):
        edits |= {Prefix.WAIVER + check: Decision() if is_waived else None for check in checks}
    for number in range(1, MAX_RUBRIC_ITEMS + 1):
        old = scheme.rubric(first).get(number)
        new = _typed_item(number, old, old_maximum, maximum)
        if new and new != old:
            edits[rubric_key(rubric_name(first), number)] = new.as_decision()
    return edits


def _typed_item(number: int, old: RubricItem | None, old_maximum: float, maximum: float) -> RubricItem | None:
    text = request.form.get(f"text{number}", "").strip()
    if not text:
        if old:
            abort(400, "An item may be in use, so it cannot be removed. Make it take off 0 points instead.")
        return None
    loss = points_within(request.form.get(f"loss{number}") or "0", 0, max(old_maximum, maximum))
    # A figure that was left alone keeps its share. One that was typed is meant out of the new maximum.
    if old and f"{loss:.2f}" == f"{old.loss * old_maximum:.2f}":
        return RubricItem(text, old.loss)
    return RubricItem(text, min(loss / maximum, 1))
