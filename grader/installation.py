"""What this copy of the grader consists of: an instructor's has the reference, a student kit a key."""

import hashlib
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from grader.errors import GraderError

ROOT = Path(__file__).parent.parent
COURSE_SETTINGS = ROOT / "grader" / "course_settings.json"  # `grader release` puts these two in a wheel
SHIPPED_KEY = ROOT / "grader" / "public_key"


def package_files(package: str) -> Iterator[Path]:
    for path in sorted((ROOT / package).rglob("*")):
        parts = path.relative_to(ROOT).parts
        if path.is_file() and not any(part.endswith(("__pycache__", "_cache", "-report")) for part in parts):
            yield path


@cache
def source_digest() -> str:
    """Changes with any edit to the grader or the reference, released or not."""
    digest = hashlib.sha256()
    for package in ("grader", "reference"):
        for path in package_files(package):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def installed_packages(python: str | None) -> list[str]:
    """Names and versions in an interpreter's environment, so that installing one leads to a regrade."""
    prefix = Path(python).parent.parent if python else Path(sys.prefix)
    patterns = (
        "lib/python*/*-packages/*-info",
        "local/lib/python*/*-packages/*-info",
        "Lib/site-packages/*-info",
    )
    return sorted(path.name for pattern in patterns for path in prefix.glob(pattern))


def require_reference(job: str) -> None:
    if SHIPPED_KEY.is_dir():
        raise GraderError(f"{job} needs the instructor's copy of the grader. This is the student kit.")
