"""What a student sent that the grader did not read. While there is any, the grade waits for a person."""

from grader.intake.kinds import (
    CLOSED_ARCHIVES,
    CODE,
    DOCUMENTS,
    LINKS,
    REPORTS,
    WEB_PAGES,
    is_of_another_lab,
    suffix,
)
from grader.intake.submission import Submission
from grader.result import CheckResult

UNREAD = "submission.unread"
MAX_NAMED = 5


def not_read(submission: Submission) -> dict[str, str]:
    """By path, why not."""
    reasons = {}
    for path in submission.files:
        kind = suffix(path)
        if kind in CLOSED_ARCHIVES and not _is_compressed_data(path):
            reasons[path] = "is damaged, or an archive of a kind that the grader does not open"
        elif kind in LINKS:
            reasons[path] = "is a link"
        elif kind in WEB_PAGES and not submission.sources:
            reasons[path] = "is a web page"
        elif kind in DOCUMENTS | REPORTS and path in submission.unread:
            reasons[path] = "is too large or damaged"
    reasons |= dict.fromkeys(submission.damaged_notebooks, "is a damaged notebook")
    reasons |= submission.skipped
    return {path: reason for path, reason in reasons.items() if not is_of_another_lab(path)}


def _is_compressed_data(path: str) -> bool:
    """Such as `data.csv.gz`: one file, which is for the code to read."""
    if suffix(path) not in (".gz", ".bz2", ".xz"):
        return False
    unpacked_name = path.rpartition(".")[0]
    return suffix(unpacked_name) not in CODE | DOCUMENTS | REPORTS | {".tar"}


def why_not_read(submission: Submission) -> str:
    """Empty if everything was read."""
    sentences = [f"{path[:100]} {reason}" for path, reason in sorted(not_read(submission).items())]
    if not sentences:
        return ""
    if len(sentences) > MAX_NAMED:
        sentences[MAX_NAMED:] = [f"and {len(sentences) - MAX_NAMED} more"]
    return f"Not read: {'; '.join(sentences)}. A person looks at it before the grade is given."


def unread_check(submission: Submission) -> list[CheckResult]:
    if not (reason := why_not_read(submission)):
        return []
    return [CheckResult(UNREAD, "submission", "Everything that was sent was read", "review", 0, reason)]
