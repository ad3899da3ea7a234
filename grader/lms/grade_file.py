"""The file of grades that the LMS imports. Only those with a score get a row, since it overwrites."""

from collections.abc import Mapping

from grader.lms.roster import Person, Roster, moodle_time_columns
from grader.tables import as_csv

Cells = list[str | float]
# After the name and the ID, in the order in which Canvas wants them. A group set has the other heading.
CANVAS_COLUMNS = {"SIS User ID": "user_id", "SIS Login ID": "login_id", "Section": "sections"}


def import_file(roster: Roster, scores: Mapping[Person, float], max_score: float) -> str:
    scale = roster.max_points / max_score if roster.max_points and max_score else 1
    grades = {person: scores[person] * scale for person in roster.people if person in scores}
    if roster.kind == "Brightspace":
        return as_csv(_brightspace_rows(roster, grades))
    if roster.kind == "Canvas":
        return as_csv(_canvas_rows(roster, grades, max_score))
    return as_csv(_moodle_rows(roster, grades))


def _brightspace_rows(roster: Roster, grades: Mapping[Person, float]) -> list[Cells]:
    table = roster.table
    keys = [name for name in ("OrgDefinedId", "Username") if table.has_column(name)]
    # Without its #, a number may have lost its leading zeros in Excel.
    has_whole_numbers = all(table.cell(person.cells, "OrgDefinedId").startswith("#") for person in grades)
    if "Username" in keys and not has_whole_numbers:
        keys = ["Username"]
    rows: list[Cells] = [[*keys, roster.item, "End-of-Line Indicator"]]
    for person, grade in grades.items():
        rows.append([*(table.cell(person.cells, key) for key in keys), grade, "#"])
    return rows


def _canvas_rows(roster: Roster, grades: Mapping[Person, float], max_score: float) -> list[Cells]:
    """Every site takes a name in one column, and only some in two."""
    rows: list[Cells] = [["Student", "ID", *CANVAS_COLUMNS, roster.item]]
    if roster.item_is_new:
        rows.append(["Points Possible", "", *("" for _ in CANVAS_COLUMNS), max_score])
    for person, grade in grades.items():
        cells = [roster.table.cell(person.cells, *headings) for headings in CANVAS_COLUMNS.items()]
        rows.append([person.name, person.user, *cells, grade])
    return rows


def _moodle_rows(roster: Roster, grades: Mapping[Person, float]) -> list[Cells]:
    """Moodle finds its columns by their headings, which are in the user's language."""
    table = roster.table
    identifier, name = table.column("Identifier") or 0, table.column("Full name") or 1
    kept = dict.fromkeys([identifier, name, *moodle_time_columns(table)])
    columns = [index for index in kept if table.header[index] != roster.item]
    rows: list[Cells] = [[*(table.header[index] for index in columns), roster.item]]
    for person, grade in grades.items():
        rows.append([*(person.cells[index] for index in columns), grade])
    return rows
