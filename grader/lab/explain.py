"""Turns a function's verdicts into check results that a student can act on."""

import re
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from grader.judging.diagnose import diagnose
from grader.judging.failures import can_retry
from grader.judging.judge import Judge, Verdict
from grader.judging.key import Case, Check
from grader.judging.quantity import number
from grader.lab import functions as lab
from grader.lab.compare import as_run
from grader.lab.failures import failure_message
from grader.lab.search.series import outline
from grader.result import PRECEDENCE, CheckResult, Diagnosis, Measurement
from grader.sandbox.program import Failure, Returned
from grader.settings import Tolerances

REMOVED_FROM_NUMPY = re.compile(
    r"removed in (the )?NumPy 2|module 'numpy' has no attribute '(mat|float|int|bool|product|row_stack"
    r"|asscalar|alltrue|in1d|trapz|math)'"
)
NUMPY_2 = Diagnosis(
    "It uses a name that NumPy has removed",
    "",
    "Older examples use names that NumPy 2 no longer has. The error message usually gives the replacement.",
)


def check_results(
    judge: Judge, function: str, points: dict[str, float], tolerances: Tolerances
) -> list[CheckResult]:
    verdicts = judge.verdicts[function]
    evidence = judge.diagnostic_verdicts(function)
    named = diagnose(evidence, judge.key.mistakes[function], judge.rules) if evidence else {}
    results = []
    for check in (check for check in judge.key.checks if check.function == function):
        own = [verdict for verdict in verdicts if verdict.case.check == check.id]
        result = _result(judge, check, own, points[check.id.partition(".")[2]], tolerances)
        if check.id in named and result.status == "failed":
            result.mistake, result.diagnosis = named[check.id].id, named[check.id].diagnosis
        elif result.status == "failed" and REMOVED_FROM_NUMPY.search(result.message):
            result.mistake, result.diagnosis = "removed_numpy_name", NUMPY_2
        if result.diagnosis:
            result.message = f"{result.diagnosis.name}. {result.message}"
        results.append(result)
    return results


def _result(
    judge: Judge, check: Check, verdicts: list[Verdict], points: float, tolerances: Tolerances
) -> CheckResult:
    function = check.function
    status = min((verdict.status for verdict in verdicts), key=PRECEDENCE.index)
    alike = [verdict for verdict in verdicts if verdict.status == status]
    handout = [verdict for verdict in verdicts if verdict.case.label]
    smallest = min(alike, key=lambda verdict: lab.work(function, verdict.case.arguments))
    shown = (
        handout if status == "passed" and handout else [smallest, *(v for v in handout if v is not smallest)]
    )
    result = CheckResult(check.id, function, check.title, status, points, "", tested=check.tested)
    result.measurements = [row for verdict in shown for row in _measurements(tolerances, verdict, len(shown))]
    if status == "passed":
        result.message = f"Agrees with the key on {len(verdicts)} input{'s' * (len(verdicts) > 1)}."
        return result

    below = " and ".join(judge.at_fault(function))
    if status == "carried":
        result.message = (
            f"Its own logic is right. The numbers differ because of {below}, which is charged there."
        )
    elif status == "blocked":
        result.message = f"It cannot be judged until {below} works."
    else:
        result.message = _what_happened(function, smallest)
        definition = judge.student.program.outline.functions.get(function)
        places = [(definition.files[0], definition.line)] if definition else []
        if isinstance(smallest.outcome, Failure):
            result.can_retry = status == "review" and can_retry(smallest.outcome)
            places = [frame[:2] for frame in smallest.outcome.frames] or places
        elif smallest.problem:
            result.structure = outline(smallest.outcome.value)
        result.locations = [judge.submission.locate(*place) for place in dict.fromkeys(places)]
        if definition and not definition.is_stub and len(definition.files) == 1:
            result.snippet = _snippet(smallest.case, definition.files[0], judge.student.form(function))
    return result


def _measurements(tolerances: Tolerances, verdict: Verdict, cases_shown: int) -> list[Measurement]:
    case, quantities = verdict.case, verdict.quantities
    if cases_shown > 3 and case.label:
        quantities = [quantity for quantity in quantities if quantity.label == "history"]
    rows = _step7_numbers(tolerances, verdict) + [quantity.measurement() for quantity in quantities]
    if case.function == "run_em" and case.is_long and quantities and quantities[-1].got.size:
        history = quantities[-1]
        got, expected = -history.got[-1], -history.expected[-1]
        close = bool(abs(got - expected) <= history.tolerance)
        cost = Measurement("final cost", f"{got:.3f}", f"{expected:.3f}", f"± {history.tolerance:g}", close)
        rows = [cost, *(rows[:-1] if history.agrees or cases_shown > 3 else rows)]
    for row in rows:
        row.case = str(case)
    return rows


def _step7_numbers(tolerances: Tolerances, verdict: Verdict) -> list[Measurement]:
    """The figures that Step 7 asks students to report. Agreement with the key implies both."""
    if not verdict.quantities or not isinstance(verdict.outcome, Returned):
        return []

    def at_most(label: str, value: float, bound: float) -> Measurement:
        return Measurement(label, f"{value:.3g}", "0", f"up to {bound:g}", bool(value <= bound))

    first = verdict.quantities[0].got
    if verdict.case.check == "e_step.rows_sum_to_one" and first.ndim == 2:
        error = np.abs(first.sum(axis=1) - 1).max()
        return [at_most("largest |row sum − 1|", error, first.shape[1] * tolerances.single_step)]
    if verdict.case.check == "run_em.never_decreases" and verdict.case.label:
        *mixture, history = as_run(verdict.outcome.value)
        rows = [at_most("largest decrease", (-np.diff(history)).max(initial=0), 2 * tolerances.long_run)]
        truth = verdict.case.arguments[1:4]
        if [part.shape for part in mixture] == [part.shape for part in truth]:
            drift = max(np.abs(got - true).max() for got, true in zip(mixture, truth, strict=True))
            rows.append(at_most("largest drift from the true parameters", drift, 0.5))
        return rows
    return []


def _what_happened(function: str, verdict: Verdict) -> str:
    if isinstance(verdict.outcome, Failure):
        return failure_message(
            function, verdict.outcome, "an earlier input" if verdict.outcome.is_earlier else str(verdict.case)
        )
    problem = verdict.problem or next(q for q in verdict.quantities if not q.agrees).difference()
    return f"{function} on {verdict.case}: {problem}"


def _snippet(case: Case, file: str, form: str) -> str:
    path, names = PurePosixPath(file), lab.ARGUMENTS[case.function]
    module = path.parent.name if path.stem == "__init__" else path.stem
    importable = path.suffix == ".py" and module.isidentifier()
    lines = ["import numpy as np" if form == "numpy" else "import torch"]
    lines.append(
        f"from {module} import {case.function}" if importable else "# Paste this below your functions."
    )
    array = "np.array({})" if form == "numpy" else f"torch.tensor({{}}, dtype=torch.{form})"
    for name, value in zip(names, case.arguments, strict=True):
        lines.append(f"{name} = {array.format(value.tolist()) if isinstance(value, np.ndarray) else value}")
    lines.append(f"print({case.function}({', '.join(names)}))")
    expected = case.expected
    if case.function == "estimate_order":
        lines.append(f"# expected MDL by order: {_rounded(expected[0])}")
    else:
        lines.append(f"# expected: {_rounded(expected)}"[:2000])
    return "\n".join(lines)


def _rounded(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_rounded(item)}" for key, item in value.items()) + "}"
    return number(value) if isinstance(value, float) else "[" + ", ".join(map(_rounded, value)) + "]"
