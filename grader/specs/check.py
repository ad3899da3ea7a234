"""Finds each function's specification in a submission, and gives credit for each of its three parts."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from grader.intake.submission import REPORTS, Submission
from grader.result import CheckResult, Finding, Location, Status
from grader.sandbox.program import Outline
from grader.specs.interface import Interface
from grader.specs.invariants import invariant_gaps
from grader.specs.labels import template_prompts, without_todo
from grader.specs.models import Gap, Passage, Role, Specification
from grader.specs.purpose import purpose_gaps
from grader.specs.sections import TITLES, docstring_blocks, passages, read_docstring, read_document

PARTS: dict[str, tuple[str, tuple[Role, ...]]] = {
    "purpose": ("says what it does, with its equations", ("purpose", "prose")),
    "shapes": ("gives each argument's and result's meaning and shape", ("inputs", "outputs", "interface")),
    "invariants": ("states invariants of the output", ("invariants",)),
}
MAX_CHARACTERS = 300_000  # of all documents together; a full set of specifications has about 6,000
MAX_PASSAGES = 200  # for one function


class CodeFacts(NamedTuple):
    """What the student's code was seen to do, which a specification must not contradict."""

    history_has_start: bool | None = None
    changed_arguments: Mapping[str, Collection[str]] = {}


class Reading(NamedTuple):
    spec: Specification
    gaps: dict[str, list[Gap]]

    @property
    def parts_passed(self) -> int:
        return sum(not gaps for gaps in self.gaps.values())


def find_specifications(submission: Submission, outline: Outline) -> tuple[list[Specification], list[str]]:
    """Every candidate, and the documents that may hold specifications but could not be read for them."""
    specs: list[Specification] = []
    shared: list[Passage] = []
    unread = submission.of_this_lab(REPORTS)
    room = MAX_CHARACTERS
    for path, text in sorted(submission.documents().items(), key=lambda item: len(item[1])):
        topics = sum(
            bool(re.search(title, text[:MAX_CHARACTERS], re.IGNORECASE)) for title in TITLES.values()
        )
        if not topics and not re.search(r"(?i)covariances", text):
            continue
        room -= len(text)
        found, rest = read_document(path, text) if room >= 0 else ([], [])
        specs += found
        shared += rest
        if room < 0 or (not found and topics > 3 and re.search(r"(?i)\bspec", path)):
            unread.append(path)
    for function, definition in outline.functions.items():
        if definition.docstring.strip():
            text = definition.docstring[: MAX_CHARACTERS // 10]
            specs.append(read_docstring(function, definition.files[0], definition.docstring_line, text))
    in_modules = [
        p
        for _, line, text in outline.module_docstrings
        for p in passages(docstring_blocks(text[: MAX_CHARACTERS // 10], line), "")
    ]
    for spec in specs:
        spec.passages = spec.passages[:MAX_PASSAGES]
        spec.shared = (shared + in_modules * spec.is_docstring)[:MAX_PASSAGES]
    return specs, unread


def read(spec: Specification, facts: CodeFacts) -> Reading:
    gaps = {
        "purpose": purpose_gaps(spec),
        "shapes": Interface(spec).gaps(facts.history_has_start),
        "invariants": invariant_gaps(spec, facts.changed_arguments.get(spec.function, ())),
    }
    for part, (_, roles) in PARTS.items():
        for passage in spec.passages:
            if passage.is_placeholder and passage.role in roles and re.search(r"\w", passage.text):
                # A prompt left standing above a finished answer is untidy, but no gap.
                is_prompt = without_todo(passage.text) in template_prompts()
                if gaps[part] or (
                    re.search(r"TODO|TBD|FIXME|\?\?\?", passage.text)
                    and not is_prompt
                    and passage.role != "prose"
                ):
                    gaps[part].insert(0, Gap(line=passage.line, text="Replace this placeholder."))
                    break
    return Reading(spec, gaps)


def spec_checks(
    submission: Submission,
    outline: Outline,
    facts: CodeFacts,
    functions: Iterable[str],
    points: dict[str, float],
) -> list[CheckResult]:
    specs, unread = find_specifications(submission, outline)
    results = []
    for function in functions:
        candidates = sorted((s for s in specs if s.function == function), key=lambda spec: spec.is_docstring)
        readings = []
        for spec in candidates[:10]:
            readings.append(read(spec, facts))
            if readings[-1].parts_passed == len(PARTS):
                break
        best = max(
            readings, key=lambda reading: (reading.parts_passed, len(reading.spec.written())), default=None
        )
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

    def place(line: int) -> Location:
        assert reading
        spec = reading.spec
        return submission.locate(spec.file, line) if spec.is_docstring else Location(spec.file, line)

    if reading and not reading.gaps[part]:
        return result("passed", f"Found at {place(reading.spec.line)}.")
    # A docstring or a passing mention beside a PDF is not the specification that was handed in.
    if unread and (not reading or reading.spec.is_docstring or not reading.parts_passed):
        return result("review", f"The specification may be only in {unread[0]}, which a person has to read.")
    if not reading:
        return result(
            "failed", f"No specification of {function} was found. Write one under its name in specs.md."
        )
    gaps = reading.gaps[part]
    findings = [Finding(place(gap.line), gap.text) for gap in gaps[:12]]
    status: Status = "failed" if any(gap.is_certain for gap in gaps) else "review"
    return result(status, " ".join(f"{item.location}: {item.text}" for item in findings[:3]), findings)
