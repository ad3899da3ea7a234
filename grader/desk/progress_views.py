"""How far the marking has come: the first page, the way to what is left, and the finish."""

from collections import Counter
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, send_from_directory, url_for
from werkzeug import Response

from grader.batch import from_folder
from grader.batch.exporting import FEEDBACK_ZIP, IMPORT_FILES
from grader.batch.grades_sheet import GRADES_SHEET
from grader.desk.classroom import Classroom
from grader.desk.context import current_class, desk
from grader.desk.loose_ends import loose_ends
from grader.desk.questions import Question, questions_under

views = Blueprint("progress", __name__)
DOWNLOADS = (*IMPORT_FILES.values(), FEEDBACK_ZIP, GRADES_SHEET)


class Progress(NamedTuple):
    """Counted in cards."""

    question: Question
    left: int
    total: int


def _progress(classroom: Classroom) -> list[Progress]:
    scheme = classroom.course.scheme
    left: Counter[str] = Counter()
    at_first = Counter(dict.fromkeys(scheme.hand_marked, len(classroom.graded)))
    for submission in classroom.graded:
        for name, cards in classroom.marked(submission).cards.items():
            left[name] += len(cards)
        for name, cards in classroom.first_cards[submission].items():
            at_first[name] += len(cards)
    return [
        Progress(question, left[name], max(left[name], at_first[name]))
        for name, question in questions_under(scheme).items()
    ]


def _render_with_progress(template: str, **values: object) -> str:
    with current_class() as classroom:
        final = [name for name in classroom.graded if classroom.marked(name).is_final]
        return render_template(
            template,
            finished=len([name for name in final if not classroom.course.matches[name].doubt]),
            size=len(classroom.course.senders),
            progress=_progress(classroom),
            ends=loose_ends(classroom),
            **values,
        )


@views.get("/")
def home() -> str:
    return _render_with_progress("home.html")


@views.get("/next")
def next_queue() -> Response:
    """The first question that has something left; with `after`, the first after that one."""
    after = request.args.get("after")
    with current_class() as classroom:
        ends, progress = loose_ends(classroom), _progress(classroom)
    if after is None and ends.affect_marking:
        return redirect(url_for("decisions.page"))
    names = [row.question.name for row in progress]
    start = names.index(after) + 1 if after in names else 0
    for row in progress[start:]:
        if row.left:
            return redirect(url_for("marking.queue", name=row.question.name))
    return redirect(url_for("decisions.page" if ends.total else ".finish"))


@views.route("/finish", methods=["GET", "POST"])
def finish() -> str:
    out = desk().classroom.out
    overview = from_folder.finish(out, desk().confine) if request.method == "POST" else None
    return _render_with_progress("finish.html", out=out, overview=overview, grades_sheet=GRADES_SHEET)


@views.get("/download/<name>")
def download(name: str) -> Response:
    if name not in DOWNLOADS:
        abort(404)
    return send_from_directory(desk().classroom.out.resolve(), name, as_attachment=True)
