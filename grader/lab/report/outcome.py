"""What the grader makes of one thing in a report."""

from dataclasses import dataclass, field
from enum import Enum

from grader.documents.blocks import Block
from grader.result import Measurement


class Opinion(Enum):
    PROVEN = "proven"
    NONE = "none"  # it is for a person
    MISSING = "missing"
    DIFFERS = "differs"  # from what the student's own code gives


@dataclass
class Outcome:
    opinion: Opinion
    message: str
    share: float = 0  # of the points, that the grader would give for what is missing or differs
    measurements: list[Measurement] = field(default_factory=list)
    blocks: list[Block] | None = None  # where it is, if that is less than the whole deliverable
