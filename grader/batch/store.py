"""The output folder: who owns it, what it remembers between runs, and its files for each submission."""

import secrets
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from grader.errors import GraderError
from grader.files import PARTIAL_SUFFIX, write_atomically
from grader.lab.graded import Graded
from grader.result import Result, to_json

FORMAT = 2
T = TypeVar("T")
HARMLESS = {".DS_Store", "Thumbs.db", "desktop.ini"}


@dataclass
class State:
    seed: int
    format: int = FORMAT
    scores: dict[str, float] = field(default_factory=dict)  # at the end of the last whole run
    files: dict[str, str] = field(default_factory=dict)  # each submission's digest, likewise
    marked_files: dict[str, str] = field(default_factory=dict)  # the digest that each mark was made for
    feedback_stamp: str = ""
    marks_pdf: bool | None = None  # decided on the first run


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def _load(kind: type[T], path: Path) -> T | None:
    try:
        loaded: T = _adapter(kind).validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    return loaded


@contextmanager
def open_store(out: Path) -> Iterator["Store"]:
    own = out / ".grader"
    if out.exists() and not out.is_dir():
        raise GraderError(f"{out} is a file. Give a new or empty folder for --out.")
    if out.is_dir() and {path.name for path in out.iterdir()} - HARMLESS and not own.is_dir():
        raise GraderError(
            f"{out} holds files that are not the grader's. Give a new or empty folder for --out."
        )
    own.mkdir(0o700, parents=True, exist_ok=True)
    lock = FileLock(own / "lock")
    try:
        lock.acquire(timeout=2)  # long enough for the workers of a killed run to go
    except Timeout:
        raise GraderError(f"Another run is using {out}. Wait for it to finish.") from None
    try:
        yield Store(out)
    finally:
        lock.release()


class Store:
    def __init__(self, out: Path) -> None:
        self.out = out
        self._state_file = out / ".grader" / "state.json"
        state = _load(State, self._state_file)
        if state is None and self._state_file.exists():
            raise GraderError(
                f"{self._state_file} is damaged. Restore it, or delete it to regrade with a new seed."
            )
        if state and state.format > FORMAT:
            raise GraderError(f"{out} was written by a newer grader. Upgrade this one.")
        if state and state.format == 1:  # its maximum had no points for the PDF
            state.format, state.marks_pdf = FORMAT, False
        self.state = state or State(secrets.randbits(63))
        for pattern in ("", ".grader/", ".grader/graded/", "submissions/*/"):
            for leftover in out.glob(f"{pattern}.*{PARTIAL_SUFFIX}"):
                leftover.unlink()
        if not state:
            self.save_state()

    def save_state(self) -> None:
        write_atomically(self._state_file, to_json(self.state))

    def _graded_file(self, submission: str) -> Path:
        return self.out / ".grader" / "graded" / f"{submission}.json"

    def report_file(self, submission: str) -> Path:
        return self.out / "submissions" / submission / "report.html"

    def graded(self, submission: str) -> Graded | None:
        return _load(Graded, self._graded_file(submission))

    def save_graded(self, graded: Graded) -> None:
        write_atomically(self._graded_file(graded.result.submission), to_json(graded, indent=None))

    def published(self, submission: str) -> Result | None:
        report = self.report_file(submission)
        return _load(Result, report.with_name("result.json")) if report.exists() else None

    def publish(self, result: Result, html: str) -> None:
        """result.json goes first and comes back last, so that it always vouches for the report beside it."""
        report = self.report_file(result.submission)
        report.with_name("result.json").unlink(missing_ok=True)
        write_atomically(report, html)
        write_atomically(report.with_name("result.json"), to_json(result))

    def set_aside_all_but(self, current: Collection[str]) -> list[str]:
        """Results whose submission has left the source are moved, not deleted."""
        gone = [
            path
            for path in sorted((self.out / "submissions").iterdir())
            if path.is_dir() and path.name not in current
        ]
        for path in gone:
            target = self.out / "withdrawn" / path.name
            shutil.rmtree(target, ignore_errors=True)
            target.parent.mkdir(exist_ok=True)
            path.rename(target)
        return [path.name for path in gone]
