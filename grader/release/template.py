"""`grader init`: what a student starts from."""

import os
from pathlib import Path

from grader.files import write_atomically
from grader.installation import ROOT, package_files
from grader.release.wheels import Wheel, student_wheel, wheel_name
from grader.settings import load_settings


def template_files(kit: Wheel) -> dict[str, bytes]:
    """The wheel travels with the template, because that is where the workflow installs it from."""
    folder = ROOT / "student_template"
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in package_files(folder.name)}
    files["README.md"] = files["README.md"].replace(wheel_name("VERSION").encode(), kit.name.encode())
    return files | {kit.name: kit.content}


def write_template(directory: Path) -> list[str]:
    lines = []
    for name, content in template_files(student_wheel(load_settings())).items():
        if os.path.lexists(directory / name):
            lines.append(f"kept  {directory / name}")
        else:
            write_atomically(directory / name, content)
            lines.append(f"wrote {directory / name}")
    if not (directory / ".git").exists():
        lines.append(
            f"GitHub runs only workflows at the top of a repository: move {directory / '.github'} there."
        )
    return [*lines, f"Begin with {directory / 'README.md'}."]
