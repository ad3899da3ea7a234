"""Finds the lab's column in a roster, and the points that it is out of."""

import re
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError
from grader.lab.identity import GRADE_ITEM, NUMBER
from grader.tables import Table, fold, half_width, parse_number

THIS_LAB = re.compile(rf"lab\W*0?{NUMBER}(?![\d.])(?!.*(pre|quiz|post|bonus))", re.IGNORECASE)
# What follows an item's name in its heading.
BRIGHTSPACE_ENDING = re.compile(r"\s+Points Grade\b.*", re.IGNORECASE)
CANVAS_ENDING = re.compile(r"\s+\(\d+\)$")
BRIGHTSPACE_MAXIMUM = re.compile(r"Max ?Points: ?([\d.,]+)", re.IGNORECASE)


class GradeItem(NamedTuple):
    heading: str  # as the import file must have it
    max_points: float | None = None
    is_new: bool = False  # the roster has no item at all


def brightspace_item(path: Path, table: Table, wanted: str | None) -> GradeItem:
    names = _item_names(table.header, BRIGHTSPACE_ENDING)
    if not names:
        return GradeItem(f"{wanted or GRADE_ITEM} Points Grade", is_new=True)
    column = _labs_column(path, table, names, wanted)
    maximum = BRIGHTSPACE_MAXIMUM.search(table.header[column])
    return GradeItem(f"{names[column]} Points Grade", _maximum(path, maximum[1] if maximum else ""))


def canvas_item(path: Path, table: Table, wanted: str | None) -> GradeItem:
    headings = [half_width(heading) for heading in table.header]
    names = _item_names(headings, CANVAS_ENDING)
    if not names:
        return GradeItem(wanted or GRADE_ITEM, is_new=True)
    column = _labs_column(path, table, names, wanted)
    return GradeItem(headings[column], _maximum(path, _points_possible(table, column)))


def moodle_item(path: Path, table: Table, participants: list[list[str]]) -> GradeItem:
    """In any language, the grade stands just before the maximum, which is one number in every row."""
    maximum = table.column("Maximum Grade") or _last_constant_column(table, participants)
    grade = table.column("Grade") or (maximum - 1 if maximum else None)
    if not grade:
        raise GraderError(f"{path} has no Grade column. Use Moodle's offline grading worksheet.")
    written = [row[maximum] for row in participants if row[maximum]] if maximum else []
    return GradeItem(table.header[grade], _maximum(path, written[0] if written else ""))


def _item_names(headings: list[str], ending: re.Pattern[str]) -> dict[int, str]:
    """By column."""
    return {column: ending.sub("", text) for column, text in enumerate(headings) if ending.search(text)}


def _labs_column(path: Path, table: Table, names: dict[int, str], wanted: str | None) -> int:
    def is_the_lab(column: int) -> bool:
        if wanted:
            return wanted.casefold() in (names[column].casefold(), table.header[column].casefold())
        return bool(THIS_LAB.match(names[column]))

    found = [column for column in names if is_the_lab(column)]
    if len(found) != 1:
        choices = ", ".join(names[column] for column in found or names)
        raise GraderError(f"{path}: say which grade item is this lab's with --item. It has: {choices}.")
    return found[0]


def _points_possible(table: Table, column: int) -> str:
    """In another language, its row is the last above the students that has a number."""
    rows = [row.cells for row in table.rows]
    above_students = takewhile(lambda row: not table.cell(row, "ID"), rows)
    found = [row for row in rows if fold("Points Possible") in map(fold, row)]
    found = found or [row for row in above_students if parse_number(row[column])]
    return found[-1][column] if found else ""


def _last_constant_column(table: Table, rows: list[list[str]]) -> int | None:
    """It has one number, other than 0, in every row."""
    for column in reversed(range(len(table.header))):
        numbers = {parse_number(row[column]) for row in rows}
        if len(numbers) == 1 and numbers.pop():
            return column
    return None


def _maximum(path: Path, written: str) -> float | None:
    points = parse_number(written)
    if written and points is None:
        raise GraderError(f"{path} gives the lab's maximum as {written!r}. Write it as a plain number.")
    return points
