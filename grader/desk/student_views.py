"""The list of students, and one student's whole grade with its reasons."""

from flask import Blueprint, render_template, request

from grader.desk.context import current_class, known
from grader.feedback.summary import by_subject
from grader.marking.late import late_note

views = Blueprint("students", __name__)


@views.get("/students")
def everyone() -> str:
    with current_class() as classroom:
        return render_template("students.html", classroom=classroom)


@views.get("/student")
def one() -> str:
    with current_class() as classroom:
        submission = known(classroom, request.args["submission"])
        result = classroom.in_detail(submission).result
        return render_template(
            "student.html",
            classroom=classroom,
            submission=submission,
            result=result,
            groups=by_subject(result),
            late=late_note(result),
        )
