"""Who may write to an output folder: the grader, if it is the grader's, and one run at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from grader.errors import GraderError

OWN = ".grader"  # the subfolder that only the grader reads
HARMLESS = {".DS_Store", "Thumbs.db", "desktop.ini"}


def claim_folder(out: Path) -> None:
    """Makes it the grader's, unless it holds somebody else's files."""
    own = out / OWN
    if out.exists() and not out.is_dir():
        raise GraderError(f"{out} is a file. Give a new or empty folder for --out.")
    if out.is_dir() and {path.name for path in out.iterdir()} - HARMLESS and not own.is_dir():
        raise GraderError(
            f"{out} holds files that are not the grader's. Give a new or empty folder for --out."
        )
    own.mkdir(0o700, parents=True, exist_ok=True)


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Whoever writes results holds this. Marks need no lock."""
    lock = FileLock(out / OWN / "lock")
    try:
        lock.acquire(timeout=2)  # long enough for the workers of a killed run to go
    except Timeout:
        raise GraderError(f"Another run is using {out}. Wait for it to finish.") from None
    try:
        yield
    finally:
        lock.release()
