"""What grading on this machine's cores and on a cluster have in common."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from grader.copies.prints import fingerprints
from grader.errors import GraderError
from grader.grade import grade, ungraded
from grader.intake.submission import Submission
from grader.judging.key import Key
from grader.lab.graded import Graded
from grader.result import to_json
from grader.sandbox.clients import Client
from grader.settings import Settings


class Options(NamedTuple):
    jobs: int | None = None
    python: str | None = None
    confine: bool = True
    scheduler: str | None = None
    require_tls: bool = True


class Pool(NamedTuple):
    submit: Callable[[Submission], Future[Graded]]
    capacity: Callable[[], int]  # how many submissions it should hold at a time


def grade_safely(submission: Submission, key: Key, settings: Settings, client: Client) -> Graded:
    """A fault of the grader's own costs one student a review, not the class its grades."""
    try:
        graded = grade(submission, key, settings, client, to_compare=True)
        graded.prints = fingerprints(graded.work) if graded.work else {}
        to_json(graded, indent=None)  # what cannot be saved has to fail here, where it costs one student
        return graded
    except (GraderError, OSError):
        raise
    except Exception as error:
        return ungraded(submission, settings, f"The grader failed on this submission: {error!r}."[:500])
