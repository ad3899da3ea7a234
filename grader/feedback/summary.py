"""What every view of a result says, whatever its medium."""

from typing import NamedTuple

from grader.result import PRECEDENCE, CheckResult, Result, Status

MEANINGS: dict[Status, str] = {
    "passed": "right",
    "failed": "this function's or specification's own fault",
    "carried": "right, given a fault elsewhere; full points",
    "blocked": "cannot be judged until another function works",
    "review": "a person decides; the points are held back, not lost",
}


class Group(NamedTuple):
    subject: str
    checks: list[CheckResult]

    @property
    def status(self) -> Status:
        return min((check.status for check in self.checks), key=PRECEDENCE.index)

    @property
    def score(self) -> str:
        earned, possible = (
            sum(getattr(check, name) for check in self.checks) for name in ("points", "max_points")
        )
        return f"{points(earned)}/{points(possible)}" if possible else ""

    @property
    def lead(self) -> CheckResult:
        """The check that best explains the group's status."""
        alike = [check for check in self.checks if check.status == self.status]
        return next((check for check in alike if check.diagnosis), alike[0])


def points(value: float) -> str:
    return f"{round(value, 2):g}"


def by_subject(result: Result) -> list[Group]:
    groups: dict[str, list[CheckResult]] = {}
    for check in result.checks:
        groups.setdefault(check.subject, []).append(check)
    return [Group(*item) for item in groups.items()]


def first_step(result: Result) -> CheckResult | None:
    """The lab is built in order, so the earliest fault is the one to fix."""
    problems = result.problems
    return Group("", [c for c in problems if c.subject == problems[0].subject]).lead if problems else None


def details(check: CheckResult) -> str:
    """A check as plain lines of text."""
    lines = [check.message]
    if check.diagnosis:
        lines.append(f"Hint: {check.diagnosis.hint} {check.diagnosis.reference}".strip())
    lines += [f"At {location}: {location.code}" for location in check.locations[-2:]]
    lines += [f"Marker's comment: {check.comment}"] * bool(check.comment)
    return "\n".join(map(printable, lines))


def printable(text: str) -> str:
    """One line, with nothing that a terminal or a CI log would act on."""
    shown = "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)
    shown = shown.replace("##[", "## [").replace("##vso[", "## vso[")
    return "'" + shown if shown.lstrip().startswith("::") else shown
