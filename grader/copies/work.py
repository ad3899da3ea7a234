"""The parts of a submission that are compared with the rest of the class."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from grader.result import Region


class Kind(StrEnum):
    SCRIPT = "script"  # the code around the functions that everybody has to write
    COMMENTS = "comments"  # that code's comments and strings
    PROSE = "prose"
    PICTURE = "picture"
    FILE = "file"  # a report that could not be read


Prints = dict[Kind, list[int]]


class Text(NamedTuple):
    file: str
    content: str
    page: int = 0  # of a PDF, from 1


class Photograph(NamedTuple):
    """Or a screenshot: a picture that the lab's code did not draw."""

    file: str
    region: Region
    checksum: str


@dataclass
class Work:
    required: list[str]  # the functions that everybody has to write
    code: list[Text] = field(default_factory=list)
    prose: list[Text] = field(default_factory=list)
    photographs: list[Photograph] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)  # checksums, by file
