"""`grader batch`: from the download to the files that go back to the LMS."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from grader.answers import private_key
from grader.batch.comparing import compare
from grader.batch.course import Course
from grader.batch.executors import Options, grade_safely
from grader.batch.exporting import export
from grader.batch.grading import GradingStage
from grader.batch.inputs import Given, read_inputs, remember_inputs, settle_pdf
from grader.batch.overview import Overview
from grader.batch.publishing import publish
from grader.batch.receiving import receive, remove_unused_files
from grader.batch.store import Store, claim_folder, locked
from grader.errors import GraderError
from grader.installation import require_reference
from grader.lab.points import check_points
from grader.lms.downloads import Download, open_download
from grader.marking.decision import HAND
from grader.marking.ledger import Ledger
from grader.sandbox.launcher import Sandbox

Progress = Callable[[int, int], None]


def run_batch(
    source: Path, out: Path, given: Given, options: Options, regrade: bool, progress: Progress
) -> Overview:
    require_reference("grader batch")
    with ExitStack() as stack:
        download = open_download(source, out.resolve(), stack)
        claim_folder(out)
        stack.enter_context(locked(out))
        store, overview = Store(out), Overview()
        store.remove_leftovers()
        # An interpreter that was named once is the course's. Leaving the sandbox is asked for each time.
        options = options._replace(python=options.python or store.state.inputs.python)
        store.state.inputs.python, store.state.inputs.confine = options.python, options.confine
        ledger = stack.enter_context(closing(Ledger(store.ledger_file)))
        course = _open_course(download, store, ledger, given, overview)

        new = 0
        submissions = (hand_in.read() for hand_in in download.hand_ins)
        for graded, is_new in GradingStage(course).run(submissions, options, regrade):
            store.state.files[graded.result.submission] = graded.digest
            publish(course, graded, overview, is_new)
            new += is_new
            progress(len(overview.rows), len(download.hand_ins))

        kind = "a folder of submissions" if download.kind == "folder" else f"a {download.kind} download"
        overview.remarks.insert(0, f"Read {kind}: {new} graded, {len(overview.rows) - new} unchanged.")
        overview.list_if_any("Files that belong to no submission", download.strays)
        withdrawn = store.set_aside_all_but(course.senders)
        overview.list_if_any("No longer in the source, and moved to withdrawn/", withdrawn)
        compare(course, overview)
        export(course, overview)
        if new:
            remove_unused_files(store)
        return overview


def _open_course(
    download: Download, store: Store, ledger: Ledger, given: Given, overview: Overview
) -> Course:
    """Everything that can be refused is looked at before the folder takes any of it in."""
    state = store.state
    settings, roster = read_inputs(given, store, overview.remarks)
    receive(download, store)
    settings = settle_pdf(settings, store, download, overview.remarks)
    earlier_maxima = state.maxima
    state.maxima = check_points(settings) | {
        f"{HAND}.{name}": value for name, value in settings.hand_marked.items()
    }
    state.penalties = None
    course = Course(store, ledger, settings, roster)
    hand_ins = {hand_in.id: hand_in for hand_in in download.hand_ins}
    rescaled = course.import_sheet(earlier_maxima, lambda submission: hand_ins[submission].read().digest)
    overview.list_if_any("Marks whose maximum has changed", rescaled)
    course.catch_up()
    state.marked_files = {}
    remember_inputs(given, store)
    store.save_state()
    return course


def publish_again(out: Path) -> Overview:
    """The stages after grading, from the folder alone."""
    with locked(out), closing(Ledger((store := Store(out)).ledger_file)) as ledger:
        if store.state.penalties is not None:
            raise GraderError(
                "This folder is from a release that did not keep the roster and the settings. "
                "Run grader batch on it once, with both. Your marks are kept."
            )
        course, overview = Course.remembered(store, ledger), Overview()
        course.import_sheet(store.state.maxima, lambda _: "")
        for submission in course.senders:
            graded = store.graded(submission)
            if not graded:
                raise GraderError(f"{submission} has not been graded yet. Run grader batch again to finish.")
            publish(course, graded, overview)
        compare(course, overview)
        export(course, overview)
        return overview


def grade_again(out: Path, submission: str) -> None:
    """One submission, from the files that the folder has kept."""
    with locked(out), closing(Ledger((store := Store(out)).ledger_file)) as ledger:
        course, files = Course.remembered(store, ledger), store.files(submission)
        if not files:
            raise GraderError("This folder has not kept the submission's files. Run grader batch again.")
        stage, inputs = GradingStage(course), store.state.inputs
        with Sandbox(inputs.python, inputs.confine) as sandbox:
            if inputs.confine:
                sandbox.require_confinement()
            key = private_key(store.state.seed)
            stage.save(grade_safely(stage.prepare(files), key, course.settings, sandbox.client))
