"""The class as a whole: index.html and grades.csv, made from one small row for each submission."""

import statistics
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.feedback.html import environment
from grader.lab.functions import FUNCTIONS
from grader.lms.roster import Person
from grader.marking.late import Shown, lateness_shown
from grader.marking.open_items import FILES_CHANGED, OpenItem, open_items
from grader.result import EARNS_POINTS, Result
from grader.tables import as_csv

COLUMNS = (*FUNCTIONS, "spec", "hand", "pdf")
FAILURES = {
    "timeout": "A function did not finish in time",
    "error": "A function raised an error",
    "missing": "A function is not written",
    "stub": "A function is not written",
}


class Row(NamedTuple):
    id: str
    name: str
    score: float
    held_back: float
    is_final: bool  # nothing is in review, and no mark was made for other files
    subtotals: tuple[float, ...]  # by COLUMNS
    at_fault: list[str]
    mistakes: list[str]
    queue: list[OpenItem]
    people: list[Person]
    stamp: str
    late: Shown

    @property
    def label(self) -> str:
        return self.id if self.name in ("", self.id) else f"{self.name} ({self.id.rpartition('-')[2]})"


class Similar(NamedTuple):
    first: Row
    second: Row
    evidence: str


@dataclass
class Overview:
    max_score: float = 0
    rows: list[Row] = field(default_factory=list)
    judged: Counter[str] = field(default_factory=Counter)
    passed: Counter[str] = field(default_factory=Counter)
    absent: list[Person] = field(default_factory=list)  # on the roster, with no submission
    unsure: list[Person] = field(default_factory=list)  # who may own a submission that is not matched
    zeroed: list[Person] = field(default_factory=list)  # with no submission, and given 0 for it
    exported: list[str] = field(default_factory=list)  # the files for the LMS
    similar: list[Similar] = field(default_factory=list)
    loose_ends: dict[str, list[str]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def add(self, result: Result, people: list[Person], doubts: list[OpenItem]) -> None:
        for check in result.with_status("failed", *EARNS_POINTS):
            if check.max_points and check.subject != "submission":
                self.judged[check.id] += 1
                self.passed[check.id] += check.status != "failed"
        failed = [check for check in result.problems if check.status == "failed"]
        reviews = open_items(result)
        self.rows.append(
            Row(
                result.submission,
                result.name,
                result.score,
                result.held_back,
                not reviews and not any(doubt.reason == FILES_CHANGED for doubt in doubts),
                _subtotals(result),
                list(dict.fromkeys(sys.intern(check.id.partition(".")[0]) for check in failed)),
                _mistakes(result),
                reviews + doubts,
                people,
                result.stamp,
                lateness_shown(result),
            )
        )

    def list_if_any(self, heading: str, items: Iterable[object]) -> None:
        if listed := list(map(str, items)):
            self.loose_ends[heading] = listed

    @property
    def queue(self) -> list[tuple[Row, OpenItem]]:
        return [(row, item) for row in self.rows for item in row.queue]

    def grades_csv(self) -> str:
        header = ["submission", "name", "student", "score", "max_score", "held_back", "status", *COLUMNS]
        header += ["late_penalty", "late"]
        table: list[list[str | float]] = []
        for row in self.rows:
            status = "graded" if row.is_final else "review"
            cells: list[str | float] = [row.score, self.max_score, row.held_back, status, *row.subtotals]
            cells += [row.late.penalty, row.late.reason]
            owners = [(person.name, person.identifier) for person in row.people] or [(row.name, "")]
            table += [[row.id, name, student, *cells] for name, student in owners]
        for people, status in ((self.unsure, "not matched"), (self.absent, "no submission")):
            table += [["", p.name, p.identifier, "", self.max_score, "", status] for p in people]
        for person in self.zeroed:
            table.append(
                ["", person.name, person.identifier, 0, self.max_score, 0, "graded", *[0] * len(COLUMNS)]
            )
        return as_csv([header, *(cells + [""] * (len(header) - len(cells)) for cells in table)])

    def page(self) -> str:
        scores = [row.score for row in self.rows if row.is_final]
        tenths = Counter(min(int(10 * score / (self.max_score or 1)), 10) for score in scores)
        by_mistake: dict[str, list[Row]] = {}
        for row in self.rows:
            for name in row.mistakes:
                by_mistake.setdefault(name, []).append(row)
        template = environment().get_template("class.html")
        return template.render(
            rows=self.rows,
            waiting=[row for row in self.rows if row.queue],
            loose_ends=self.loose_ends,
            remarks=self.remarks,
            similar=self.similar,
            max_score=self.max_score,
            median=statistics.median(scores) if scores else None,
            held=len(self.rows) - len(scores),
            distribution=[
                ("100%" if n == 10 else f"{10 * n} to under {10 * n + 10}%", tenths[n])
                for n in range(10, -1, -1)
            ],
            tallest=max(tenths.values(), default=1),
            mistakes=sorted(by_mistake.items(), key=lambda item: (-len(item[1]), item[0])),
            rates=sorted(
                ((c, self.passed[c], n) for c, n in self.judged.items()), key=lambda r: (r[1] / r[2], r[0])
            ),
        )


def _mistakes(result: Result) -> list[str]:
    """In words that are the same for every student who made them."""
    names = []
    for check in result.checks:
        is_lost = check.status in ("failed", "marked") and check.points < check.max_points
        if not (is_lost or (check.seems_wrong and check.max_points)):
            continue
        if check.rubric:
            names += [f"{check.id}: {item}" for item in check.rubric]
        elif check.diagnosis and check.subject in FUNCTIONS:
            names += check.diagnosis.name.split(". ", len(check.mistakes) - 1)
        elif check.diagnosis and check.subject.startswith("spec."):
            names.append(f"A specification: {check.diagnosis.name}")
        elif check.diagnosis and check.pages:
            names.append(f"{check.id}: {check.diagnosis.name}")
        elif check.failure:
            names.append(FAILURES.get(check.failure, "A function gave no result"))
    return list(dict.fromkeys(map(sys.intern, names)))


def _subtotals(result: Result) -> tuple[float, ...]:
    sums = dict.fromkeys(COLUMNS, 0.0)
    parts = [(check.id, check.points) for check in result.checks]
    for item, points in parts + [(adjustment.item, adjustment.points) for adjustment in result.adjustments]:
        if (column := item.partition(".")[0]) in sums:
            sums[column] += points
    return tuple(sums.values())
