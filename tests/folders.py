"""Works on an output folder from within the test's own process, which spares it the start of another."""

from contextlib import closing

from grader.batch.executors import Options
from grader.batch.inputs import Given
from grader.batch.run import run_batch
from grader.marking.ledger import Ledger


def rerun(folder, progress=lambda done, total: None, **given):
    """A batch of `class` into `out`, with nobody to grade. Returns what it has to say."""
    overview = run_batch(folder / "class", folder / "out", Given(**given), Options(), False, progress)
    return "\n".join([*overview.remarks, *overview.loose_ends])


def opened_ledger(out):
    return closing(Ledger(out / ".grader" / "marks.sqlite"))


def record(out, *changes):
    with opened_ledger(out) as ledger:
        ledger.record(changes, "a marker")


def decisions(out, submission):
    with opened_ledger(out) as ledger:
        return ledger.decisions(submission)
