"""What runs inside Gradescope's container. `root` is /autograder there."""

import json
import secrets
from pathlib import Path

from grader.answers import private_key, whole_public_key
from grader.errors import GraderError
from grader.feedback.gradescope import gradescope_results
from grader.files import write_atomically
from grader.grade import grade, ungraded
from grader.intake.collect import read_path
from grader.sandbox.launcher import Sandbox
from grader.settings import load_settings


def prepare_image(root: Path) -> None:
    """Builds the public key and the chroot, which each submission's new container would otherwise do."""
    with Sandbox(kept_jail=root / "jail") as sandbox:
        whole_public_key()
        sandbox.wait_until_ready()


def run_autograder(root: Path) -> None:
    settings, submission = load_settings(), read_path(root / "submission")
    try:
        with Sandbox(kept_jail=root / "jail") as sandbox:
            # A new seed each time, since students may submit again.
            key = private_key(secrets.randbits(63))
            sandbox.require_confinement()
            graded = grade(submission, key, settings, sandbox.client)
    except GraderError as error:
        graded = ungraded(submission, settings, f"Please tell your instructor: {error}")
    write_atomically(
        root / "results" / "results.json", json.dumps(gradescope_results(graded.result), indent=2)
    )
