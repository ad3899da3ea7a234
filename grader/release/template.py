"""`grader init`: what a student starts from."""

import os
from pathlib import Path

from grader.files import write_atomically
from grader.installation import ROOT, package_files
from grader.release.wheels import WHEEL_NAME, student_wheel
from grader.settings import Settings, load_settings


def template_files(settings: Settings) -> dict[str, bytes]:
    """The wheel travels with the template, because that is where the workflow installs it from."""
    folder = ROOT / "student_template"
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in package_files(folder.name)}
    return files | {WHEEL_NAME: student_wheel(settings)}


def write_template(directory: Path) -> list[str]:
    lines = []
    for name, content in template_files(load_settings()).items():
        exists = os.path.lexists(directory / name)
        if not exists:
            write_atomically(directory / name, content)
        lines.append(f"{'kept ' if exists else 'wrote'} {directory / name}")
    if not (directory / ".git").exists():
        lines.append(
            f"GitHub runs only workflows at the top of a repository: move {directory / '.github'} there."
        )
    return [*lines, f"Begin with {directory / 'README.md'}."]
