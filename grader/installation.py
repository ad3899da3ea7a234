"""What this copy of the grader consists of: an instructor's has the reference, a student kit a key."""

import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from grader.errors import GraderError

ROOT = Path(__file__).parent.parent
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


def require_reference(job: str) -> None:
    if SHIPPED_KEY.is_dir():
        raise GraderError(f"{job} needs the instructor's copy of the grader. This is the student kit.")
