"""What a student should know about how their files were loaded and their functions called."""

from grader.intake.submission import Submission
from grader.judging.student import Student
from grader.result import CheckResult
from grader.sandbox.program import Outline

MAX_SKIPPED_SHOWN = 5


def syntax_check(submission: Submission, outline: Outline) -> list[CheckResult]:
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


def loading_notes(submission: Submission, student: Student) -> list[str]:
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
