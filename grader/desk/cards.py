"""The things that a person has to decide about one submission, each under its question."""

from typing import NamedTuple

from grader.desk.questions import SUGGESTIONS, question_of
from grader.result import CheckResult, Result


class Card(NamedTuple):
    """One thing to decide."""

    submission: str
    item: str
    group: str = ""  # like cards share it, and it heads them


Cards = dict[str, list[Card]]


def open_cards(result: Result) -> Cards:
    """By question. Checks that are in review for one reason, such as an absent PDF, make one card."""
    kinds = {check.id: _kind(check) for check in result.checks if check.is_open and check.max_points}
    if not kinds:
        return {}
    within: dict[str, set[tuple[str, str] | None]] = {}
    for check in result.checks:
        for name in (check.id.partition(".")[0], check.subject) if check.max_points else ():
            within.setdefault(name, set()).add(kinds.get(check.id))
    cards: dict[str, dict[Card, None]] = {}
    for check in result.checks:
        if kind := kinds.get(check.id):
            item = next((name for name in _wider_names(check) if within[name] == {kind}), check.id)
            cards.setdefault(kind[0], {})[Card(result.submission, item, kind[1])] = None
    return {name: list(own) for name, own in cards.items()}


def _wider_names(check: CheckResult) -> list[str]:
    """A question of its own keeps its own rubric."""
    has_own_question = check.suggested is None and check.id.startswith("pdf.")
    if check.subject == "submission" or has_own_question or (check.in_pdf and check.pages):
        return []
    return [check.id.partition(".")[0], check.subject]


def _kind(check: CheckResult) -> tuple[str, str]:
    """The question, and the group within it."""
    if check.suggested is None:
        is_unread = check.id.startswith("spec.") and not check.pages
        return question_of("spec.any.purpose" if is_unread else check.id), ""
    finding = check.diagnosis.name if check.diagnosis else "Other findings"
    if check.id.startswith("pdf.") and check.pages:
        return SUGGESTIONS, f"{check.id.removeprefix('pdf.').replace('.', ', ')}: {finding}"
    return SUGGESTIONS, f"{'Specifications' if check.id.startswith('spec.') else 'PDF'}: {finding}"
