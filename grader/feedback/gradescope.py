"""A result in Gradescope's results.json format."""

from typing import Any

from grader.feedback.summary import details, first_step, outlook, points, printable, report_remarks
from grader.result import EARNS_POINTS, CheckResult, Result


def gradescope_results(result: Result) -> dict[str, Any]:
    lines = []
    if result.held_back:
        lines.append(f"{points(result.held_back)} points are held back for a person, and show as 0 below.")
        lines.append(f"The sure score is {points(result.score)}: {outlook(result)}.")
    if first := first_step(result):
        lines.append(f"First: {details(first)}")
    lines += map(printable, report_remarks(result) + result.notes)
    return {
        "score": result.score,
        "output": "\n\n".join(lines) or "Every check passed.",
        "output_format": "text",
        "tests": [_test(check) for check in result.checks],
    }


def _test(check: CheckResult) -> dict[str, Any]:
    lines = [details(check)]
    lines += [
        printable(f"{row.case}: {row.label}: {row.got or '-'} (expected {row.expected} {row.tolerance})")
        for row in check.measurements
    ]
    if check.snippet:
        lines += ["", "To rerun the smallest failing input:", check.snippet]
    name = f"{check.subject}: {check.title}"
    if check.status not in ("passed", "failed"):  # Gradescope knows only those two
        name += f" [{check.status}]"
    return {
        "name": name,
        "score": check.points,
        "max_score": check.max_points,
        "status": "passed" if check.status in EARNS_POINTS else "failed",
        "output": "\n".join(lines),
        "output_format": "text",
        "visibility": "visible",
    }
