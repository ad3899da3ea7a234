"""Lays a person's marks over the grader's verdict. The grader's findings stay as they were."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace

from grader.marking.decision import (
    HAND,
    NAMED_IN_COMMENT,
    WHOLE_SUBMISSION,
    Decision,
    General,
    covers,
    is_about_checks,
)
from grader.marking.scheme import Scheme
from grader.result import EARNS_POINTS, FOR_A_PERSON, Adjustment, CheckResult, Result

WAIVER = Decision(1, 1, comment="Waived for the whole class.")
Lateness = Adjustment | CheckResult | None


def apply_marks(
    machine: Result, decisions: Mapping[str, Decision], scheme: Scheme, lateness: Lateness
) -> Result:
    checks = _checks_under(scheme, machine)
    late = decisions.get(General.LATE)
    if late and late.points is not None:
        lateness = Adjustment("Late penalty, as set by the marker", -late.scaled_to(scheme.max_score))
    if isinstance(lateness, CheckResult):
        checks.append(copy(lateness))

    on_checks = {item: decision for item, decision in decisions.items() if is_about_checks(item)}
    on_checks |= dict.fromkeys(scheme.waived, WAIVER)
    adjustments = []
    for item, covered in _narrowest(on_checks, checks).items():
        adjustments += _award(item, covered, on_checks[item], scheme)
    comments = _attach_comments(dict(decisions) | on_checks, checks)

    bonus, total = decisions.get(General.BONUS), decisions.get(General.TOTAL)
    if bonus and bonus.points:
        adjustments.append(Adjustment("Adjustment by the marker", bonus.points))
    if isinstance(lateness, Adjustment) and lateness.points:
        adjustments.append(lateness)
    if total and total.points is not None:
        for check in checks:
            if check.status == "review":
                _mark(check, check.suggested or 0)
        adjustments = [adjustment for adjustment in adjustments if adjustment.item]
        rest = (
            total.scaled_to(scheme.max_score)
            - sum(c.points for c in checks)
            - sum(a.points for a in adjustments)
        )
        adjustments.append(Adjustment("Total set by the marker", rest))
    _settle_what_has_no_points(checks)
    return replace(machine, checks=checks, adjustments=adjustments, comments=comments)


def _checks_under(scheme: Scheme, machine: Result) -> list[CheckResult]:
    checks = [copy(check) for check in machine.checks]
    for check in checks:
        if check.id in scheme.changed_maxima or check.id == WHOLE_SUBMISSION:
            maximum = scheme.maximum_of(check.id)
            scale = maximum / check.max_points if check.max_points else 0
            check.points = maximum if check.status in EARNS_POINTS else check.points * scale
            check.max_points, check.suggested = maximum, check.suggested and check.suggested * scale
    for item, points in scheme.maxima.items():
        if covers(HAND, item):
            checks.append(
                CheckResult(item, "submission", item.partition(".")[2], "review", points, FOR_A_PERSON)
            )
    return checks


def _narrowest(decisions: Mapping[str, Decision], checks: list[CheckResult]) -> dict[str, list[CheckResult]]:
    """For each mark that gives points, the checks that no narrower one covers."""
    scored = {item for item, decision in decisions.items() if decision.is_scored}
    covered: dict[str, list[CheckResult]] = {}
    for check in checks if scored else []:
        item = check.id
        while item and item not in scored:
            item = item.rpartition(".")[0]
        if item:
            covered.setdefault(item, []).append(check)
    return covered


def _award(item: str, covered: list[CheckResult], decision: Decision, scheme: Scheme) -> list[Adjustment]:
    share = scheme.share(item, decision)
    worth_points = [check for check in covered if check.max_points] or covered
    target = share * sum(check.max_points for check in covered)
    worth_points[0].rubric = [entry.text for entry in scheme.applied(item, decision)]
    if len(worth_points) == 1:
        (check,) = worth_points
        if check.status not in EARNS_POINTS or share < 1:
            _mark(check, target)
        return []
    # One figure for several checks settles those in review. It says nothing of which other one was misjudged.
    in_review = [check for check in covered if check.status == "review"]
    held_back = sum(check.max_points for check in in_review)
    lacking = target - sum(check.points for check in covered)
    for check in in_review:
        _mark(check, check.max_points * min(max(lacking / held_back, 0), 1) if held_back else 0)
    rest = round(target - sum(check.points for check in covered), 6)
    return [Adjustment(f"{item}, as set by the marker", rest, item)] if rest else []


def _mark(check: CheckResult, points: float) -> None:
    check.status, check.points, check.suggested = "marked", points, None


def _attach_comments(decisions: Mapping[str, Decision], checks: list[CheckResult]) -> list[str]:
    """Returns those that belong to no check."""
    others = []
    for item, decision in decisions.items():
        if not decision.comment or item in NAMED_IN_COMMENT:
            continue
        covered = [check for check in checks if covers(item, check.id)]
        if covered:
            first = next((check for check in covered if check.max_points), covered[0])
            first.comment = f"{first.comment}\n{decision.comment}".strip()
        else:
            others.append(decision.comment)
    return others


def _settle_what_has_no_points(checks: list[CheckResult]) -> None:
    """Whether a deliverable is there has been decided once its points have been."""
    still_open = {check.subject for check in checks if check.is_open}
    if not any(subject.startswith(("pdf.", "spec.")) for subject in still_open):
        for check in checks:
            if check.status == "review" and not check.is_open:
                _mark(check, 0)
