"""`grader check`: one submission against the public key. The student template's tests use it too."""

import os
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from grader.answers import backdrops, public_key
from grader.errors import GraderError
from grader.files import refuse_foreign, write_atomically
from grader.grade import grade
from grader.intake.collect import read_path
from grader.lab.functions import max_points
from grader.result import Graded, Result, to_json
from grader.sandbox.launcher import Sandbox
from grader.settings import Settings, load_settings


def check_ids() -> list[str]:
    return list(max_points(load_settings().points))


def check(path: Path) -> Result:
    """Grade a folder, a zip or a file with the default settings."""
    with Sandbox() as sandbox:
        return grade_path(path, sandbox, load_settings()).result


def grade_path(
    path: Path, sandbox: Sandbox, settings: Settings, only: str | None = None, out: Path | None = None
) -> Graded:
    submission = read_path(path, out.resolve() if out else None)
    if submission.refusal:
        raise GraderError(f"Cannot grade {path}: {submission.refusal}.")
    key = public_key()
    # The validator loads while the judge would otherwise wait for student code.
    threading.Thread(target=import_module, args=["grader.lab.specs.check"]).start()
    _ = sandbox.layers  # an interpreter that cannot start is reported here, with its reason
    return grade(submission, key, settings, sandbox.client, only)


def write_outputs(graded: Graded, path: Path, out: Path, echo: Callable[[str], None]) -> None:
    from grader.feedback import ci
    from grader.feedback.html import SIGNATURE, render_report

    result = graded.result
    outputs: dict[str, tuple[str, str | bytes]] = {
        "report.html": (SIGNATURE, render_report(result, graded.curves, backdrops())),
        "result.json": ('"max_score"', to_json(result)),
        "junit.xml": ('<testsuite name="lab6"', ci.junit(result)),
    }
    for name, (signature, _) in outputs.items():
        refuse_foreign(out / name, signature)
    for name, (_, content) in outputs.items():
        write_atomically(out / name, content)
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for command in ci.annotations(result, path if path.is_dir() else path.parent):
            echo(command)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(ci.job_summary(result))
