"""The output folder as the desk holds it in memory, kept up with batches and other markers."""

import threading
import zlib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.batch.course import Course
from grader.batch.store import Store
from grader.desk.cards import Cards, open_cards
from grader.errors import GraderError
from grader.lab.graded import Graded
from grader.marking.apply import apply_marks
from grader.marking.ledger import Ledger
from grader.result import Result


class View(NamedTuple):
    """A submission with the marks as they stand."""

    result: Result
    cards: Cards


class Classroom:
    """Hold `lock` while using it."""

    def __init__(self, out: Path) -> None:
        store = Store(out)
        if not store.state_file.exists():
            raise GraderError(f"{out} is not the output folder of a batch. Run grader batch first.")
        self.out, self.lock, self.ledger = out, threading.RLock(), Ledger(store.ledger_file)
        self.graded: dict[
            str, Graded
        ] = {}  # without the bulky parts, which `whole` reads when they are shown
        self._views: dict[str, View] = {}
        self._unmarked: dict[str, Cards] = {}
        self._modified: dict[Path, int] = {}
        self._has_changed(store.state_file)
        self.course = Course.remembered(store, self.ledger)
        self.course.import_sheet(store.state.maxima, lambda _: "")
        self.refresh()

    def _has_changed(self, path: Path) -> bool:
        modified = path.stat().st_mtime_ns if path.exists() else 0
        before, self._modified[path] = self._modified.get(path), modified
        return modified != before

    def refresh(self) -> None:
        is_new_run = self._has_changed(self.course.store.state_file)
        if is_new_run:
            self.ledger.refresh()
            self.course = Course.remembered(Store(self.out), self.ledger)
            self._views.clear()
            self._unmarked.clear()
        if self._has_changed(self.course.store.own / "graded") or is_new_run:
            self._read_verdicts()
        for submission in self.course.catch_up():
            self._views.pop(submission, None)

    def _read_verdicts(self) -> None:
        store = self.course.store
        for submission in self.course.senders:
            is_stale = self._has_changed(store.graded_file(submission)) or submission not in self.graded
            if is_stale and (graded := store.graded(submission)):
                graded.digest = graded.digest or store.state.files.get(submission, "")
                for check in graded.result.checks:
                    check.measurements, check.findings, check.locations, check.regions = [], [], [], []
                    check.snippet = check.structure = check.tested = ""
                self.graded[submission] = graded
                self._views.pop(submission, None)
                self._unmarked.pop(submission, None)
        self.graded = {name: self.graded[name] for name in self.course.senders if name in self.graded}

    def view(self, submission: str) -> View:
        if submission not in self._views:
            result = self.course.marked(self.graded[submission].result)
            self._views[submission] = View(result, open_cards(result))
        return self._views[submission]

    def result(self, submission: str) -> Result:
        return self.view(submission).result

    def unmarked_cards(self, submission: str) -> Cards:
        """What there was to decide before anybody began."""
        if submission not in self._unmarked:
            result = apply_marks(self.graded[submission].result, {}, self.course.scheme, None)
            self._unmarked[submission] = open_cards(result)
        return self._unmarked[submission]

    def results(self) -> list[Result]:
        return [self.result(submission) for submission in self.graded]

    def whole(self, submission: str) -> Graded:
        graded = self.course.store.graded(submission) or self.graded[submission]
        return replace(graded, result=self.course.marked(graded.result))

    def label(self, submission: str, hides_names: bool) -> str:
        if hides_names:
            return (
                f"Student {zlib.crc32(f'{self.course.store.state.seed}{submission}'.encode()) % 100_000:05}"
            )
        return self.course.name(submission) or submission
