"""What a person can decide, and about what."""

from dataclasses import dataclass
from enum import StrEnum

from grader.result import Region

CLASS = ""  # stands for the submission in a mark that is about everyone
WHOLE_SUBMISSION = "submission.files"
HAND = "hand"


class General(StrEnum):
    """The items that are about a whole submission. Any other item is a check's id, or the start of one."""

    TOTAL = "total"
    LATE = "late"
    BONUS = "bonus"
    ROSTER = "roster"
    FILE = "file"
    COMMENT = "comment"


GENERAL_ITEMS = frozenset(map(str, General))
NAMED_IN_COMMENT = frozenset([General.ROSTER, General.FILE])


@dataclass(frozen=True)
class Decision:
    points: float | None = None
    out_of: float = 0  # the maximum when the points were given, so that they keep their meaning if it changes
    rubric: tuple[int, ...] = ()  # the numbers of the rubric's items, which stand in for points
    comment: str = ""
    regions: tuple[Region, ...] = ()

    @property
    def is_scored(self) -> bool:
        return self.points is not None or bool(self.rubric)

    def scaled_to(self, maximum: float) -> float:
        return (self.points or 0) * maximum / self.out_of if self.out_of else maximum


def covers(item: str, check_id: str) -> bool:
    return check_id == item or check_id.startswith(item + ".")


def is_about_checks(item: str) -> bool:
    """Items with a colon hold a rubric, a maximum, a waiver or a place in a PDF."""
    return item not in GENERAL_ITEMS and not item.startswith(("rubric:", "maximum:", "waiver:", "place:"))


def absent_id(identifier: str) -> str:
    """Stands for the submission of somebody who sent none. No real id has a slash."""
    return f"absent/{identifier}"
