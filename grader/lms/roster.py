"""The LMS's own grade export, read as the list of who is in the class."""

import re
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ftfy import fix_encoding

from grader.errors import GraderError
from grader.lms.labels import Kind
from grader.lms.times import parse_time
from grader.tables import Table, fold, half_width, parse_number, read_table

PARTICIPANT = re.compile(r"[^\W\d][^\d#]*?(\d+)")  # "Participant 1234567", in any language
IDENTIFIER_COLUMNS = [
    "Username",
    "OrgDefinedId",
    "SIS Login ID",
    "login_id",
    "SIS User ID",
    "user_id",
    "ID number",
    "GitHub username",
]
THIS_LAB = re.compile(r"lab\W*0?6(?![\d.])(?!.*(pre|quiz|post|bonus))", re.IGNORECASE)


@dataclass(eq=False)
class Person:
    name: str
    user: str  # the number that the download has for them, where the roster has it too
    identifiers: list[str]  # usernames and student numbers
    groups: dict[str, str]  # by the heading of each column that may be a category of groups
    cells: list[str]
    submitted: datetime | None = None

    def __str__(self) -> str:
        return f"{self.name} ({self.identifier})".strip()

    @property
    def identifier(self) -> str:
        return next(iter(self.identifiers), self.user)


class Roster(NamedTuple):
    kind: Kind
    table: Table
    people: list[Person]
    item: str  # the heading of the lab's grade column
    item_is_new: bool
    max_points: float | None


def read_roster(path: Path, item: str | None) -> Roster:
    table = read_table(path, _is_header, "the columns of a Brightspace, Canvas or Moodle grade export")
    is_canvas = _is_canvas([fold(heading) for heading in table.header])
    has_username = table.column("OrgDefinedId", "Username") is not None
    is_brightspace = has_username and table.column("Identifier") is None
    kind: Kind = "Canvas" if is_canvas else "Brightspace" if is_brightspace else "Moodle"
    people = [
        person for line, row in table.rows if (person := _person(kind, table, row, f"{path}, line {line}"))
    ]
    people = list({tuple(person.cells): person for person in people}.values())
    if not people:
        raise GraderError(f"{path} lists no students.")
    if kind == "Moodle":
        roster = Roster(kind, table, people, *_moodle_item(path, table, people))
        headings = _moodle_group_headings(roster)
        for person in people:
            person.groups = {h: person.groups[h] for h in headings if h in person.groups}
        return roster
    return Roster(kind, table, people, *_grade_item(path, kind, table, item))


def _moodle_group_headings(roster: Roster) -> list[str]:
    """In any language, the team's column lies before the grade. Students write in some of the later ones."""
    header = roster.table.header
    if roster.table.column("Identifier") is not None:
        return [heading for heading in header if fold(heading) == "group"]
    return header[2 : header.index(roster.item)]


def _is_canvas(headings: list[str]) -> bool:
    """Its gradebook, with names whole or split, or the export of a group set."""
    forms = [{"student", "id"}, {"lastname", "firstname", "id", "section"}, {"canvasuserid", "groupname"}]
    return any(form <= set(headings) for form in forms)


def _is_header(row: list[str], below: list[str]) -> bool:
    if {"orgdefinedid", "username", "identifier"} & set(row) or _is_canvas(row):
        return True
    return len(below) > 3 and all(row[:4]) and bool(PARTICIPANT.fullmatch(below[0]))


def _person(kind: Kind, table: Table, row: list[str], place: str) -> Person | None:
    def cell(*names: str) -> str:
        column = table.column(*names)
        return "" if column is None else row[column]

    identifiers = [cell(name).lstrip("#") for name in IDENTIFIER_COLUMNS]
    identifiers += [cell("Email", "Email address").partition("@")[0]]
    name, user, submitted = f"{cell('First Name')} {cell('Last Name')}".strip(), "", None
    if kind == "Canvas":
        name, user = _canvas_name(table, row), cell("ID", "canvas_user_id").removesuffix(".0")
        if not user:  # Points Possible, and the posting policy
            return None
        if not user.isdecimal():
            raise GraderError(
                f"{place}: the ID {user} is not a whole number. Export the gradebook again, "
                "and keep it out of Excel."
            )
    elif kind == "Moodle":
        participant = PARTICIPANT.fullmatch(cell("Identifier") or row[0])
        if not participant:
            return None
        # An anonymous worksheet has no names.
        name, user = cell("Full name") if cell("Identifier") else row[1], participant[1]
        # Of the two times, whose headings have brackets in every language, the submission's is the first.
        times = [
            value for heading, value in zip(table.header, row, strict=False) if "(" in half_width(heading)
        ]
        submitted = parse_time(cell("Last modified (submission)") or (times[0] if len(times) > 1 else ""))
    elif not cell("Username").strip("#") and not cell("OrgDefinedId").strip("#"):
        return None
    elif not name and table.column("Last Name") is not None and not any(c.startswith("#") for c in row):
        return None  # a row of totals, or the like
    groups = {h: value for h, value in zip(table.header, row, strict=False) if value and _may_be_group(h)}
    return Person(
        fix_encoding(name), user, list(dict.fromkeys(filter(None, identifiers))), groups, row, submitted
    )


def _canvas_name(table: Table, row: list[str]) -> str:
    whole = table.column("Student", "name")
    parts = [whole] if whole is not None else [table.column("LastName"), table.column("FirstName")]
    return ", ".join(row[column] for column in parts if column is not None and row[column])


def _may_be_group(heading: str) -> bool:
    """Brightspace heads a column of groups with whatever the instructor called the category."""
    is_something_else = re.search(
        r"(?i)name|^student$|email|id$|grade|indicator|section|score|\(\d+\)$", heading
    )
    return fold(heading) in ("groupname", "teamname") or not is_something_else


def _grade_item(path: Path, kind: Kind, table: Table, wanted: str | None) -> tuple[str, bool, float | None]:
    ending = r"\s+Points Grade\b.*" if kind == "Brightspace" else r"\s+\(\d+\)$"
    headings = list(map(half_width, table.header)) if kind == "Canvas" else table.header
    items = {
        index: re.sub(ending, "", heading, flags=re.IGNORECASE)
        for index, heading in enumerate(headings)
        if re.search(ending, heading, re.IGNORECASE)
    }
    if wanted:
        found = [
            index
            for index, name in items.items()
            if wanted.casefold() in (name.casefold(), table.header[index].casefold())
        ]
    else:
        found = [index for index, name in items.items() if THIS_LAB.match(name)]
    if not items:
        name = wanted or "Lab 6"
        return f"{name} Points Grade" if kind == "Brightspace" else name, True, None
    if len(found) != 1:
        names = ", ".join(items[index] for index in found or items)
        raise GraderError(f"{path}: say which grade item is this lab's with --item. It has: {names}.")
    heading = headings[found[0]]
    if kind == "Brightspace":
        maximum = re.search(r"Max ?Points: ?([\d.,]+)", heading, re.IGNORECASE)
        return f"{items[found[0]]} Points Grade", False, _maximum(path, maximum[1] if maximum else "")
    # Points Possible is the last row above the students, in whichever language.
    user = table.column("ID") or 0
    above = [row for _, row in takewhile(lambda numbered: not numbered[1][user], table.rows)]
    named = [row for _, row in table.rows if "pointspossible" in map(fold, row)]
    possible = named or [row for row in above if parse_number(row[found[0]])]
    return heading, False, _maximum(path, possible[-1][found[0]] if possible else "")


def _maximum(path: Path, written: str) -> float | None:
    points = parse_number(written)
    if written and points is None:
        raise GraderError(f"{path} gives the lab's maximum as {written!r}. Write it as a plain number.")
    return points


def _moodle_item(path: Path, table: Table, people: list[Person]) -> tuple[str, bool, float | None]:
    """In any language, the grade stands just before the maximum, which is one number in every row."""
    maximum = table.column("Maximum Grade")
    if maximum is None:
        columns = [
            {parse_number(person.cells[index]) for person in people} for index in range(len(table.header))
        ]
        maximum = max(
            (index for index, values in enumerate(columns) if len(values) == 1 and all(values)), default=None
        )
    grade = table.column("Grade") or (maximum - 1 if maximum else None)
    if not grade:
        raise GraderError(f"{path} has no Grade column. Use Moodle's offline grading worksheet.")
    written = (person.cells[maximum] for person in people if maximum)
    return table.header[grade], False, _maximum(path, next(filter(None, written), ""))
