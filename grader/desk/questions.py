"""The questions that a class is marked by: a check of the PDF, a part of the specifications, and so on."""

from collections.abc import Iterable
from typing import NamedTuple

from grader.lab.report.checks import CHECK_TITLES
from grader.lab.report.deliverables import TITLES
from grader.marking.decision import HAND
from grader.marking.scheme import rubric_name

CODE = "code"
SUGGESTIONS = "suggestions"
SHEET = 12  # students on one screen, where a glance at each will do


class Question(NamedTuple):
    name: str
    title: str
    per_screen: int

    @property
    def is_plot(self) -> bool:
        return self.name.endswith(".plot")


def question_of(check_id: str) -> str:
    name = rubric_name(check_id)
    return CODE if name == "general" else name


def question(name: str) -> Question:
    family, _, rest = name.partition(".")
    if name == SUGGESTIONS:
        return Question(name, "The grader's suggestions", SHEET)
    if family == "pdf":
        deliverable, _, check = rest.partition(".")
        if check.startswith("answer"):
            return Question(name, f"{deliverable}, answer {check[-1]}: {CHECK_TITLES[check]}", 1)
        per_screen = 1 if check in ("derivations", "results") or deliverable == "D6" else SHEET
        return Question(name, f"{deliverable}, {check}: {TITLES[deliverable]}", per_screen)
    if family == "spec":
        return Question(name, f"Specifications: {rest}", 1)
    return Question(name, rest if family == HAND else "The code", 1)


def questions_for(check_ids: Iterable[str]) -> list[Question]:
    """In the order in which they are best marked."""
    names = dict.fromkeys([SUGGESTIONS, CODE, *map(question_of, check_ids)])
    return [question(name) for name in names]
