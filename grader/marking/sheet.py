"""marks.csv: the decisions, overrides and comments of a person. The grader only ever adds rows to it."""

import hashlib
from collections.abc import Collection, Iterable
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError
from grader.files import decode, write_atomically
from grader.lab.points import check_points
from grader.result import Adjustment, CheckResult, Result
from grader.settings import Settings
from grader.tables import Table, as_csv, fold, for_excel, parse_number, read_table

HEADER = ["submission", "item", "points", "comment", "out of", "why"]
TOTAL, LATE, ROSTER, COMMENT = "total", "late", "roster", "comment"
WHOLE_SUBMISSION = "submission.files"
FULL_MARKS = ("full", "pass", "passed")


class Mark(NamedTuple):
    submission: str
    item: str
    points: float | None
    comment: str

    @property
    def key(self) -> str:
        return hashlib.sha256(repr(tuple(self)).encode()).hexdigest()[:20]


class OpenItem(NamedTuple):
    """Something that a person has to decide, under the name that the sheet takes."""

    item: str
    out_of: float
    reason: str
    is_about_a_mark: bool = False


def hand_marked_id(name: str) -> str:
    return f"hand.{name}"


def _covers(item: str, check_id: str) -> bool:
    return check_id == item or check_id.startswith(item + ".")


def _read(path: Path) -> Table:
    return read_table(
        path, lambda row, _: set(HEADER[:4]) <= set(row), "the columns " + ", ".join(HEADER[:4])
    )


def _cells(table: Table, row: list[str]) -> list[str]:
    return [row[table.column(name) or 0] for name in HEADER[:4]]


def _maxima(settings: Settings) -> dict[str, float]:
    """The most that a row may give, for every item: a check, any prefix of its id, or a general item."""
    checks = check_points(settings)
    maxima = dict.fromkeys(["submission.syntax", "data", COMMENT, ROSTER], 0.0)
    maxima[WHOLE_SUBMISSION] = sum(checks.values())
    checks |= {hand_marked_id(name): points for name, points in settings.hand_marked.items()}
    maxima |= dict.fromkeys([TOTAL, LATE], sum(checks.values()))
    for check_id, points in checks.items():
        parts = check_id.split(".")
        for prefix in (".".join(parts[:end]) for end in range(1, len(parts) + 1)):
            maxima[prefix] = maxima.get(prefix, 0) + points
    return maxima


def _points(written: str, item: str, maximum: float) -> float | None:
    if not written or item == ROSTER:
        return None
    # A penalty means the same with or without its minus sign.
    points = parse_number(written.removeprefix("-") if item == LATE else written)
    if written.casefold() in FULL_MARKS and item != LATE:
        return maximum
    if points is None or not 0 <= points <= maximum:
        raise ValueError(f"the points for {item} must be a number from 0 to {maximum:g}, not {written!r}.")
    return points


def read_marks(path: Path, settings: Settings, submissions: Collection[str]) -> dict[str, list[Mark]]:
    """Any row that cannot be followed stops the run, since skipping it would publish a wrong grade."""
    if not path.exists():
        return {}
    table, maxima = _read(path), _maxima(settings)
    items = {fold(name): hand_marked_id(name) for name in settings.hand_marked} | {fold(i): i for i in maxima}
    items |= {name: hand_marked_id(name) for name in settings.hand_marked} | {item: item for item in maxima}
    ids = {_as_excel_leaves_it(name): name for name in submissions} | {name: name for name in submissions}

    def mark_in(row: list[str]) -> Mark:
        name, written_item, written_points, comment = _cells(table, row)
        submission = ids.get(name) or ids.get(_as_excel_leaves_it(name))
        item = items.get(written_item) or items.get(fold(written_item or COMMENT))
        if not submission:
            raise ValueError(f"there is no submission {name!r}. Use the first column of grades.csv.")
        if not item:
            raise ValueError(
                f"there is no item {written_item!r}. Use a check, a function, spec, total, late, roster, "
                "comment, or a hand-marked item of the settings."
            )
        if any(row[len(table.header) :]):
            raise ValueError(
                f"it has too many cells. Put quotes round text that holds a {table.delimiter!r}."
            )
        points = _points(written_points, item, maxima[item])
        if any(
            m.item == item and None not in (m.points, points) and m.points != points
            for m in marks.get(submission, [])
        ):
            raise ValueError(f"an earlier row gives {submission} other points for {item}. Keep one.")
        given = {m.item for m in marks.get(submission, []) if m.points is not None} | {
            item if points is not None else ""
        }
        if {TOTAL, LATE} <= given:
            raise ValueError(
                f"{submission} has both a total and a late penalty. A total is final, so keep one."
            )
        return Mark(submission, item, points, comment or written_points * (item == ROSTER))

    marks: dict[str, list[Mark]] = {}
    for line, row in table.rows:
        try:
            mark = mark_in(row) if any(_cells(table, row)[2:]) else None
        except ValueError as error:
            raise GraderError(f"{path}, line {line}: {error}") from None
        if mark and mark not in marks.setdefault(mark.submission, []):
            marks[mark.submission].append(mark)
    return marks


def _as_excel_leaves_it(name: str) -> str:
    """It drops a number's leading zeros."""
    return name.casefold().lstrip("0")


def add_rows(path: Path, wanted: Iterable[tuple[str, OpenItem]]) -> None:
    """Appends a blank row for each open item that has none. What is there stays as it was typed."""
    table = _read(path) if path.exists() else Table(HEADER, [], ",")
    present = {
        (_as_excel_leaves_it(name), fold(item))
        for name, item, *_ in (_cells(table, row) for _, row in table.rows)
    }
    rows = []
    for submission, (item, out_of, reason, _) in wanted:
        if (_as_excel_leaves_it(submission), fold(item)) not in present:
            cells: dict[str, str | float] = {
                "submission": submission,
                "item": item,
                "outof": out_of or "",
                "why": reason,
            }
            rows.append([cells.get(fold(heading), "") for heading in table.header])
    if rows or not path.exists():
        text = decode(path.read_bytes()).rstrip("\r\n") + "\r\n" if path.exists() else as_csv([HEADER])
        write_atomically(path, for_excel(text + as_csv(rows, table.delimiter)))


def open_items(result: Result) -> list[OpenItem]:
    """The checks in review, each under the widest name that covers nothing else."""
    in_review = [check for check in result.checks if check.is_open]
    items: dict[str, list[CheckResult]] = {}
    for check in in_review:
        names = (
            [check.id]
            if check.subject == "submission"
            else [check.id.partition(".")[0], check.subject, check.id]
        )
        item = next(
            n
            for n in names
            if all(c.status == "review" for c in result.checks if _covers(n, c.id) and c.max_points)
        )
        items.setdefault(LATE if item == f"submission.{LATE}" else item, []).append(check)
    return [
        OpenItem(item, sum(c.max_points for c in checks), checks[0].message) for item, checks in items.items()
    ]


def apply_marks(
    machine: Result, marks: list[Mark], settings: Settings, lateness: Adjustment | CheckResult | None
) -> Result:
    checks = deepcopy(machine.checks) if marks else list(machine.checks)
    for name, points in settings.hand_marked.items():
        checks.append(
            CheckResult(hand_marked_id(name), "submission", name, "review", points, "A person marks this.")
        )
    decided = {mark.item: mark.points for mark in marks if mark.points is not None}
    if LATE in decided:
        lateness = Adjustment("Late penalty, as set by the marker", -decided[LATE])
    checks += [replace(lateness)] if isinstance(lateness, CheckResult) else []
    comments = []
    for mark in sorted(marks, key=lambda mark: mark.item.count(".")):  # the narrower mark wins
        covered = [check for check in checks if _covers(mark.item, check.id)]
        if mark.points is not None:
            _award(covered, mark.points)
        if covered and mark.comment:
            covered[0].comment = f"{covered[0].comment}\n{mark.comment}".strip()
        elif mark.comment and mark.item != ROSTER:
            comments.append(mark.comment)
    adjustments = [lateness] if isinstance(lateness, Adjustment) and lateness.points else []
    if TOTAL in decided:
        for check in checks:
            if check.status == "review":
                check.status, check.message = (
                    "failed",
                    f"Settled by the marker's total. The grader had said: {check.message}",
                )
        adjustments = [
            Adjustment("Total set by the marker", decided[TOTAL] - sum(check.points for check in checks))
        ]
    return replace(machine, checks=checks, adjustments=adjustments, comments=comments)


def _award(checks: list[CheckResult], points: float) -> None:
    possible = sum(check.max_points for check in checks)
    share = points / possible if possible else 1
    for check in checks:
        check.points = share * check.max_points
        check.status = "passed" if share >= 1 else "failed"
        check.message = (
            f"Marked by a person. The grader had said: {check.message}"
            if check.id.partition(".")[0] != "hand"
            else "Marked by a person."
        )
        check.findings = []
        if share >= 1:
            check.mistake, check.diagnosis, check.locations, check.snippet = None, None, [], ""


def doubts(result: Result, marks: list[Mark], marked_files: dict[str, str], digest: str) -> list[OpenItem]:
    """Marks that a person should look at again."""
    found = []
    for mark in marks:
        is_general = mark.item in (TOTAL, LATE, COMMENT, ROSTER)
        if not is_general and not any(_covers(mark.item, check.id) for check in result.checks):
            found.append(
                OpenItem(mark.item, 0, "This mark is not applied: the result has no such check now.", True)
            )
        elif mark.item != ROSTER and marked_files[mark.key] != digest:
            reason = (
                "The files have changed since this mark was made. "
                "It still applies; edit its row to confirm it."
            )
            found.append(OpenItem(mark.item, 0, reason, True))
    return found
