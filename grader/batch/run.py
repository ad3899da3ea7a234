"""`grader batch`: from the download to the files that go back to the LMS."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from grader.batch.executors import Options, grade_all
from grader.batch.overview import Overview
from grader.batch.store import Store, open_store
from grader.feedback.html import render_report
from grader.feedback.summary import points
from grader.files import write_atomically
from grader.installation import installed_packages, require_reference, source_digest
from grader.intake.submission import REPORTS, Submission
from grader.lab.graded import Graded
from grader.lab.points import check_points, with_pdf
from grader.lms.downloads import Download, HandIn, open_download
from grader.lms.exports import import_file, write_feedback_zip
from grader.lms.matching import Match, Matcher
from grader.lms.roster import Roster
from grader.marking.late import LatePolicy
from grader.marking.sheet import ROSTER, OpenItem, add_rows, apply_marks, doubts, read_marks
from grader.result import Result
from grader.settings import Settings
from grader.tables import for_excel

IMPORT_FILES = {kind: f"{kind.lower()}-import.csv" for kind in ("Brightspace", "Canvas", "Moodle")}
FEEDBACK_ZIP = "feedback.zip"
Progress = Callable[[int, int], None]


def run_batch(
    source: Path,
    out: Path,
    settings: Settings,
    roster: Roster | None,
    options: Options,
    regrade: bool,
    progress: Progress,
) -> Overview:
    require_reference("grader batch")
    with ExitStack() as stack:
        download = open_download(source, out.resolve(), stack)
        store = stack.enter_context(open_store(out))
        settings, remark = _settle_pdf(settings, store, download)
        batch = Batch(download, store, settings, roster, options, progress)
        batch.overview.remarks.append(remark)
        batch.grade(regrade)
        return batch.finish()


def _settle_pdf(settings: Settings, store: Store, download: Download) -> tuple[Settings, str]:
    """The maximum must not change under a marker, so a folder keeps to what its first run decided."""
    if "pdf" in settings.parts:
        is_marked, reason = bool(settings.parts["pdf"]), "as the settings say"
    elif store.state.marks_pdf is not None:
        is_marked, reason = store.state.marks_pdf, "as in this folder's earlier runs"
    elif settings.hand_marked:
        is_marked, reason = False, "since the settings have hand-marked items"
    else:
        count = sum(bool(hand_in.read().of_this_lab(REPORTS)) for hand_in in download.hand_ins)
        is_marked = 2 * count > len(download.hand_ins)
        reason = f"since {count} of {len(download.hand_ins)} submissions have one"
    if store.state.marks_pdf != is_marked:
        store.state.marks_pdf = is_marked
        store.save_state()
    settings = with_pdf(settings, is_marked)
    if is_marked:
        return settings, f"The PDF is marked, for {points(settings.parts['pdf'])} points, {reason}."
    return settings, f"The PDF is not marked, {reason}. To mark it, set pdf = 50 under [parts]."


def _stamp(*ingredients: object) -> str:
    return hashlib.sha256(repr(ingredients).encode()).hexdigest()[:24]


class Batch:
    def __init__(
        self,
        download: Download,
        store: Store,
        settings: Settings,
        roster: Roster | None,
        options: Options,
        progress: Progress,
    ) -> None:
        self.download, self.store, self.settings, self.roster = download, store, settings, roster
        self.options, self.progress = options, progress
        # An id holds the student's name, which may change between downloads. Their marks must stay theirs.
        earlier = {known.rpartition("-")[2]: known for known in store.state.files}
        for hand_in in download.hand_ins:
            hand_in.id = earlier.get(hand_in.user, hand_in.id) if hand_in.user else hand_in.id
        self.hand_ins = {hand_in.id: hand_in for hand_in in download.hand_ins}
        self.sheet = store.out / "marks.csv"
        self.marks = read_marks(self.sheet, settings, {*self.hand_ins, *store.state.files})
        assigned = {
            m.submission: m.comment for marks in self.marks.values() for m in marks if m.item == ROSTER
        }
        matcher = Matcher(roster, download) if roster else None
        self.matches = matcher.match_all(assigned) if matcher else dict.fromkeys(self.hand_ins, Match([]))
        self.overview = Overview(sum(check_points(settings).values()) + sum(settings.hand_marked.values()))
        self.late = LatePolicy(settings.late, self.overview.max_score, download, matcher)
        self.digests: dict[str, str] = {}
        self.graded_now = 0
        self._basis = _stamp(
            source_digest(),
            store.state.seed,
            (settings.limits, settings.tolerances, settings.points, settings.parts),
            (options.python, options.confine, installed_packages(options.python)),
        )

    def grade(self, regrade: bool) -> None:
        stale = self._in_need_of_grading(regrade)
        with closing(grade_all(stale, self.store.state.seed, self.settings, self.options)) as results:
            for graded in results:
                submission = graded.result.submission
                graded.result.stamp = self._stamps(submission)[0]
                self.store.save_graded(graded)
                self.graded_now += 1
                self._record(self._publish(graded))

    def _stamps(self, submission: str) -> tuple[str, str]:
        """Of the machine's verdict, and of the published result."""
        hand_in, people = self.hand_ins[submission], self.matches[submission].people
        machine = _stamp(self._basis, self.digests[submission])
        additions = (self.marks.get(submission), self.settings.hand_marked, self.late.assess(hand_in, people))
        return machine, _stamp(machine, additions, self._name(hand_in))

    def _name(self, hand_in: HandIn) -> str:
        people = self.matches[hand_in.id].people
        return people[0].name or hand_in.name if len(people) == 1 and hand_in.user else hand_in.name

    def _in_need_of_grading(self, regrade: bool) -> Iterator[Submission]:
        """Settles on the way every submission whose verdict still stands."""
        for hand_in in self.download.hand_ins:
            submission = hand_in.read()
            self.digests[hand_in.id] = submission.digest
            machine, whole = self._stamps(hand_in.id)
            if regrade:
                yield submission
            elif (published := self.store.published(hand_in.id)) and published.stamp == whole:
                self._record(published)
            elif (graded := self.store.graded(hand_in.id)) and graded.result.stamp == machine:
                self._record(self._publish(graded))
            else:
                yield submission

    def _publish(self, graded: Graded) -> Result:
        hand_in = self.hand_ins[graded.result.submission]
        lateness = self.late.assess(hand_in, self.matches[hand_in.id].people)
        result = apply_marks(graded.result, self.marks.get(hand_in.id, []), self.settings, lateness)
        result = replace(result, name=self._name(hand_in), stamp=self._stamps(hand_in.id)[1])
        self.store.publish(result, render_report(replace(graded, result=result)))
        return result

    def _record(self, result: Result) -> None:
        submission, state = result.submission, self.store.state
        marks, match = self.marks.get(submission, []), self.matches[submission]
        for mark in marks:  # a new mark was made for the files of the last run, which the marker saw
            state.marked_files.setdefault(mark.key, state.files.get(submission, self.digests[submission]))
        queue = doubts(result, marks, state.marked_files, self.digests[submission])
        if match.doubt:
            queue.append(
                OpenItem(
                    ROSTER, 0, f"{match.doubt} Put the right usernames, or nobody, in this row's comment."
                )
            )
        self.overview.add(result, match.people, queue)
        self.progress(len(self.overview.rows), len(self.hand_ins))

    def finish(self) -> Overview:
        overview, state, out = self.overview, self.store.state, self.store.out
        overview.rows.sort(key=lambda row: row.id.casefold())
        kind = (
            "a folder of submissions"
            if self.download.kind == "folder"
            else f"a {self.download.kind} download"
        )
        unchanged = len(overview.rows) - self.graded_now
        overview.remarks.append(f"Read {kind}: {self.graded_now} graded, {unchanged} unchanged.")
        if self.roster:
            matched = {person for match in self.matches.values() for person in match.people}
            possible = {person for match in self.matches.values() for person in match.candidates}
            overview.unsure = [person for person in self.roster.people if person in possible - matched]
            overview.absent = [p for p in self.roster.people if p not in matched and p not in possible]
        overview.list_if_any(
            "Submissions not matched to the roster", (s for s, m in self.matches.items() if m.doubt)
        )
        overview.list_if_any("On the roster, with no submission", overview.absent)
        overview.list_if_any("Files that belong to no submission", self.download.strays)
        overview.list_if_any(
            "Marks to look at again",
            (f"{row.id}, {item.item}: {item.reason}" for row, item in overview.queue if item.is_about_a_mark),
        )
        overview.list_if_any(
            "No longer in the source, and moved to withdrawn/", self.store.set_aside_all_but(self.hand_ins)
        )
        overview.list_if_any(
            "Scores that moved",
            (
                f"{row.id}: {points(state.scores[row.id])} to {points(row.score)}"
                for row in overview.rows
                if state.scores.get(row.id, row.score) != row.score
            ),
        )
        self._export_grades()
        self._export_feedback()
        write_atomically(out / "grades.csv", for_excel(overview.grades_csv()))
        write_atomically(out / "index.html", overview.page())
        state.scores |= {row.id: row.score for row in overview.rows}
        state.files |= self.digests
        self.store.save_state()
        add_rows(self.sheet, ((row.id, item) for row, item in overview.queue))
        return overview

    def _export_grades(self) -> None:
        overview, roster = self.overview, self.roster
        for kind, name in IMPORT_FILES.items():
            if not roster or kind != roster.kind:
                (self.store.out / name).unlink(missing_ok=True)
        if not roster:
            if self.download.kind != "folder":
                overview.remarks.append(
                    f"For a file that {self.download.kind} can import, give its grade export with --roster."
                )
            return
        scores = {person: row.score for row in overview.rows if row.is_final for person in row.people}
        held = sum(len(row.people) for row in overview.rows if not row.is_final)
        name = IMPORT_FILES[roster.kind]
        write_atomically(self.store.out / name, import_file(roster, scores, overview.max_score))
        remark = f"{name} has {len(scores)} grades for {roster.item}."
        if held:
            remark += (
                f" {held} with an open review are left out, "
                "because an imported grade can be published at once."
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

    def _export_feedback(self) -> None:
        path, state = self.store.out / FEEDBACK_ZIP, self.store.state
        reports = [(self.hand_ins[row.id].feedback_path, row) for row in self.overview.rows]
        reports = [(name, row) for name, row in reports if name]
        stamp = _stamp([(name, row.stamp) for name, row in reports])
        if not reports:
            path.unlink(missing_ok=True)
            return
        if self.graded_now or stamp != state.feedback_stamp or not path.exists():
            state.feedback_stamp = ""
            self.store.save_state()
            write_feedback_zip(path, ((name, self.store.report_file(row.id)) for name, row in reports))
        state.feedback_stamp = stamp
        self.overview.remarks.append(
            f"{FEEDBACK_ZIP} has {len(reports)} reports for {self.download.kind} to attach."
        )
