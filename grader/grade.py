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
from grader.lab.rules import LabRules
from grader.result import CheckResult, Graded, Result
from grader.sandbox.launcher import Client
from grader.sandbox.program import Outline, Program
from grader.settings import Settings

MAX_SKIPPED_SHOWN = 5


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
        checks = _syntax_check(submission, program.outline) + checks

        from grader.lab.specs.check import (
            CodeFacts,
            spec_checks,
        )  # late, so that it can load while student code runs

        facts = CodeFacts(_history_has_start(judge), judge.student.changed_arguments)
        checks += spec_checks(submission, program.outline, facts, functions, settings.points["spec"])
        checks += [] if only else data_check(submission, key.handout)
        notes = submission.notes[:50] + _notes(submission, judge.student)
        result = Result(submission.id, checks, notes=notes, files=sorted(submission.files))
        return Graded(result, student_curves(judge, settings.tolerances))


def ungraded(submission: Submission, settings: Settings, reason: str) -> Graded:
    """A result that holds back every point for a person, with the reason."""
    points = sum(lab.max_points(settings.points).values())
    check = CheckResult(
        "submission.files", "submission", "The submission can be graded", "review", points, reason
    )
    return Graded(Result(submission.id, [check], files=sorted(submission.files)), {})


def _history_has_start(judge: Judge) -> bool | None:
    """None where run_em is at fault itself, which is not charged to its specification as well."""
    verdicts = judge.verdicts.get("run_em", [])
    extra = {len(v.quantities[-1].got) - lab.sizes_of(v.case).iterations for v in verdicts if v.quantities}
    if extra not in ({0}, {1}) or any(verdict.status == "failed" for verdict in verdicts):
        return None
    return extra == {1}


def _syntax_check(submission: Submission, outline: Outline) -> list[CheckResult]:
    """A file with a syntax error does not run, even where the grader could rescue its functions."""
    errors = [error for error in outline.syntax_errors if error[0].endswith(".py")]
    if not errors:
        return []
    file, line, message = errors[0]
    location = submission.locate(file, line)
    message = f"{location}: {message}. The rest of the file was graded without that statement."
    return [
        CheckResult(
            "submission.syntax",
            "submission",
            "The code is valid Python",
            "failed",
            0,
            message,
            locations=[location],
        )
    ]


def _notes(submission: Submission, student: Student) -> list[str]:
    notes = []
    skipped = student.program.skipped
    script_code = [str(submission.locate(file, line)) for file, line, error in skipped if not error]
    if script_code:
        more = f" and {len(script_code) - MAX_SKIPPED_SHOWN} more" * (len(script_code) > MAX_SKIPPED_SHOWN)
        notes.append(
            "Top-level script code was skipped, "
            f"at no cost: {'; '.join(script_code[:MAX_SKIPPED_SHOWN])}{more}. "
            'Code under `if __name__ == "__main__":` does not run when a file is imported.'
        )
    errors = [(file, line, error) for file, line, error in skipped if error]
    errors += [error for error in student.program.outline.syntax_errors if not error[0].endswith(".py")]
    for file, line, error in list({error[2]: error for error in errors[::-1]}.values())[::-1][
        :MAX_SKIPPED_SHOWN
    ]:
        notes.append(
            f"The top-level statement at {submission.locate(file, line)} failed and was skipped: {error}"
        )
    for function, names in student.changed_arguments.items():
        notes.append(
            f"{function} changes {' and '.join(sorted(names))} in place. That costs no points, "
            "but a caller that reuses the array will get different results."
        )
    return notes
