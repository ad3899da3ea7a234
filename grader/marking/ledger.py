"""The store of marks. Rows are only ever added, so every earlier value is kept, with who gave it and when."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from grader.errors import GraderError
from grader.marking.decision import Decision

SCHEMA = """
CREATE TABLE IF NOT EXISTS marks (
    version INTEGER PRIMARY KEY AUTOINCREMENT,
    action INTEGER NOT NULL,
    submission TEXT NOT NULL,
    item TEXT NOT NULL,
    decision TEXT,
    digest TEXT NOT NULL,
    who TEXT NOT NULL,
    time TEXT NOT NULL
)
"""
WAIT_SECONDS = 30
DECISION = TypeAdapter(Decision)


class Mark(NamedTuple):
    version: int
    action: int  # shared by the marks that one key press made
    submission: str
    item: str
    decision: Decision | None  # None takes the mark away
    digest: str  # of the files that it was made for
    who: str
    time: str


class Change(NamedTuple):
    submission: str
    item: str
    decision: Decision | None
    seen: int  # the version that its author was looking at; 0 for none
    digest: str = ""


class Conflict(Exception):
    """Somebody else got there first."""

    def __init__(self, marks: list[Mark]) -> None:
        self.marks = marks


class Ledger:
    """Several processes may have one open on the same file. Each is for one thread at a time."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._history: dict[str, dict[str, list[Mark]]] = {}
        self._log: list[Mark] = []
        self._comments: dict[str, dict[str, None]] = {}
        with self._reporting_faults():
            # The default journal leaves one file to copy, and works on a network drive.
            self._database = sqlite3.connect(
                file, WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._database.execute("PRAGMA synchronous = EXTRA")
            self._database.execute(SCHEMA)
        self.refresh()

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise GraderError(f"The marks in {self._file} cannot be read or saved: {error}.") from error

    @property
    def version(self) -> int:
        return self._log[-1].version if self._log else 0

    def refresh(self) -> None:
        """Takes in what other processes have added."""
        with self._reporting_faults():
            rows = self._database.execute(
                ("SELECT * FROM marks WHERE version > ? ORDER BY version"), [self.version]
            )
            for version, action, submission, item, stored, *rest in rows.fetchall():
                mark = Mark(
                    version, action, submission, item, stored and DECISION.validate_json(stored), *rest
                )
                self._log.append(mark)
                if mark.decision and mark.decision.comment:
                    self._comments.setdefault(item, {})[mark.decision.comment] = None
                self._history.setdefault(submission, {}).setdefault(item, []).append(mark)

    def since(self, version: int) -> list[Mark]:
        count = 0
        while count < len(self._log) and self._log[-1 - count].version > version:
            count += 1
        return self._log[len(self._log) - count :]

    def submissions(self) -> list[str]:
        return list(self._history)

    def history(self, submission: str, item: str | None = None) -> list[Mark]:
        by_item = self._history.get(submission, {})
        if item is not None:
            return by_item.get(item, [])
        return sorted((mark for marks in by_item.values() for mark in marks), key=lambda mark: mark.version)

    def latest(self, submission: str, item: str) -> Mark | None:
        marks = self.history(submission, item)
        return marks[-1] if marks else None

    def version_of(self, submission: str, item: str) -> int:
        mark = self.latest(submission, item)
        return mark.version if mark else 0

    def decisions(self, submission: str) -> dict[str, Decision]:
        by_item = self._history.get(submission, {})
        return {item: marks[-1].decision for item, marks in by_item.items() if marks[-1].decision}

    def comments(self, item: str) -> list[str]:
        """Those that anybody has given on this item, the latest first."""
        return list(reversed(self._comments.get(item, {})))

    def record(self, changes: Sequence[Change], who: str) -> int:
        """All or none, and on the disk by the time that it returns. Returns the action, for `undo`."""
        with self._transaction():
            latest = [self.latest(change.submission, change.item) for change in changes]
            overtaken = [
                m for m, change in zip(latest, changes, strict=True) if m and m.version != change.seen
            ]
            if overtaken:
                raise Conflict(overtaken)
            return self._insert(changes, who)

    def undo(self, action: int, who: str) -> list[Mark]:
        """Puts back what stood before the action, unless somebody has decided otherwise since."""
        with self._transaction():
            marks = [mark for mark in self._log if mark.action == action]
            changes, overtaken = [], []
            for mark in marks:
                history = self.history(mark.submission, mark.item)
                if history[-1].decision != mark.decision:
                    overtaken.append(history[-1])
                earlier = [other for other in history if other.version < mark.version]
                decision, digest = (earlier[-1].decision, earlier[-1].digest) if earlier else (None, "")
                changes.append(Change(mark.submission, mark.item, decision, history[-1].version, digest))
            if overtaken:
                raise Conflict(overtaken)
            self._insert(changes, who)
            return marks

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._reporting_faults(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            self.refresh()
            yield
        self.refresh()

    def _insert(self, changes: Iterable[Change], who: str) -> int:
        action, now = self.version + 1, datetime.now(UTC).isoformat(timespec="seconds")
        rows = [
            (action, submission, item, decision and DECISION.dump_json(decision).decode(), digest, who, now)
            for submission, item, decision, _, digest in changes
        ]
        self._database.executemany("INSERT INTO marks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows)
        return action
