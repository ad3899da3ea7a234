"""What every view of the desk needs: the class, and who is marking it."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from flask import abort, current_app, request

from grader.desk.classroom import Classroom
from grader.desk.pictures import Pictures

MAX_NAME = 60


@contextmanager
def current_class() -> Iterator[Classroom]:
    classroom: Classroom = current_app.extensions["classroom"]
    with classroom.lock:
        classroom.refresh()
        yield classroom


def pictures() -> Pictures:
    found: Pictures = current_app.extensions["pictures"]
    return found


def marker() -> str:
    return unquote(request.cookies.get("marker", ""))[:MAX_NAME] or getpass.getuser()


def hides_names() -> bool:
    return request.cookies.get("hides_names") == "yes"


def known(classroom: Classroom, submission: str) -> str:
    if submission not in classroom.graded:
        abort(404, "There is no such submission. A batch may have withdrawn it.")
    return submission
