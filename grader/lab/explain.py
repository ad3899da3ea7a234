"""Turns a function's verdicts into check results that a student can act on."""

import re

import numpy as np

from grader.judging.evidence import Evidence
from grader.judging.failures import can_retry
from grader.judging.judge import Judge
from grader.judging.key import Check, KnownMistake
from grader.judging.quantity import Array
from grader.judging.verdict import Verdict, verdict_on
from grader.lab import functions as lab
from grader.lab.compare import as_run
from grader.lab.differences import describe, earnings
from grader.lab.failures import failure_message
from grader.lab.search.contents import outline
from grader.lab.shares import Share, share_of
from grader.lab.snippets import snippet
from grader.result import PRECEDENCE, CheckResult, Diagnosis, Measurement
from grader.sandbox.program import Failure, Returned
from grader.settings import Tolerances

MAX_CASES_SHOWN_IN_FULL = 3
SMALL_DRIFT = 0.5
REMOVED_FROM_NUMPY = re.compile(
    r"removed in (the )?NumPy 2|module 'numpy' has no attribute '(mat|float|int|bool|product|row_stack"
    r"|asscalar|alltrue|in1d|trapz|math)'"
)
NUMPY_2 = KnownMistake(
    "removed_numpy_name",
    Diagnosis(
        "It uses a name that NumPy has removed",
        "",
        "Older examples use names that NumPy 2 no longer has. The error usually gives the replacement.",
    ),
    {},
)


def check_results(
    judge: Judge, function: str, points: dict[str, float], tolerances: Tolerances
) -> list[CheckResult]:
    """Statuses and points rest on the judge's verdicts. What is shown comes from public inputs."""
    evidence = Evidence(judge, function)
    named = evidence.mistakes()
    results = []
    for check in judge.key.checks:
        if check.function == function:
            result = _result(judge, evidence, check, points[check.id.partition(".")[2]], tolerances)
            if result.status == "failed":
                _name(result, named.get(check.id, []))
            results.append(result)
    return results


def _name(result: CheckResult, mistakes: list[KnownMistake]) -> None:
    if not mistakes and REMOVED_FROM_NUMPY.search(result.message):
        mistakes = [NUMPY_2]
    if not mistakes:
        return
    result.mistake, result.mistakes = mistakes[0].id, [mistake.id for mistake in mistakes]
    each = [mistake.diagnosis for mistake in mistakes]
    # A step of the handout is cited only where there is no equation to cite.
    equations = sorted(
        {number for one in each for number in re.findall(r"\(\d+\)", one.equation)}, key=_value
    )
    result.diagnosis = Diagnosis(
        ". ".join(one.name for one in each),
        ", ".join(equations) or each[0].equation,
        " ".join(one.hint for one in each),
    )
    result.message = f"{result.diagnosis.name}. {result.message}"


def _value(equation: str) -> int:
    return int(equation.strip("()"))


def _result(
    judge: Judge, evidence: Evidence, check: Check, points: float, tolerances: Tolerances
) -> CheckResult:
    function = check.function
    verdicts = [verdict for verdict in judge.verdicts[function] if verdict.case.check == check.id]
    status = min((verdict.status for verdict in verdicts), key=PRECEDENCE.index)
    alike = [verdict for verdict in verdicts if verdict.status == status]
    result = CheckResult(check.id, function, check.title, status, points, "", tested=check.tested)
    below = " and ".join(judge.at_fault(function))
    example = None
    if status == "passed":
        inputs = "1 input" if len(verdicts) == 1 else f"{len(verdicts)} inputs"
        result.message = f"Agrees with the key on {inputs}."
    elif status == "carried":
        result.message = (
            f"Its own logic is right. It goes wrong only through {below}, which is charged there."
        )
    elif status == "blocked":
        result.message = f"It cannot be judged until {below} works."
    else:
        example = next(evidence.examples(alike), None)
        _explain_trouble(result, judge, alike, example)
    result.measurements = _table(judge, verdicts, example, tolerances)
    return result


def _explain_trouble(
    result: CheckResult, judge: Judge, verdicts: list[Verdict], example: Verdict | None
) -> None:
    function, first = result.subject, verdicts[0]
    share = share_of(result.id, judge.verdicts[function]) if result.status == "failed" else Share(0, {})
    result.points = round(result.max_points * share.fraction, 2)
    if first.doubt and judge.student.changed_arguments and not judge.at_fault(function, "review"):
        result.suggested = result.max_points
    result.can_retry = result.status == "review" and any(
        isinstance(verdict.outcome, Failure) and can_retry(verdict.outcome) for verdict in verdicts
    )
    if isinstance(first.outcome, Failure):
        result.failure = first.outcome.kind.value
    definition = judge.student.program.outline.functions.get(function)
    places = [(definition.files[0], definition.line)] if definition else []
    if not example:
        result.message = _only_in_private(first)
    else:
        result.message = _what_happened(judge, example, share)
        if isinstance(example.outcome, Failure):
            places = [(frame.file, frame.line) for frame in example.outcome.frames] or places
        elif example.problem:
            result.structure = outline(example.outcome.value)
        if definition and not definition.is_stub and len(definition.files) == 1:
            result.snippet = snippet(example.case, definition.files[0], judge.student, judge.submission)
    if result.points:
        result.message += f" {earnings(share)}"
    result.locations = [judge.submission.locate(*place) for place in dict.fromkeys(places)]


def _what_happened(judge: Judge, verdict: Verdict, share: Share) -> str:
    case, outcome = verdict.case, verdict.outcome
    if isinstance(outcome, Returned):
        return f"{case.function} on {case}: {verdict.doubt or verdict.problem or describe(verdict, share)}"
    message = failure_message(case.function, outcome, "an earlier input" if outcome.is_earlier else str(case))
    if outcome.message == "AssertionError" and outcome.frames:
        place = outcome.frames[-1]
        message += f", from your own check `{judge.submission.locate(place.file, place.line).code}`."
    return f"{message} {verdict.doubt}".strip()


def _only_in_private(verdict: Verdict) -> str:
    """The sizes are the same for every seed, so they give nothing away."""
    trouble = "gave no result" if isinstance(verdict.outcome, Failure) else "did not agree with the key"
    return (
        f"{verdict.case.function} {trouble} on one of the marking inputs ({verdict.case}), which are not "
        f"shown. The public input of that size does not bring this out. {verdict.doubt}"
    ).strip()


def _table(
    judge: Judge, verdicts: list[Verdict], example: Verdict | None, tolerances: Tolerances
) -> list[Measurement]:
    """The example of what went wrong, and the handout's own inputs."""
    shown = [example] if example else []
    shown += [v for v in verdicts if v.case.label and not (example and example.case.label == v.case.label)]
    if not shown and judge.key.is_private:
        return [
            row
            for case, outcome in judge.before_private_inputs.items()
            if case.check == verdicts[0].case.check
            for row in _step7_numbers(tolerances, verdict_on(case, outcome, case.expected, judge.rules))
        ]
    shown = shown or [
        min(verdicts, key=lambda verdict: lab.work(verdict.case.function, verdict.case.arguments))
    ]
    return [row for verdict in shown for row in _measurements(tolerances, verdict, len(shown))]


def _measurements(tolerances: Tolerances, verdict: Verdict, cases_shown: int) -> list[Measurement]:
    case, quantities = verdict.case, verdict.quantities
    if cases_shown > MAX_CASES_SHOWN_IN_FULL and case.label:
        quantities = [quantity for quantity in quantities if quantity.label == "history"]
    rows = _step7_numbers(tolerances, verdict) + [quantity.measurement() for quantity in quantities]
    if case.function == "run_em" and case.is_long and quantities and quantities[-1].got.size:
        history = quantities[-1]
        got, expected = -history.got[-1], -history.expected[-1]
        close = bool(abs(got - expected) <= history.tolerance)
        cost = Measurement("final cost", f"{got:.3f}", f"{expected:.3f}", f"± {history.tolerance:g}", close)
        rows = [cost, *(rows[:-1] if history.agrees or cases_shown > MAX_CASES_SHOWN_IN_FULL else rows)]
    for row in rows:
        row.case = str(case)
    return rows


def _step7_numbers(tolerances: Tolerances, verdict: Verdict) -> list[Measurement]:
    """The figures that Step 7 asks students to report. Agreement with the key implies both."""
    if not verdict.quantities or not isinstance(verdict.outcome, Returned):
        return []

    def at_most(label: str, value: float, bound: float) -> Measurement:
        return Measurement(
            label, f"{value:.3g}", "0", f"up to {bound:g}", bool(value <= bound), str(verdict.case)
        )

    first = verdict.quantities[0].got
    if verdict.case.check == "e_step.rows_sum_to_one" and first.ndim == 2:
        error = np.abs(first.sum(axis=1) - 1).max()
        return [at_most("largest |row sum − 1|", error, first.shape[1] * tolerances.single_step)]
    if verdict.case.check == "run_em.never_decreases" and verdict.case.label:
        *mixture, history = as_run(verdict.outcome.value)
        rows = [at_most("largest decrease", (-np.diff(history)).max(initial=0), 2 * tolerances.long_run)]
        truth = verdict.case.arguments[1:4]
        if [part.shape for part in mixture] == [part.shape for part in truth]:
            bound = max(SMALL_DRIFT, 1.5 * _drift(verdict.case.expected[:3], truth))
            rows.append(at_most("largest drift from the true parameters", _drift(mixture, truth), bound))
        return rows
    return []


def _drift(mixture: list[Array], truth: list[Array]) -> float:
    return max(float(np.abs(got - true).max()) for got, true in zip(mixture, truth, strict=True))
