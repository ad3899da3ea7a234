"""Brings the rows of marks.csv into the ledger: those that are new, those edited and those deleted."""

from collections.abc import Callable, Mapping
from pathlib import Path

from grader.errors import GraderError
from grader.marking.decision import Decision, General
from grader.marking.ledger import Change, Conflict, Ledger, Mark
from grader.marking.scheme import Scheme
from grader.marking.sheet import Row

SHEET = "marks.csv"  # who gave these marks


def import_rows(
    path: Path,
    rows: list[Row],
    ledger: Ledger,
    scheme: Scheme,
    earlier_scheme: Scheme,
    digest_for: Callable[[Row], str],
) -> list[str]:
    """`earlier_scheme` is that of the last run, which the marker saw. Returns what they should be told."""
    typed = _by_item(path, rows)
    changes, remarks = [], []
    for (submission, item), own in typed.items():
        imported, latest = _last_imported(ledger, submission, item), ledger.latest(submission, item)
        scored = next((row for row in own if row.points is not None or row.is_full), own[0])
        comment = "\n".join(dict.fromkeys(row.comment for row in own if row.comment))
        # The same figure keeps the maximum that it was typed for.
        is_same_figure = imported and imported.points == (
            imported.out_of if scored.is_full else scored.points
        )
        if imported and is_same_figure:
            decision = Decision(imported.points, imported.out_of, comment=comment)
        else:
            decision = _decision(path, scored, comment, scheme, earlier_scheme)
        if decision == imported:
            continue
        if latest and latest.decision and latest.who != SHEET and latest.decision != imported:
            raise GraderError(
                f"{path}, line {scored.line}: {latest.who} has marked {item} of {submission} at the desk. "
                "Change it there, and put this row back as it was."
            )
        if decision.points and decision.out_of not in (0, maximum := scheme.maximum_of(item)):
            remarks.append(
                f"{submission}, {item}: {decision.points:g} was read as out of {decision.out_of:g}, "
                f"so it is {decision.scaled_to(maximum):.4g} of {maximum:g} now."
            )
        changes.append(
            Change(submission, item, decision, latest.version if latest else 0, digest_for(scored))
        )
    changes += [Change(m.submission, m.item, None, m.version) for m in _deleted(ledger, typed)]
    try:
        if changes:
            ledger.record(changes, SHEET)
    except Conflict as conflict:
        raise GraderError(
            f"{conflict.marks[0].who} was marking the same item just now. Run this again."
        ) from None
    return remarks


def _by_item(path: Path, rows: list[Row]) -> dict[tuple[str, str], list[Row]]:
    typed: dict[tuple[str, str], list[Row]] = {}
    figures: dict[tuple[str, str], float | None] = {}
    for row in rows:
        key = (row.submission, row.item)
        typed.setdefault(key, []).append(row)
        if row.points is None and not row.is_full:
            continue
        if figures.setdefault(key, row.points) != row.points:
            problem = f"an earlier row gives {row.submission} other points for {row.item}. Keep one."
            raise GraderError(f"{path}, line {row.line}: {problem}")
        if (row.submission, General.TOTAL) in figures and (row.submission, General.LATE) in figures:
            problem = f"{row.submission} has both a total and a late penalty. A total is final, so keep one."
            raise GraderError(f"{path}, line {row.line}: {problem}")
    return typed


def _last_imported(ledger: Ledger, submission: str, item: str) -> Decision | None:
    return next(
        (mark.decision for mark in reversed(ledger.history(submission, item)) if mark.who == SHEET), None
    )


def _decision(path: Path, row: Row, comment: str, scheme: Scheme, earlier_scheme: Scheme) -> Decision:
    maximum = scheme.maximum_of(row.item)
    if row.is_full:
        return Decision(maximum, maximum, comment=comment)
    if row.points is None:
        return Decision(comment=comment)
    if row.item == General.BONUS and abs(row.points) <= maximum:
        return Decision(row.points, comment=comment)
    for out_of in (earlier_scheme.maximum_of(row.item), maximum):
        if 0 <= row.points <= out_of + 0.005 and (out_of or not maximum):
            return Decision(min(row.points, out_of), out_of, comment=comment)
    problem = f"the points for {row.item} must be a number from 0 to {maximum:g}, not {row.points:g}."
    raise GraderError(f"{path}, line {row.line}: {problem}")


def _deleted(ledger: Ledger, typed: Mapping[tuple[str, str], list[Row]]) -> list[Mark]:
    """The marks whose rows are gone. One that was changed at the desk is the desk's."""
    gone = []
    for submission in ledger.submissions():
        for item, decision in ledger.decisions(submission).items():
            if (submission, item) not in typed and decision == _last_imported(ledger, submission, item):
                gone.append(ledger.history(submission, item)[-1])
    return gone
