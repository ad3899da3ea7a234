"""`grader release`: one folder to publish, and one that must stay with the instructor."""

from collections.abc import Sequence
from pathlib import Path

from grader.errors import GraderError
from grader.files import write_atomically
from grader.release.gradescope import autograder_zip
from grader.release.template import template_files
from grader.release.wheels import student_wheel
from grader.settings import Settings


def build_release(directory: Path, settings: Settings, packages: Sequence[str]) -> list[str]:
    publish, private = directory / "publish", directory / "instructor-only" / "gradescope-autograder.zip"
    # An instructor may have edited the template, or tried a solution in it.
    if publish.exists() or private.exists():
        raise GraderError(f"{directory} already holds a release. Give a new folder.")
    autograder, kit = autograder_zip(settings, packages), student_wheel(settings)
    write_atomically(private, autograder)
    write_atomically(publish / kit.name, kit.content)
    for name, content in template_files(kit).items():
        write_atomically(publish / "student_template" / name, content)
    return [f"For students: {publish}", f"For Gradescope only, since it holds the solution: {private}"]
