"""The checks of the thirteen deliverables. Proof earns points at once, and nothing here takes any."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from grader.documents.blocks import Block, regions_of
from grader.lab.experiments import Evidence
from grader.lab.report.answers import QUESTIONS, find_answers
from grader.lab.report.costs import check_costs
from grader.lab.report.deliverables import TITLES, WITH_PLOT
from grader.lab.report.labels import opened_by
from grader.lab.report.locate import figures_among, has_spare_figures
from grader.lab.report.outcome import Opinion, Outcome
from grader.lab.report.parameters import check_parameters
from grader.lab.report.reading import NoReport, Report
from grader.lab.report.statements import (
    check_best_order,
    check_four_results,
    check_fraction,
    check_still_falling,
)
from grader.result import FOR_A_PERSON, CheckResult, Diagnosis, Status

CHECK_TITLES = {
    "found": "It is in the report",
    "plot": "The plot",
    "derivations": "Both derivations",
    "results": "Each check is reported with a number",
    "statement": "It says whether the cost is still falling",
    "numbers": "The numbers are those of your code",
} | {f"answer{number}": question for number, question in QUESTIONS.items()}
FINDINGS = {
    Opinion.MISSING: Diagnosis("It seems to be missing", "", "If it is there, put its label above it."),
    Opinion.DIFFERS: Diagnosis(
        "It is not what your code gives", "", "Run your scripts again, and copy their output into the report."
    ),
}


class Basis(NamedTuple):
    """What a report's numbers are held against."""

    evidence: Evidence
    faulty: set[str]  # those of run_em and estimate_order whose results are not the key's


def pdf_checks(
    report: Report | NoReport, basis: Basis, points: dict[str, dict[str, float]]
) -> list[CheckResult]:
    results = []
    for name in TITLES:
        own_points = {"found": 0.0} | {check: value for check, value in points.get(name, {}).items() if value}
        if isinstance(report, NoReport):
            outcome = Outcome(Opinion.NONE if report.files else Opinion.MISSING, report.reason)
            outcomes, blocks = dict.fromkeys(own_points, outcome), []
        else:
            blocks = report.located[name]
            outcomes = dict(_outcomes(name, list(own_points), report, basis))
        built_on = "estimate_order" if name == "D12" else "run_em"
        for check, outcome in outcomes.items():
            is_carried = built_on in basis.faulty and check in ("numbers", "statement")
            results.append(_result(name, check, own_points[check], outcome, blocks, is_carried))
    return results


def students_words(report: Report) -> dict[str, str]:
    """The text of each answer, by its check's id."""
    answers = find_answers(report.located["D13"])
    return {f"pdf.D13.answer{n}": " ".join(block.text for block in own)[:3000] for n, own in answers.items()}


def _outcomes(name: str, checks: list[str], report: Report, basis: Basis) -> Iterator[tuple[str, Outcome]]:
    blocks = report.located[name]
    answers = find_answers(blocks) if name == "D13" else {}
    is_there = any(block.kind != "heading" or len(block.text) > 60 for block in blocks)
    elsewhere = report.unread
    is_unlabelled = not any(name in opened_by(block) for block in blocks)
    if name in WITH_PLOT and is_unlabelled and not figures_among(blocks):
        elsewhere = elsewhere or (
            "another figure" if has_spare_figures(report.blocks, report.located) else ""
        )
    for check in checks:
        if not is_there:
            outcome = Outcome(Opinion.MISSING, f"{name} was not found in {report.file}.")
        elif check == "found":
            outcome = Outcome(Opinion.PROVEN, f"It is on {_pages_in_words(blocks)} of {report.file}.")
        elif check == "plot" and not figures_among(blocks):
            outcome = Outcome(
                Opinion.MISSING, f"No figure was found in {name}, on {_pages_in_words(blocks)}."
            )
        elif check.startswith("answer"):
            outcome = _answer(int(check.removeprefix("answer")), answers)
        elif check == "results":
            outcome = check_four_results(blocks)
        elif check in ("plot", "derivations"):
            outcome = Outcome(Opinion.NONE, FOR_A_PERSON)
        else:
            outcome = _numbers(name, blocks, basis)
        if outcome.opinion == Opinion.MISSING and elsewhere:
            outcome = replace(
                outcome, opinion=Opinion.NONE, message=f"{outcome.message} It may be in {elsewhere}."
            )
        yield check, outcome


def _answer(number: int, answers: dict[int, list[Block]]) -> Outcome:
    if number in answers:
        return Outcome(Opinion.NONE, FOR_A_PERSON, blocks=answers[number])
    return Outcome(
        Opinion.MISSING, f"No answer to question {number} was found. D13 has {len(answers)} of the six."
    )


def _numbers(name: str, blocks: list[Block], basis: Basis) -> Outcome:
    data, own = basis.evidence.data, basis.evidence.own
    if not basis.evidence.is_own_data:
        return Outcome(Opinion.NONE, "Your Step 4 data was not found, so a person checks the numbers.")
    if not (own.mdl if name == "D12" else own.runs):
        return Outcome(
            Opinion.NONE, "Your code gives no result to hold these against, so a person checks them."
        )
    match name:
        case "D5":
            outcome = check_still_falling(blocks, own.runs[0])
        case "D6":
            outcome = check_parameters(blocks, own.runs[0])
        case "D7" if own.runs[0].hard_labels and data.labels:
            outcome = check_fraction(blocks, own.runs[0].hard_labels, data.labels)
        case "D7":
            outcome = Outcome(Opinion.NONE, "Your labels were not found, so a person checks the fraction.")
        case "D8":
            outcome = check_costs(blocks, own.runs, own, wants_table=True)
        case "D9":
            outcome = check_costs(blocks, own.runs[1:], own, wants_table=False)
        case _:
            outcome = check_best_order(blocks, own)
    return outcome


def _pages(blocks: list[Block]) -> list[int]:
    return sorted({block.region.page for block in blocks if block.region})


def _pages_in_words(blocks: list[Block]) -> str:
    *earlier, last = _pages(blocks)
    return f"pages {', '.join(map(str, earlier))} and {last}" if earlier else f"page {last}"


def _result(
    name: str, check: str, points: float, outcome: Outcome, blocks: list[Block], is_carried: bool
) -> CheckResult:
    status: Status = "review"
    message = outcome.message
    if outcome.opinion == Opinion.PROVEN:
        status = "carried" if is_carried else "passed"
        if is_carried:
            message += " The code's fault is charged in the code."
    blocks = outcome.blocks or blocks
    result = CheckResult(f"pdf.{name}.{check}", f"pdf.{name}", CHECK_TITLES[check], status, points, message)
    result.in_pdf, result.pages, result.regions = True, _pages(blocks), regions_of(blocks)
    result.measurements = outcome.measurements
    if outcome.opinion in FINDINGS:
        # In quarter points, and never all of them.
        result.suggested = max(0.0, min(int(4 * outcome.share * points) / 4, points - 0.25))
        result.diagnosis = FINDINGS[outcome.opinion]
    return result
