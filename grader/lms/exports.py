"""What goes back to the LMS: the grade file that it imports, and the feedback zip that it attaches."""

import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from grader.files import replacing
from grader.lms.roster import Person, Roster
from grader.tables import as_csv

CANVAS_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


def import_file(roster: Roster, scores: Mapping[Person, float], max_score: float) -> str:
    """Only the people in `scores` get a row, since an import overwrites what it names."""
    table = roster.table
    scale = roster.max_points / max_score if roster.max_points and max_score else 1
    columns: dict[str, int | None]
    if roster.kind == "Brightspace":
        columns = {
            name: index for name in ("OrgDefinedId", "Username") if (index := table.column(name)) is not None
        }
        number = table.column("OrgDefinedId")
        # Without its #, a number may have lost its leading zeros in Excel.
        if (
            len(columns) == 2
            and number is not None
            and not all(p.cells[number].startswith("#") for p in scores)
        ):
            del columns["OrgDefinedId"]
    elif roster.kind == "Canvas":
        columns = {name: table.column(name) for name in CANVAS_COLUMNS}
    else:
        kept = [table.column("Identifier") or 0, table.column("Full name") or 1]
        kept += [index for index, heading in enumerate(table.header) if "(" in heading]
        columns = {table.header[index]: index for index in kept if table.header[index] != roster.item}
    ending = {"End-of-Line Indicator": "#"} if roster.kind == "Brightspace" else {}
    rows: list[list[str | float]] = [[*columns, roster.item, *ending]]
    if roster.kind == "Canvas" and roster.item_is_new:
        rows.append(["Points Possible", *[""] * (len(columns) - 1), max_score])
    for person in roster.people:
        if person in scores:
            cells = ["" if index is None else person.cells[index] for index in columns.values()]
            rows.append([*cells, scores[person] * scale, *ending.values()])
    return as_csv(rows)


def write_feedback_zip(path: Path, reports: Iterable[tuple[str, Path]]) -> None:
    with (
        replacing(path) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, report in reports:
            archive.write(report, name)
