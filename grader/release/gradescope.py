"""The zip from which Gradescope builds its image."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from grader.errors import GraderError
from grader.release.wheels import instructor_wheel
from grader.settings import Settings

# Gradescope's default container has 768 MB, half a CPU and 10 minutes.
MEMORY_MEGABYTES = 256
SUBMISSION_SECONDS = 230.0
COURSE_PACKAGES = ["scipy", "matplotlib", "scikit-image", "torch"]
TORCH_PACKAGES = {"torch", "torchvision", "torchaudio"}  # setup.sh takes their builds for the CPU
SCRIPTS = ["setup.sh", "run_autograder"]


def autograder_zip(settings: Settings, packages: Sequence[str]) -> bytes:
    requirements = _by_name([*COURSE_PACKAGES, *packages])
    limits = replace(
        settings.limits,
        memory_megabytes=min(settings.limits.memory_megabytes, MEMORY_MEGABYTES),
        submission_seconds=min(settings.limits.submission_seconds, SUBMISSION_SECONDS),
    )
    wheel = instructor_wheel(replace(settings, limits=limits))
    torch = [line for name, line in requirements.items() if name in TORCH_PACKAGES]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in SCRIPTS:
            script = zipfile.ZipInfo(name)
            script.external_attr = 0o100755 << 16  # an executable file
            # As text, since a checkout on Windows may end its lines with CR, which bash cannot take.
            archive.writestr(script, (Path(__file__).with_name("gradescope_files") / name).read_text("utf-8"))
        archive.writestr(wheel.name, wheel.content)
        archive.writestr("requirements.txt", "\n".join([f"./{wheel.name}", *requirements.values(), ""]))
        archive.writestr("torch.txt", "\n".join([*torch, ""]))
    return buffer.getvalue()


def _by_name(requirements: Iterable[str]) -> dict[str, str]:
    """A later line for a package replaces an earlier one."""
    lines: dict[str, str] = {}
    for line in requirements:
        try:
            lines[canonicalize_name(Requirement(line).name)] = line
        except InvalidRequirement:
            raise GraderError(f"--package takes a name such as pandas or pandas==2.2, not {line}.") from None
    return lines
