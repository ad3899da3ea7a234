"""The Gradescope autograder: its zip, and the run inside Gradescope's container."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.answers import private_key
from grader.errors import GraderError
from grader.feedback.gradescope import gradescope_results
from grader.files import write_atomically
from grader.grade import grade, ungraded
from grader.intake.collect import read_path
from grader.release.wheels import WHEEL_NAME, instructor_wheel, zipped
from grader.sandbox.launcher import Sandbox
from grader.settings import Settings, load_settings

# Gradescope's default container has 768 MB, half a CPU and 10 minutes.
MEMORY_MEGABYTES = 256
SUBMISSION_SECONDS = 230.0


def autograder_zip(settings: Settings, packages: Sequence[str]) -> bytes:
    limits = replace(
        settings.limits,
        memory_megabytes=min(settings.limits.memory_megabytes, MEMORY_MEGABYTES),
        submission_seconds=min(settings.limits.submission_seconds, SUBMISSION_SECONDS),
    )
    scripts = Path(__file__).with_name("gradescope_files")
    files = {name: (scripts / name).read_text("utf-8").encode() for name in ("setup.sh", "run_autograder")}
    files["requirements.txt"] = "".join(f"{line}\n" for line in [f"./{WHEEL_NAME}", *packages]).encode()
    files[WHEEL_NAME] = instructor_wheel(replace(settings, limits=limits))
    return zipped(files)


def run_autograder(root: Path) -> None:
    settings, submission = load_settings(), read_path(root / "submission")
    try:
        with Sandbox() as sandbox:
            # A new seed each time, since students see a failing input's answer and may submit again.
            key = private_key(secrets.randbits(63))
            sandbox.require_confinement()
            graded = grade(submission, key, settings, sandbox.client)
    except GraderError as error:
        graded = ungraded(submission, settings, f"Please tell your instructor: {error}")
    write_atomically(
        root / "results" / "results.json", json.dumps(gradescope_results(graded.result), indent=2)
    )
