"""What every view of the desk needs: the class, and who is marking it."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import unquote

from flask import abort, current_app, request

from grader.desk.classroom import Classroom
from grader.desk.pictures import Pictures
from grader.marking.sheet_import import SHEET

MAX_NAME = 60
MAX_COMMENT = 5000


class Desk(NamedTuple):
    classroom: Classroom
    pictures: Pictures
    confine: bool


def desk() -> Desk:
    running: Desk = current_app.extensions["desk"]
    return running


@contextmanager
def current_class() -> Iterator[Classroom]:
    classroom = desk().classroom
    with classroom.lock:
        classroom.refresh()
        yield classroom


def marker() -> str:
    name = unquote(request.cookies.get("marker", ""))[:MAX_NAME]
    if name and name != SHEET:  # the sheet takes away marks in its name that it has no row for
        return name
    with suppress(KeyError, OSError):  # a container's user may have no name
        return getpass.getuser()
    return "A marker"


def hides_names() -> bool:
    return request.cookies.get("hides_names") == "yes"


def label(submission: str) -> str:
    """Call it while the class is held."""
    classroom = desk().classroom
    if hides_names():
        return classroom.alias(submission)
    return classroom.course.name(submission) or submission


def known(classroom: Classroom, submission: str) -> str:
    if submission not in classroom.graded:
        abort(404, "There is no such submission. A batch may have withdrawn it.")
    return submission


def require_same_files(classroom: Classroom, submission: str, digest: str) -> None:
    """`digest` is that of the files that the marker was shown."""
    if digest != classroom.graded[submission].digest:
        abort(409, "A batch has taken in new files from this student, so nothing was saved. Look again.")


def version_seen() -> int:
    """Of the mark, or the ledger, when a form was shown."""
    return request.form.get("seen", 0, int)
