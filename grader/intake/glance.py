"""Whether an upload has a report, by names alone. It is asked of a whole class before anything is graded."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress

from grader.intake.archives import members_of
from grader.intake.entries import Entry, Refused
from grader.intake.kinds import REPORTS, is_archive, is_of_another_lab, suffix
from grader.intake.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_DEPTH, MAX_READ_BYTES


def lists_a_report(entries: Iterable[Entry], depth: int = 0) -> bool:
    """An archive is opened only if no report lies beside it."""
    with suppress(Refused, OSError), ExitStack() as stack:
        archives = []
        for entry in entries:
            if entry.is_hidden or entry.is_link or is_of_another_lab(entry.path):
                continue
            if suffix(entry.path) in REPORTS:
                return True
            if is_archive(entry.path) and entry.size <= MAX_ARCHIVE_BYTES:
                archives.append(entry)
        if depth >= MAX_ARCHIVE_DEPTH or sum(archive.size for archive in archives) > MAX_READ_BYTES:
            return False
        for archive in archives:
            if lists_a_report(members_of(archive.path, archive.read(), stack) or [], depth + 1):
                return True
    return False
