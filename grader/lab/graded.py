"""What grading one submission yields."""

from dataclasses import dataclass, field

from grader.copies.work import Prints, Work
from grader.lab.experiments import Evidence
from grader.result import Result


@dataclass
class Graded:
    """The grader's verdict, before any person's marks, with what is needed to show it again."""

    result: Result
    evidence: Evidence | None = None
    data_origin: str = ""  # where the student's own data came from, if it was found
    usual_draws: dict[str, int] = field(default_factory=dict)  # by deliverable, where its plot is the key's
    report_file: str = ""  # the PDF that was read
    texts: dict[str, str] = field(default_factory=dict)  # the student's answers, by their checks' ids
    ties: list[list[str]] = field(default_factory=list)  # files among which a person may choose
    digest: str = ""  # of the submission
    work: Work | None = None  # in a batch, what is compared with the rest of the class
    prints: Prints = field(default_factory=dict)  # its fingerprints

    @property
    def can_retry(self) -> bool:
        return any(check.can_retry for check in self.result.checks)
