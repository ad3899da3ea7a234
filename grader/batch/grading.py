"""The first stage: grades each submission whose verdict does not already stand."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from grader.batch.comparing import keep_for_comparing
from grader.batch.course import Course
from grader.batch.dispatch import grade_all
from grader.batch.executors import Options
from grader.batch.stamps import grading_basis, stamp
from grader.intake.submission import Submission
from grader.lab.graded import Graded
from grader.marking.decision import General


class Verdict(NamedTuple):
    graded: Graded
    is_new: bool


class GradingStage:
    def __init__(self, course: Course) -> None:
        self.course, self.store = course, course.store
        self._basis = grading_basis(course)
        self._stamps: dict[str, str] = {}

    def prepare(self, submission: Submission) -> Submission:
        submission.chosen_file = self.course.comment(submission.id, General.FILE)
        self._stamps[submission.id] = stamp(self._basis, submission.full_digest)
        return submission

    def save(self, graded: Graded) -> None:
        graded.result.stamp = self._stamps[graded.result.submission]
        keep_for_comparing(self.store, graded)
        self.store.save_graded(graded)

    def run(self, submissions: Iterable[Submission], options: Options, regrade: bool) -> Iterator[Verdict]:
        standing: list[str] = []

        def in_need() -> Iterator[Submission]:
            for submission in map(self.prepare, submissions):
                earlier = None if regrade else self.store.graded(submission.id)
                if earlier and earlier.result.stamp == self._stamps[submission.id] and not earlier.can_retry:
                    standing.append(submission.id)
                else:
                    self.store.keep_files(submission)
                    yield submission

        with closing(grade_all(in_need(), self.store.state.seed, self.course.settings, options)) as results:
            for graded in results:
                self.save(graded)
                yield Verdict(graded, is_new=True)
        for submission in standing:
            if earlier := self.store.graded(submission):
                yield Verdict(earlier, is_new=False)
