"""What needs a person apart from the questions: owners, tied files, lateness, changed files and absences."""

import difflib
from typing import NamedTuple

from grader.desk.classroom import Classroom
from grader.intake.submission import Submission
from grader.lms.roster import Person
from grader.marking.decision import General
from grader.marking.open_items import stale

MAX_DIFFERENCE_LINES = 200


class LooseEnds(NamedTuple):
    unmatched: list[str]
    tied: list[str]
    late: list[str]  # with no time to go by
    changed: list[str]
    absent: list[Person]

    @property
    def total(self) -> int:
        return len(self.unmatched + self.tied + self.late + self.changed) + len(self.absent)

    @property
    def affect_marking(self) -> bool:
        return bool(self.tied or self.changed)


def loose_ends(classroom: Classroom) -> LooseEnds:
    course, ends = classroom.course, LooseEnds([], [], [], [], [])
    for submission, graded in classroom.graded.items():
        decisions, checks = course.ledger.decisions(submission), classroom.result(submission).checks
        if course.matches[submission].doubt:
            ends.unmatched.append(submission)
        if graded.ties and General.FILE not in decisions and any(check.is_open for check in checks):
            ends.tied.append(submission)
        if checks[-1].id == "submission.late" and checks[-1].is_open:
            ends.late.append(submission)
        if stale(course.marks(submission), graded.digest):
            ends.changed.append(submission)
    ends.absent.extend(person for person in course.unmatched_people()[1] if not course.has_zero(person))
    return ends


def difference(files: Submission | None, tied: list[str]) -> list[str]:
    """Each later file against the first, as a unified diff. Nothing for PDFs."""
    if not files or not all(path in files.sources for path in tied):
        return []
    first, *others = tied
    lines: list[str] = []
    for other in others:
        before, after = (files.sources[path].splitlines()[:5000] for path in (first, other))
        lines += difflib.unified_diff(before, after, first, other, n=2, lineterm="")
    return lines[:MAX_DIFFERENCE_LINES]
