"""The desk's pages beside the queues: home, decisions, one student, and the finish."""

from flask import Blueprint, abort, redirect, render_template, request, send_from_directory, url_for
from werkzeug import Response

from grader.batch.exporting import FEEDBACK_ZIP, IMPORT_FILES
from grader.batch.run import grade_again, publish_again
from grader.desk.classroom import Classroom
from grader.desk.context import current_class, hides_names, known, marker
from grader.desk.loose_ends import difference, loose_ends
from grader.desk.questions import questions_for
from grader.desk.queues import progress
from grader.feedback.summary import by_subject
from grader.marking.decision import Decision, General, absent_id
from grader.marking.ledger import Change
from grader.marking.open_items import stale
from grader.tables import parse_number

views = Blueprint("pages", __name__)
DOWNLOADS = (*IMPORT_FILES.values(), FEEDBACK_ZIP, "grades.csv")


def _page(template: str, classroom: Classroom, **values: object) -> str:
    def label(submission: str) -> str:
        return classroom.label(submission, hides_names())

    return render_template(template, classroom=classroom, course=classroom.course, label=label, **values)


def _with_progress(template: str, classroom: Classroom, **values: object) -> str:
    finished = [result for result in classroom.results() if not any(check.is_open for check in result.checks)]
    return _page(
        template,
        classroom,
        questions=questions_for(classroom.course.scheme.maxima),
        progress=progress(classroom),
        ends=loose_ends(classroom),
        finished=len(finished),
        **values,
    )


@views.get("/")
def home() -> str:
    with current_class() as classroom:
        return _with_progress("home.html", classroom)


@views.get("/students")
def students() -> str:
    with current_class() as classroom:
        return _page("students.html", classroom)


@views.get("/student")
def student() -> str:
    with current_class() as classroom:
        submission = known(classroom, request.args["submission"])
        result = classroom.whole(submission).result
        return _page(
            "student.html", classroom, submission=submission, result=result, groups=by_subject(result)
        )


@views.get("/decisions")
def decisions() -> str:
    with current_class() as classroom:
        ends, store = loose_ends(classroom), classroom.course.store
        differences = {
            name: difference(store.files(name), classroom.graded[name].ties[0]) for name in ends.tied
        }
        changed = {
            name: stale(classroom.course.marks(name), classroom.graded[name].digest) for name in ends.changed
        }
        return _page("decisions.html", classroom, ends=ends, differences=differences, changed=changed)


def _back() -> Response:
    if "from_student" in request.form:
        return redirect(url_for(".student", submission=request.form["submission"]))
    return redirect(url_for(".decisions"))


@views.post("/decide")
def decide() -> Response:
    """One of the items that are about a whole submission."""
    with current_class() as classroom:
        submission, item = known(classroom, request.form["submission"]), request.form["item"]
        decision = _general_decision(classroom, submission, item)
        digest = classroom.graded[submission].digest
        classroom.ledger.record(
            [Change(submission, item, decision, int(request.form["seen"]), digest)], marker()
        )
        out = classroom.out
    if item == General.FILE:
        grade_again(out, submission)
    return _back()


def _general_decision(classroom: Classroom, submission: str, item: str) -> Decision | None:
    """None, for an empty form, takes the mark away."""
    course = classroom.course
    comment, written = (request.form.get(name, "").strip() for name in ("comment", "points"))
    if not comment and not written:
        return None
    if item == General.ROSTER and course.matcher:
        course.matcher.assigned(submission, comment)
    elif item == General.FILE:
        if comment not in classroom.graded[submission].result.files:
            abort(400, "The submission has no such file.")
    elif item in (General.TOTAL, General.LATE, General.BONUS):
        maximum, given = course.scheme.max_score, parse_number(written)
        least = -maximum if item == General.BONUS else 0
        if given is None or not least <= given <= maximum:
            abort(400, f"Give a number from {least:g} to {maximum:g}.")
        return Decision(given, 0 if item == General.BONUS else maximum, comment=comment)
    elif item != General.COMMENT:
        abort(400, "There is no such item.")
    return Decision(comment=comment)


@views.post("/changed")
def changed() -> Response:
    """Keeps or drops the marks that were made for earlier files."""
    with current_class() as classroom:
        submission = known(classroom, request.form["submission"])
        digest = classroom.graded[submission].digest
        keeps = "keep" in request.form and request.form["digest"] == digest
        marks = stale(classroom.course.marks(submission), digest) if keeps or "drop" in request.form else []
        changes = [
            Change(submission, m.item, m.decision if keeps else None, m.version, digest) for m in marks
        ]
        classroom.ledger.record(changes, marker())
    return _back()


@views.post("/absent")
def absent() -> Response:
    """Gives 0 for no submission, or takes that back."""
    with current_class() as classroom:
        chosen = [
            p for p in classroom.course.unmatched_people()[1] if p.identifier in request.form.getlist("who")
        ]
        decision = None if "undo" in request.form else Decision(0, 1)
        ids = [absent_id(person.identifier) for person in chosen]
        changes = [
            Change(n, General.TOTAL, decision, classroom.ledger.version_of(n, General.TOTAL)) for n in ids
        ]
        classroom.ledger.record(changes, marker())
    return _back()


@views.route("/finish", methods=["GET", "POST"])
def finish() -> str:
    with current_class() as classroom:
        out = classroom.out
    overview = publish_again(out) if request.method == "POST" else None
    with current_class() as classroom:
        return _with_progress("finish.html", classroom, overview=overview)


@views.get("/download/<name>")
def download(name: str) -> Response:
    if name not in DOWNLOADS:
        abort(404)
    with current_class() as classroom:
        return send_from_directory(classroom.out.resolve(), name, as_attachment=True)
