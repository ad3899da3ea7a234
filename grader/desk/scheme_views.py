"""Editing a question's rubric and maximum, and waiving it. Each reprices the whole class."""

from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, abort, render_template, request

from grader.desk.classroom import Classroom
from grader.desk.context import current_class, hides_names, marker
from grader.desk.questions import CODE, question, question_of
from grader.marking.decision import CLASS, Decision
from grader.marking.ledger import Change
from grader.marking.scheme import MAX_RUBRIC_ITEMS, rubric_key, rubric_name
from grader.tables import parse_number

views = Blueprint("scheme", __name__)
MAX_POINTS = 1000
SAME = 0.005  # the form shows two decimals


class Move(NamedTuple):
    submission: str
    label: str
    before: float
    after: float


@views.route("/rubric", methods=["GET", "POST"])
def rubric() -> str:
    name = request.args["name"]
    with current_class() as classroom:
        checks = [check for check in classroom.course.scheme.maxima if question_of(check) == name]
        if not checks or name == CODE:
            abort(404, "There is no such rubric.")
        moves = _save(classroom, checks) if request.method == "POST" else None
        scheme = classroom.course.scheme
        return render_template(
            "rubric.html",
            question=question(name),
            items=scheme.rubric(checks[0]),
            numbers=range(1, MAX_RUBRIC_ITEMS + 1),
            maximum=scheme.maxima[checks[0]],
            is_waived=checks[0] in scheme.waived,
            seen=classroom.ledger.version,
            moves=moves,
        )


def _save(classroom: Classroom, checks: list[str]) -> list[Move]:
    before = {result.submission: result.score for result in classroom.results()}
    ledger, seen = classroom.ledger, int(request.form["seen"])
    # The form holds every value, so one that somebody has changed since would be put back unknowingly.
    changes = [
        Change(CLASS, item, decision, min(ledger.version_of(CLASS, item), seen))
        for item, decision in _edits(classroom, checks)
    ]
    ledger.record(changes, marker())
    classroom.refresh()
    return [
        Move(
            result.submission,
            classroom.label(result.submission, hides_names()),
            before[result.submission],
            result.score,
        )
        for result in classroom.results()
        if before.get(result.submission, result.score) != result.score
    ]


def _edits(classroom: Classroom, checks: list[str]) -> Iterator[tuple[str, Decision | None]]:
    scheme, first = classroom.course.scheme, checks[0]
    shown, maximum = scheme.maxima[first], _number("maximum", MAX_POINTS)
    if not maximum:
        abort(400, "The maximum must be above 0. To drop the question, waive it or change the settings.")
    if abs(maximum - shown) > SAME:
        yield from ((f"maximum:{check}", Decision(maximum)) for check in checks)
    if ("waived" in request.form) != (first in scheme.waived):
        yield from ((f"waiver:{check}", Decision() if "waived" in request.form else None) for check in checks)
    items = scheme.rubric(first)
    for number in range(1, MAX_RUBRIC_ITEMS + 1):
        text, old = request.form.get(f"text{number}", "").strip(), items.get(number)
        if not text:
            if old:
                abort(
                    400,
                    ("An item may be in use, so it cannot be removed. Make it take off 0 points instead."),
                )
            continue
        loss = _number(f"loss{number}", max(shown, maximum))
        # A figure that was left alone keeps its share. One that was typed is meant out of the new maximum.
        share = old.loss if old and abs(loss - old.loss * shown) <= SAME else min(loss / maximum, 1)
        if old != (text, share):
            yield rubric_key(rubric_name(first), number), Decision(share, 1, comment=text)


def _number(field: str, most: float) -> float:
    value = parse_number(request.form.get(field, "").strip() or "0")
    if value is None or not 0 <= value <= most:
        abort(400, f"Give points as a number from 0 to {most:g}.")
    return value
