"""Finds each function's specification in a submission, and gives credit for each of its three parts."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grader.documents.blocks import Document
from grader.intake.submission import CODE, DOCUMENTS, REPORTS, Submission, suffix
from grader.lab.functions import FUNCTIONS
from grader.lab.specs.facts import CodeFacts
from grader.lab.specs.interface import Interface
from grader.lab.specs.invariants import invariant_gaps
from grader.lab.specs.labels import UNFINISHED, is_prompt
from grader.lab.specs.models import Gap, Passage, Role, Specification
from grader.lab.specs.passages import docstring_passages
from grader.lab.specs.purpose import purpose_gaps
from grader.lab.specs.sections import TITLES, read_document
from grader.lab.specs.shapes import shapes_in
from grader.result import CheckResult, Finding, Location, Status
from grader.sandbox.program import Outline

PARTS: dict[str, tuple[str, tuple[Role, ...]]] = {
    "purpose": ("says what it does, with its equations", ("purpose", "prose")),
    "shapes": ("gives each argument's and result's meaning and shape", ("inputs", "outputs", "interface")),
    "invariants": ("states invariants of the output", ("invariants",)),
}
MAX_CHARACTERS = 300_000  # of all documents together; a full set of specifications has about 6,000
MAX_CANDIDATES = 10  # for one function
MAX_PASSAGES = 200  # likewise
ON_TOPIC = re.compile("|".join([*TITLES.values(), "covariances"]), re.IGNORECASE)


class Reading(NamedTuple):
    spec: Specification
    gaps: dict[str, list[Gap]]

    @property
    def parts_passed(self) -> int:
        return sum(not gaps for gaps in self.gaps.values())

    @property
    def is_ordinary_docstring(self) -> bool:
        """It makes no attempt at the arguments, so its doubtful parts are not worth a person's time."""
        return (
            self.spec.is_docstring
            and sum(gap.is_certain for gap in self.gaps["shapes"]) > 1
            and not self.spec.written("inputs", "interface")
        )


class Sources:
    """The places in a submission where specifications may be."""

    def __init__(self, submission: Submission, outline: Outline) -> None:
        self.outline = outline
        named = [path for path in submission.files if re.search(r"(?i)(\b|_)spec(s|ification|\b)", path)]
        self.unread = submission.of_this_lab(REPORTS) + [
            p for p in named if suffix(p) not in DOCUMENTS | CODE
        ]
        self._texts: dict[str, str] = {}
        self._specs: list[Specification] = []
        self._shared: list[Passage] = []
        room = MAX_CHARACTERS
        for path, text in sorted(submission.documents().items(), key=lambda item: len(item[1])):
            if not ON_TOPIC.search(text, 0, 20_000):
                continue
            room -= len(text)
            if room < 0:
                self.unread.append(path)
                continue
            found, rest = read_document(path, text)
            self._texts[path] = text
            self._specs += found
            self._shared += rest
            if not found and re.search(r"(?i)spec", path) and len(shapes_in(text[:3000])) > 3:
                self.unread.append(path)

    def candidates(self, function: str) -> Iterator[Specification]:
        """Documents first, then docstrings and comments."""
        for spec in [spec for spec in self._specs if spec.function == function][:MAX_CANDIDATES]:
            yield _with_shared(spec, self._shared)
        in_code = [text for text in self.outline.documentation if text.function == function]
        for _, file, line, text in in_code[:MAX_CANDIDATES]:
            in_module = [
                passage
                for about in self.outline.documentation
                if about.file == file and not about.function
                for passage in docstring_passages(about.text, about.line, "")
            ]
            own = docstring_passages(text, line, function)
            spec = Specification(function=function, file=file, line=line, is_docstring=True, passages=own)
            yield _with_shared(spec, in_module + self._shared)

    def doubtful(self, function: str) -> list[str]:
        """Documents that may hold the function's specification, though none was made out in them."""
        if any(spec.function == function for spec in self._specs):
            return self.unread
        return self.unread + [path for path, text in self._texts.items() if _has_title(text, function)]

    def is_misdivided(self, file: str) -> bool:
        """Some function's title in it was not taken as one, so its text may have run into another's."""
        found = {spec.function for spec in self._specs}
        return any(_has_title(self._texts.get(file, ""), name) for name in FUNCTIONS if name not in found)


def _has_title(text: str, function: str) -> bool:
    title = re.compile(rf"(#.*|\W*(\w+\W+){{0,3}})\b{function}\b(\W*$|\W*\(Y)", re.IGNORECASE)
    rows = (row[:200] for row in text.split("\n") if function in row.lower())
    return any(
        title.match(row) and not re.search(r"(?i)\b(as|in|of|by|see|calls?)\b", row[:60]) for row in rows
    )


def _with_shared(spec: Specification, shared: list[Passage]) -> Specification:
    return spec.model_copy(update={"passages": spec.passages[:MAX_PASSAGES], "shared": shared[:MAX_PASSAGES]})


def read(spec: Specification, facts: CodeFacts) -> Reading:
    gaps = {
        "purpose": purpose_gaps(spec),
        "shapes": Interface(spec).gaps(facts.history_has_start),
        "invariants": invariant_gaps(spec, facts.changed_arguments.get(spec.function, ())),
    }
    for part, (_, roles) in PARTS.items():
        left = [p for p in spec.passages if p.is_placeholder and p.role in roles and re.search(r"\w", p.text)]
        # A prompt left standing above a finished answer is untidy, but no gap.
        own = [p for p in left if UNFINISHED.search(p.text) and not is_prompt(p.text) and p.role != "prose"]
        for passage in (left if gaps[part] else own)[:1]:
            gaps[part].insert(0, Gap(line=passage.line, text="Replace this placeholder."))
    return Reading(spec, gaps)


def spec_checks(
    submission: Submission,
    outline: Outline,
    facts: CodeFacts,
    functions: Iterable[str],
    points: dict[str, float],
    pdf: Document | None = None,
) -> list[CheckResult]:
    sources = Sources(submission, outline)
    results = []
    for function in functions:
        unread = sources.doubtful(function)
        readings = []
        for spec in sources.candidates(function):
            readings.append(read(spec, facts))
            if readings[-1].parts_passed == len(PARTS):
                break
        best = max(
            readings, key=lambda reading: (reading.parts_passed, len(reading.spec.written())), default=None
        )
        if best and best.parts_passed < len(PARTS) and sources.is_misdivided(best.spec.file):
            unread, best = [best.spec.file], None
        results += [_result(submission, function, part, best, unread, points[part]) for part in PARTS]
    return results


def _result(
    submission: Submission,
    function: str,
    part: str,
    reading: Reading | None,
    unread: list[str],
    points: float,
) -> CheckResult:
    def result(status: Status, message: str, findings: Iterable[Finding] = ()) -> CheckResult:
        title = f"The specification of {function} {PARTS[part][0]}"
        subject = f"spec.{function}"
        return CheckResult(
            f"{subject}.{part}", subject, title, status, points, message, findings=list(findings)
        )

    if reading and reading.parts_passed == len(PARTS):
        return result("passed", f"Found at {_place(submission, reading.spec, reading.spec.line)}.")
    # A docstring or a passing mention beside a PDF is not the specification that was handed in.
    if unread and (not reading or reading.spec.is_docstring or not reading.parts_passed):
        return result("review", f"The specification may be only in {unread[0]}, which a person has to read.")
    if not reading:
        return result(
            "failed", f"No specification of {function} was found. Write one under its name in specs.md."
        )
    gaps = reading.gaps[part]
    if not gaps:
        return result("passed", f"Found at {_place(submission, reading.spec, reading.spec.line)}.")
    findings = [Finding(_place(submission, reading.spec, gap.line), gap.text) for gap in gaps[:12]]
    message = " ".join(f"{finding.location}: {finding.text}" for finding in findings[:3])
    if any(gap.is_certain for gap in gaps) or reading.is_ordinary_docstring:
        return result("failed", message, findings)
    return result("review", f"The grader cannot tell if this is needed. {message}", findings)


def _place(submission: Submission, spec: Specification, line: int) -> Location:
    """With the words there, so that a person can decide from the report."""
    location = submission.locate(spec.file, line) if spec.is_docstring else Location(spec.file, line)
    location.code = " ".join(passage.text for passage in spec.passages if passage.line == line)[:600]
    return location
