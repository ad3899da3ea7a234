"""The one record that every report, sheet and export is made from."""

from dataclasses import dataclass, field
from typing import Literal

FORMAT = 1
Status = Literal["passed", "failed", "carried", "blocked", "review"]
PRECEDENCE: list[Status] = ["failed", "review", "blocked", "carried", "passed"]
EARNS_POINTS: tuple[Status, ...] = ("passed", "carried")
Curves = dict[str, list[list[list[float]]]]  # for each plot, lines of [x, y] points


@dataclass
class Location:
    file: str
    line: int
    code: str = ""
    cell: int | None = None  # in a notebook, `line` counts from the start of this cell

    def __str__(self) -> str:
        return f"{self.file}, cell {self.cell}, line {self.line}" if self.cell else f"{self.file}:{self.line}"


@dataclass
class Measurement:
    label: str
    got: str
    expected: str
    tolerance: str
    agrees: bool
    case: str = ""  # the input on which it was measured


@dataclass
class Diagnosis:
    name: str
    equation: str
    hint: str

    @property
    def reference(self) -> str:
        if not self.equation.startswith("("):
            return self.equation and f"See {self.equation}."
        return f"See equation{'s' * (',' in self.equation)} {self.equation}."


@dataclass
class Finding:
    location: Location
    text: str


@dataclass
class CheckResult:
    id: str
    subject: str
    title: str
    status: Status
    max_points: float
    message: str
    points: float = 0
    tested: str = ""
    mistake: str | None = None
    diagnosis: Diagnosis | None = None
    measurements: list[Measurement] = field(default_factory=list)
    locations: list[Location] = field(default_factory=list)  # innermost last
    findings: list[Finding] = field(default_factory=list)
    structure: str = ""  # an outline of a result that could not be read
    snippet: str = ""  # reruns the smallest failing input
    comment: str = ""  # a person's

    def __post_init__(self) -> None:
        if self.status in EARNS_POINTS and not self.points:
            self.points = self.max_points


@dataclass
class Adjustment:
    """Points added or taken away outside the checks: a late penalty or an overridden total."""

    reason: str
    points: float


@dataclass
class Result:
    submission: str
    checks: list[CheckResult]
    format: int = FORMAT
    score: float = 0
    max_score: float = 0
    held_back: float = 0  # the points of the checks that are in review
    name: str = ""
    notes: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    stamp: str = ""  # changes whenever anything that went into this result does

    def __post_init__(self) -> None:
        self.max_score = round(sum(check.max_points for check in self.checks), 4)
        self.held_back = round(sum(check.max_points for check in self.with_status("review")), 4)
        earned = sum(item.points for item in self.checks) + sum(item.points for item in self.adjustments)
        self.score = round(max(earned, 0.0), 4)

    def with_status(self, *statuses: Status) -> list[CheckResult]:
        return [check for check in self.checks if check.status in statuses]

    @property
    def problems(self) -> list[CheckResult]:
        """What is not right, in the order in which to fix it. Advice on the data file is not among them."""
        checks = [*self.with_status("failed"), *self.with_status("review"), *self.with_status("blocked")]
        return [check for check in checks if check.subject != "data"]


@dataclass
class Graded:
    """The machine's verdict, before any person's marks, with what is needed to draw its report again."""

    result: Result
    curves: Curves


def to_json(record: object, indent: int | None = 1) -> bytes:
    import pydantic_core  # late: a verdict is shown before anything is saved

    return pydantic_core.to_json(record, indent=indent)
