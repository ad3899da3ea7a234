"""The zip from which Gradescope builds its image."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from grader.errors import GraderError
from grader.lab.identity import COURSE_PACKAGES
from grader.release.wheels import instructor_wheel
from grader.settings import Settings

# Gradescope's default container has 768 MB, half a CPU and 10 minutes.
MEMORY_MEGABYTES = 256
SUBMISSION_SECONDS = 230.0
NAMES_FOR_PIP = {"skimage": "scikit-image"}  # where they are not those for import
TORCH_PACKAGES = {"torch", "torchvision", "torchaudio"}  # setup.sh takes their builds for the CPU
SCRIPTS = Path(__file__).with_name("gradescope_files")
EXECUTABLE_FILE = 0o100755 << 16  # as a zip has it


def autograder_zip(settings: Settings, packages: Sequence[str]) -> bytes:
    # numpy comes with the grader, which has a say in its version.
    course = [NAMES_FOR_PIP.get(name, name) for name in COURSE_PACKAGES if name != "numpy"]
    requirements = _by_name([*course, *packages])
    wheel = instructor_wheel(_within_the_container(settings))
    torch = [line for name, line in requirements.items() if name in TORCH_PACKAGES]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in ("setup.sh", "run_autograder"):
            script = zipfile.ZipInfo(name)
            script.external_attr = EXECUTABLE_FILE
            # As text, since a checkout on Windows may end its lines with CR, which bash cannot take.
            archive.writestr(script, (SCRIPTS / name).read_text("utf-8"))
        archive.writestr(wheel.name, wheel.content)
        archive.writestr("requirements.txt", "\n".join([f"./{wheel.name}", *requirements.values(), ""]))
        archive.writestr("torch.txt", "\n".join([*torch, ""]))
    return buffer.getvalue()


def _within_the_container(settings: Settings) -> Settings:
    limits = replace(
        settings.limits,
        memory_megabytes=min(settings.limits.memory_megabytes, MEMORY_MEGABYTES),
        submission_seconds=min(settings.limits.submission_seconds, SUBMISSION_SECONDS),
    )
    return replace(settings, limits=limits)


def _by_name(requirements: Iterable[str]) -> dict[str, str]:
    """A later line for a package replaces an earlier one."""
    lines: dict[str, str] = {}
    for line in requirements:
        try:
            lines[canonicalize_name(Requirement(line).name)] = line
        except InvalidRequirement:
            raise GraderError(f"--package takes a name such as pandas or pandas==2.2, not {line}.") from None
    return lines
