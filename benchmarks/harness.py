"""Grades many submissions in memory, for the measurements of accuracy."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.batch.dispatch import grade_all
from grader.batch.executors import Options
from grader.intake.submission import Submission
from grader.lab.functions import FUNCTIONS
from grader.result import Result, Status
from grader.settings import load_settings

CORPUS = Path(__file__).parent.parent / "tests" / "corpus"
SLOW = {"scipy_per_sample", "plain_loops"}  # right solutions that take seconds to minutes


def results(submissions: Iterable[Submission], seed: int) -> Iterator[Result]:
    return (graded.result for graded in grade_all(iter(submissions), seed, load_settings(), Options()))


def functions_with(result: Result, status: Status) -> list[str]:
    return sorted(
        {check.subject for check in result.with_status(status) if "." not in check.subject} - {"data"}
    )


def code_cost(result: Result) -> float:
    """The points that the seven functions lost."""
    checks = [check for check in result.checks if check.subject in FUNCTIONS]
    return round(sum(check.max_points - check.points for check in checks), 2)


def mistakes_named(result: Result) -> list[str]:
    checks = [check for check in result.checks if check.subject in FUNCTIONS]
    return sorted({mistake for check in checks for mistake in check.mistakes})
