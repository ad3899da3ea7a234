"""What a person has yet to decide about one submission."""

from collections.abc import Iterable
from typing import NamedTuple

from grader.marking.decision import General, covers, is_about_checks
from grader.marking.ledger import Mark
from grader.result import CheckResult, Result

FILES_CHANGED = (
    "The files have changed since this mark was made. It counts, but the grade is not "
    "imported until you keep it at the desk or edit its row."
)


class OpenItem(NamedTuple):
    item: str  # as marks.csv names it
    out_of: float
    reason: str
    is_about_a_mark: bool = False


def open_items(result: Result) -> list[OpenItem]:
    """The checks in review, each under the widest name that covers nothing else."""
    in_review = [check for check in result.checks if check.is_open]
    if not in_review:
        return []
    decided = [check for check in result.checks if check.max_points and not check.is_open]
    mixed = {name for check in decided for name in (check.id.partition(".")[0], check.subject)}
    items: dict[str, list[CheckResult]] = {}
    for check in in_review:
        wider = [] if check.subject == "submission" else [check.id.partition(".")[0], check.subject]
        item = next((name for name in wider if name not in mixed), check.id)
        items.setdefault(General.LATE.value if item == "submission.late" else item, []).append(check)
    return [OpenItem(item, sum(c.max_points for c in own), own[0].message) for item, own in items.items()]


def stale(marks: Iterable[Mark], digest: str) -> list[Mark]:
    """Those that were made for other files."""
    scored = [mark for mark in marks if mark.decision and mark.decision.is_scored]
    return [mark for mark in scored if mark.digest and mark.digest != digest]


def doubts(result: Result, marks: list[Mark], digest: str) -> list[OpenItem]:
    """Marks that a person should look at again."""
    reason = "This mark is not applied: the result has no such check now."
    found = {mark.item: OpenItem(mark.item, 0, FILES_CHANGED, True) for mark in stale(marks, digest)}
    ids = {check.id for check in result.checks}
    for mark in marks:
        if is_about_checks(mark.item) and mark.item not in ids and not any(covers(mark.item, i) for i in ids):
            found[mark.item] = OpenItem(mark.item, 0, reason, True)
    return list(found.values())
