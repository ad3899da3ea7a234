"""Each part of each function's specification is confirmed, plainly absent, or left to a person."""

from collections.abc import Iterable
from typing import NamedTuple

from grader.documents.blocks import Document, regions_of
from grader.intake.submission import Submission
from grader.lab.specs.facts import CodeFacts
from grader.lab.specs.interface import judge_shapes
from grader.lab.specs.invariants import judge_invariants
from grader.lab.specs.models import Doubt, Leaning, Part, Role, Specification, Statement, Verdict
from grader.lab.specs.purpose import cited, judge_purpose
from grader.lab.specs.shapes import has_shape
from grader.lab.specs.sources import Sources
from grader.lab.specs.vocabulary import says, vocabulary
from grader.result import CheckResult, Diagnosis, Finding, Location
from grader.sandbox.program import Outline

TITLES: dict[Part, str] = {
    "purpose": "says what it does, with its equations",
    "shapes": "gives each argument's and result's meaning and shape",
    "invariants": "states invariants of the output",
}
ROLES: dict[Part, tuple[Role, ...]] = {
    "purpose": ("purpose", "prose"),
    "shapes": ("inputs", "outputs", "interface"),
    "invariants": ("invariants",),
}
MAX_FINDINGS = 12
MAX_DOUBTS_IN_MESSAGE = 3
MAX_QUOTED_CHARACTERS = 600


class Reading(NamedTuple):
    spec: Specification
    verdicts: dict[Part, Verdict]

    @property
    def confirmed(self) -> int:
        return sum(not verdict.doubts for verdict in self.verdicts.values())

    @property
    def is_substantial(self) -> bool:
        """It is more than a remark about the function, such as a test's result or a short docstring."""
        return not self.verdicts["shapes"].doubts or any(has_shape(s.text) for s in self.spec.statements)


def spec_checks(
    submission: Submission,
    outline: Outline,
    facts: CodeFacts,
    functions: Iterable[str],
    points: dict[str, float],
    pdf: Document | None = None,
) -> list[CheckResult]:
    parts = [part for part in TITLES if points[part]]
    if not parts:
        return []
    sources = Sources(submission, outline, pdf)
    checks = []
    for function in functions:
        readings = _readings(sources, function, facts)
        for part in parts:
            subject, title = f"spec.{function}", f"The specification of {function} {TITLES[part]}"
            check = CheckResult(f"{subject}.{part}", subject, title, "review", points[part], "")
            _decide(check, function, part, readings, sources)
            checks.append(check)
    return checks


def _readings(sources: Sources, function: str, facts: CodeFacts) -> list[Reading]:
    """The most complete comes first. Docstrings count only if the PDF has no specification."""
    readings = [_read(spec, facts) for spec in sources.in_pdf(function)]
    is_in_pdf = any(reading.is_substantial for reading in readings)
    in_documents = [_read(spec, facts) for spec in sources.in_documents(function)]
    if len(in_documents) > 1 and all(reading.confirmed < len(TITLES) for reading in in_documents):
        in_documents.append(_read(_joined([reading.spec for reading in in_documents]), facts))
    readings += in_documents
    if not is_in_pdf and all(reading.confirmed < len(TITLES) for reading in readings):
        readings += [_read(spec, facts) for spec in sources.in_code(function)]
    readings = [r for r in readings if r.spec.statements or r.spec.blanks or r.spec.placeholders]
    readings.sort(key=lambda r: (r.is_substantial, r.confirmed, len(r.spec.statements)), reverse=True)
    return readings


def _joined(specs: list[Specification]) -> Specification:
    """Each may hold one part. They are put in the handout's order: equations, shapes, and the rest."""

    def rank(spec: Specification) -> tuple[bool, bool]:
        texts = [statement.text for statement in spec.statements]
        return not any(map(cited, texts)), not any(map(has_shape, texts))

    ordered = sorted(specs, key=rank)
    statements = [statement for spec in ordered for statement in spec.statements]
    return specs[0].model_copy(update={"statements": statements})


def _read(spec: Specification, facts: CodeFacts) -> Reading:
    verdicts: dict[Part, Verdict] = {
        "purpose": judge_purpose(spec),
        "shapes": judge_shapes(spec, facts.history_has_start),
        "invariants": judge_invariants(spec, facts.changed_arguments.get(spec.function, ())),
    }
    for part, verdict in verdicts.items():
        # A prompt left above a finished answer is untidy, but no gap.
        unfinished = spec.placeholders + spec.blanks if verdict.doubts else spec.placeholders
        if left := next((statement for statement in unfinished if statement.role in ROLES[part]), None):
            text = "Replace this placeholder." if left.text else "Fill in this empty section."
            verdict.doubts.insert(0, Doubt(kind="unfinished", text=text, statement=left))
    return Reading(spec, verdicts)


def _decide(check: CheckResult, function: str, part: Part, readings: list[Reading], sources: Sources) -> None:
    best = readings[0] if readings else None
    is_remark = best is None or not best.is_substantial
    is_partial_docstring = best and best.spec.source == "docstring" and best.confirmed < len(TITLES)
    if sources.unread and (is_remark or is_partial_docstring):
        check.in_pdf, check.regions = sources.unread[0] in sources.reports, regions_of(sources.pictures)
        check.message = f"The specification may be in {sources.unread[0]}, which a person has to read."
        _name(check, ["unread"])
    elif best is None or (sources.pdf and is_remark and best.spec.source != "pdf"):
        _not_found(check, function, sources)
    else:
        _report(check, best.spec, best.verdicts[part], sources.submission)
        may_be_elsewhere = sources.reports or sources.unread
        if check.status == "review" and not may_be_elsewhere and _is_blank(part, readings):
            check.status, check.suggested = "failed", None
    check.pages = sorted({region.page for region in check.regions})


def _not_found(check: CheckResult, function: str, sources: Sources) -> None:
    _name(check, ["not_found"])
    check.message = f"No specification of {function} was found. Write one under its name in specs.md."
    if sources.pdf:
        title = vocabulary().functions[function].title
        check.in_pdf = True
        check.regions = regions_of(block for block in sources.pdf.blocks if says(title, block.text))
        check.message = (
            f"No specification of {function} was found in {sources.pdf.file}. Put its name above it."
        )
    if sources.is_silent:
        check.status = "failed"
    elif not sources.may_hide(function):
        check.suggested = 0


def _is_blank(part: Part, readings: list[Reading]) -> bool:
    """A prompt or an empty section stands, and nothing that is written anywhere could be this part."""
    is_left = False
    for spec, verdicts in readings:
        empty_roles = {blank.role for blank in spec.blanks} - {
            statement.role for statement in spec.statements
        }
        if spec.source == "docstring" and len(spec.statements) < 2:
            continue
        # What is written under no label, or under a label that was misread, may be the answer.
        if verdicts[part].evidence or spec.under("prose") or empty_roles.isdisjoint(ROLES[part]):
            return False
        is_left = True
    return is_left


def _report(check: CheckResult, spec: Specification, verdict: Verdict, submission: Submission) -> None:
    check.in_pdf, check.regions = spec.source == "pdf", spec.regions
    first = [*verdict.evidence, *spec.statements, *spec.blanks, *spec.placeholders][0]
    if not verdict.doubts:
        check.status, check.points = "passed", check.max_points
        check.message = f"Found at {_place(submission, spec, first)}."
        one_for_each_line = {statement.line: statement for statement in verdict.evidence}
        quoted = list(one_for_each_line.values())[:MAX_FINDINGS]
        check.findings = [Finding(_place(submission, spec, statement), "Confirmed.") for statement in quoted]
        return
    doubts = sorted(verdict.doubts, key=lambda doubt: doubt.leaning)[:MAX_FINDINGS]
    check.findings = [Finding(_place(submission, spec, d.statement or first), d.text) for d in doubts]
    check.message = " ".join(f"{f.location}: {f.text}" for f in check.findings[:MAX_DOUBTS_IN_MESSAGE])
    if doubts[0].leaning == Leaning.WRONG:
        check.suggested = 0
    elif doubts[0].leaning == Leaning.RIGHT:
        check.suggested = check.max_points
        check.message = f"Nothing seems wrong, but the wording was not recognised. {check.message}"
    _name(check, [doubt.kind for doubt in doubts])


def _place(submission: Submission, spec: Specification, statement: Statement) -> Location:
    """With the student's words there, so that a person can decide from the report."""
    if spec.source == "docstring":
        location = submission.locate(statement.file, statement.line)
    else:
        location = Location(statement.file, statement.line, page=statement.page)
    words = statement.passage
    if len(words) > MAX_QUOTED_CHARACTERS:
        words = words[max(words.find(statement.text), 0) :]
    location.code = words[:MAX_QUOTED_CHARACTERS]
    return location


def _name(check: CheckResult, kinds: list[str]) -> None:
    check.mistake, check.mistakes = kinds[0], list(dict.fromkeys(kinds))
    if claim := vocabulary().claims.get(kinds[0]):
        check.diagnosis = Diagnosis(claim.mistake, "", claim.truth)
    else:
        check.diagnosis = Diagnosis(vocabulary().doubts[kinds[0]], "", "")
