"""The last stage: the class page, the sheets, and the files that go back to the LMS."""

import unicodedata
from functools import partial

from grader.batch.course import Course
from grader.batch.overview import Overview, Row
from grader.batch.stamps import stamp
from grader.batch.store import Store
from grader.feedback.summary import details, points, printable
from grader.files import write_atomically
from grader.lms.feedback_zip import Feedback, write_feedback_zip
from grader.lms.grade_file import import_file
from grader.marking.sheet import add_rows
from grader.tables import for_excel

IMPORT_FILES = {kind: f"{kind.lower()}-import.csv" for kind in ("Brightspace", "Canvas", "Moodle")}
FEEDBACK_ZIP = "feedback.zip"


def export(course: Course, overview: Overview) -> None:
    store, state = course.store, course.store.state
    overview.rows.sort(key=lambda row: unicodedata.normalize("NFKD", row.label.casefold()))
    overview.max_score = course.scheme.max_score
    overview.unsure, absent = course.unmatched_people()
    overview.zeroed = [person for person in absent if course.has_zero(person)]
    overview.absent = [person for person in absent if person not in overview.zeroed]
    _list_loose_ends(course, overview)
    _export_grades(course, overview)
    _export_feedback(course, overview)
    write_atomically(store.out / "grades.csv", for_excel(overview.grades_csv()))
    write_atomically(store.out / "index.html", overview.page())
    state.scores |= {row.id: row.score for row in overview.rows}
    store.save_state()
    add_rows(store.sheet, ((row.id, item) for row, item in overview.queue))


def _list_loose_ends(course: Course, overview: Overview) -> None:
    scores = course.store.state.scores
    unmatched = [submission for submission, match in course.matches.items() if match.doubt]
    doubted = [
        f"{row.id}, {item.item}: {item.reason}" for row, item in overview.queue if item.is_about_a_mark
    ]
    moved = [row for row in overview.rows if scores.get(row.id, row.score) != row.score]
    overview.list_if_any("Submissions not matched to the roster", unmatched)
    overview.list_if_any("On the roster, with no submission", overview.absent)
    overview.list_if_any("Late", [_lateness(row) for row in overview.rows if row.late.reason])
    overview.list_if_any("Marks to look at again", doubted)
    overview.list_if_any(
        "Scores that moved", [f"{row.id}: {points(scores[row.id])} to {points(row.score)}" for row in moved]
    )


def _lateness(row: Row) -> str:
    cost = f": {points(row.late.penalty)} points off" if row.late.penalty else ""
    return f"{row.id}: {row.late.reason}{cost}"


def _export_grades(course: Course, overview: Overview) -> None:
    roster, out = course.roster, course.store.out
    for kind, name in IMPORT_FILES.items():
        if not roster or kind != roster.kind:
            (out / name).unlink(missing_ok=True)
    if not roster:
        if course.kind != "folder":
            overview.remarks.append(
                f"For a file that {course.kind} can import, give its grade export with --roster."
            )
        return
    scores = {person: row.score for row in overview.rows if row.is_final for person in row.people}
    scores |= dict.fromkeys(overview.zeroed, 0.0)
    held = sum(len(row.people) for row in overview.rows if not row.is_final)
    name = IMPORT_FILES[roster.kind]
    write_atomically(out / name, import_file(roster, scores, overview.max_score))
    overview.exported.append(name)
    remark = f"{name} has {len(scores)} grades for {roster.item}."
    if held:
        remark += (
            f" {held} with an open review are left out, because an imported grade can be published at once."
        )
    if roster.max_points and roster.max_points != overview.max_score:
        remark += (
            f" They are scaled from {points(overview.max_score)} to the item's "
            f"{points(roster.max_points)} points."
        )
    if not roster.max_points:
        remark += f" They are out of {points(overview.max_score)}, since the roster gives no maximum."
    if roster.item_is_new:
        remark += " The roster has no grade item, so importing may create one."
    overview.remarks.append(remark)


def _export_feedback(course: Course, overview: Overview) -> None:
    """Only finished reports, since a student sees one as soon as it is uploaded."""
    store, path = course.store, course.store.out / FEEDBACK_ZIP
    finished = [row for row in overview.rows if row.is_final and (row.people or not course.roster)]
    obstacles = {row.id: _obstacle_to_feedback(course, row) for row in finished}
    for obstacle in sorted(set(obstacles.values()) - {""}):
        overview.list_if_any(obstacle, [name for name in obstacles if obstacles[name] == obstacle])
    reports = [
        (name, row)
        for row in finished
        if (name := course.senders[row.id].feedback_path) and not obstacles[row.id]
    ]
    if not reports:
        path.unlink(missing_ok=True)
        return
    contents = stamp(
        [(name, row.stamp, store.report_file(row.id).stat().st_mtime_ns) for name, row in reports]
    )
    if contents != store.state.feedback_stamp or not path.exists():
        store.state.feedback_stamp = ""
        store.save_state()
        feedback = [
            Feedback(name, store.report_file(row.id), partial(_as_text, store, row.id))
            for name, row in reports
        ]
        write_feedback_zip(path, feedback)
    store.state.feedback_stamp = contents
    overview.exported.append(FEEDBACK_ZIP)
    overview.remarks.append(
        f"{FEEDBACK_ZIP} has {len(reports)} finished reports for {course.kind} to attach."
    )
    if course.kind == "Canvas":
        overview.remarks.append(
            "Canvas names feedback after a file of the student's, so it is plain text unless they sent a zip."
        )


def _obstacle_to_feedback(course: Course, row: Row) -> str:
    sender = course.senders[row.id]
    if course.kind == "Canvas" and not sender.feedback_path:
        return "No feedback, since Canvas would name it after a file of a kind that it cannot be"
    if course.kind != "Moodle":
        return ""
    # An older Moodle takes a team's number for a participant's.
    if not course.matcher:
        return "No feedback, since only the worksheet shows whom Moodle would give it to"
    if not sender.user or not set(course.matcher.directory.numbered(sender.user)) <= set(row.people):
        return "No feedback, since Moodle could give it to somebody else, or to nobody"
    return ""


def _as_text(store: Store, submission: str) -> str:
    result = store.published(submission)
    assert result, "it was published in this run"
    score = f"Score: {points(result.score)} of {points(result.max_score)}"
    paragraphs = ["Feedback on your lab. This is not the file that you sent.", score]
    paragraphs += [f"{printable(item.reason)}: {round(item.points, 2):+g}" for item in result.adjustments]
    for check in result.checks:
        if check.points < check.max_points or check.comment or check.status == "failed":
            heading = f"{check.id}: {points(check.points)} of {points(check.max_points)}"
            paragraphs.append("\n".join([heading, *map(printable, check.rubric), details(check)]))
    paragraphs += map(printable, [*result.comments, *result.notes])
    return "\n\n".join(paragraphs)
