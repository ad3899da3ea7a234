"""The questions that a class is marked by: a check of the PDF, a part of the specifications, and so on."""

from typing import NamedTuple

from grader.lab.report.checks import CHECK_TITLES
from grader.lab.report.deliverables import TITLES
from grader.marking.decision import HAND
from grader.marking.scheme import GENERAL_RUBRIC, Scheme, rubric_name

CODE = "code"
SUGGESTIONS = "suggestions"
UNSEEN_SPECIFICATIONS = "spec"


class Question(NamedTuple):
    name: str
    title: str

    @property
    def is_plot(self) -> bool:
        return self.name.startswith("pdf.") and self.name.endswith(".plot")

    @property
    def is_code(self) -> bool:
        return self.name == CODE

    @property
    def is_suggestions(self) -> bool:
        return self.name == SUGGESTIONS

    @property
    def is_marked_in_sheets(self) -> bool:
        """A glance at each student will do."""
        return self.is_plot or self.is_suggestions

    @property
    def has_own_rubric(self) -> bool:
        return self.name not in (CODE, SUGGESTIONS, UNSEEN_SPECIFICATIONS)


def question_of(item: str) -> str:
    name = rubric_name(item)
    return CODE if name == GENERAL_RUBRIC else name


def questions_under(scheme: Scheme) -> dict[str, Question]:
    """By name, in the order in which they are best marked."""
    with_points = [question_of(check) for check, points in scheme.maxima.items() if points]
    names = [SUGGESTIONS, CODE, UNSEEN_SPECIFICATIONS, *with_points]
    return {name: Question(name, _title(name)) for name in names}


def _title(name: str) -> str:
    family, _, rest = name.partition(".")
    if name == SUGGESTIONS:
        return "The grader's suggestions"
    if name == UNSEEN_SPECIFICATIONS:
        return "Specifications that the grader could not read"
    if family == "spec":
        return f"Specifications: {rest}"
    if family == "pdf":
        deliverable, _, check = rest.partition(".")
        if check.startswith("answer"):
            return f"{deliverable}, answer {check.removeprefix('answer')}: {CHECK_TITLES[check]}"
        return f"{deliverable}, {check}: {TITLES[deliverable]}"
    return rest if family == HAND else "The code"
