"""One submission in, one result out. Every command and every worker grades through this function."""

import numpy as np

from grader.intake.submission import Submission
from grader.judging.judge import Judge
from grader.judging.key import Key
from grader.judging.student import Student
from grader.lab import functions as lab
from grader.lab.curves import student_curves
from grader.lab.data_file import data_check
from grader.lab.explain import check_results
from grader.lab.notes import loading_notes, syntax_check
from grader.lab.rules import LabRules
from grader.lab.specs.facts import code_facts
from grader.result import CheckResult, Graded, Result
from grader.sandbox.launcher import Client
from grader.sandbox.program import Program
from grader.settings import Settings


def grade(
    submission: Submission, key: Key, settings: Settings, client: Client, only: str | None = None
) -> Graded:
    """`only` limits the result to one function and its specification."""
    if submission.refusal:
        return ungraded(submission, settings, f"The files were refused: {submission.refusal}.")
    functions = (only,) if only else lab.FUNCTIONS
    with np.errstate(all="ignore"):  # students' numbers may be anything
        with Program(client, submission, lab.MODULE, lab.FUNCTIONS, settings.limits) as program:
            rules = LabRules(settings.tolerances)
            judge = Judge(Student(program, rules, settings.limits), submission, key, rules)
            for function in (*lab.BUILT_ON[only], only) if only else functions:
                judge.judge(function)
            checks = [
                c
                for name in functions
                for c in check_results(judge, name, settings.points[name], settings.tolerances)
            ]
        checks = syntax_check(submission, program.outline) + checks

        from grader.lab.specs.check import spec_checks  # late, so that it can load while student code runs

        checks += spec_checks(
            submission, program.outline, code_facts(judge), functions, settings.points["spec"]
        )
        checks += [] if only else data_check(submission, key.handout)
        notes = submission.notes[:50] + loading_notes(submission, judge.student)
        result = Result(submission.id, checks, notes=notes, files=sorted(submission.files))
        return Graded(result, student_curves(judge, settings.tolerances))


def ungraded(submission: Submission, settings: Settings, reason: str) -> Graded:
    """A result that holds back every point for a person, with the reason."""
    points = sum(lab.max_points(settings.points).values())
    check = CheckResult(
        "submission.files", "submission", "The submission can be graded", "review", points, reason
    )
    return Graded(Result(submission.id, [check], files=sorted(submission.files)), {})
