"""What goes back to the LMS: the grade file that it imports, and the feedback zip that it attaches."""

import io
import json
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from grader.files import replacing
from grader.intake.kinds import suffix
from grader.lms.roster import Person, Roster
from grader.tables import Table, as_csv, half_width

# After the name, in the order in which Canvas wants them, each with its heading in a group set's export.
CANVAS_COLUMNS = {
    "ID": "canvas_user_id",
    "SIS User ID": "user_id",
    "SIS Login ID": "login_id",
    "Section": "sections",
}


class Feedback(NamedTuple):
    name: str  # in the zip
    report: Path
    as_text: Callable[[], str]


def import_file(roster: Roster, scores: Mapping[Person, float], max_score: float) -> str:
    """Only the people in `scores` get a row, since an import overwrites what it names."""
    scale = roster.max_points / max_score if roster.max_points and max_score else 1
    if roster.kind == "Brightspace":
        columns = _brightspace_columns(roster.table, scores)
    elif roster.kind == "Canvas":
        columns = _canvas_columns(roster.table)
    else:
        columns = _moodle_columns(roster)
    ending = {"End-of-Line Indicator": "#"} if roster.kind == "Brightspace" else {}
    rows: list[list[str | float]] = [[*columns, roster.item, *ending]]
    if roster.kind == "Canvas" and roster.item_is_new:
        rows.append(["Points Possible", *[""] * (len(columns) - 1), max_score])
    for person in roster.people:
        if person in scores:
            cells = ["" if index is None else person.cells[index] for index in columns.values()]
            if roster.kind == "Canvas":  # every site takes a name in one column, and only some in two
                cells[:2] = person.name, person.user
            rows.append([*cells, scores[person] * scale, *ending.values()])
    return as_csv(rows)


def _brightspace_columns(table: Table, people: Iterable[Person]) -> dict[str, int | None]:
    number, username = table.column("OrgDefinedId"), table.column("Username")
    if username is None:
        return {"OrgDefinedId": number}
    # Without its #, a number may have lost its leading zeros in Excel.
    if number is None or not all(person.cells[number].startswith("#") for person in people):
        return {"Username": username}
    return {"OrgDefinedId": number, "Username": username}


def _canvas_columns(table: Table) -> dict[str, int | None]:
    return {"Student": None} | {name: table.column(name, other) for name, other in CANVAS_COLUMNS.items()}


def _moodle_columns(roster: Roster) -> dict[str, int | None]:
    table = roster.table
    kept = [table.column("Identifier") or 0, table.column("Full name") or 1]
    kept += [index for index, heading in enumerate(table.header) if "(" in half_width(heading)]
    return {table.header[index]: index for index in kept if table.header[index] != roster.item}


def write_feedback_zip(path: Path, feedback: Iterable[Feedback]) -> None:
    with (
        replacing(path) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for own in feedback:
            archive.writestr(own.name, _content(own))


def _content(feedback: Feedback) -> bytes | str:
    """Canvas delivers feedback under the name of one of the student's files, so it has to be of that kind."""
    kind = suffix(feedback.name)
    if kind == ".html":
        return feedback.report.read_bytes()
    if kind == ".zip":
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(feedback.report, "feedback.html")
        return packed.getvalue()
    lines = feedback.as_text().splitlines()
    if kind == ".ipynb":
        cell = {"cell_type": "raw", "metadata": {}, "source": "\n".join(lines)}
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    margin = {".py": "# ", ".md": "    "}.get(kind, "")  # so that none of it is code or markup
    return "".join(f"{margin}{line}".rstrip() + "\n" for line in lines)
