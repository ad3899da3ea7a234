"""The verdict of `grader check`, short enough for one screen."""

import click

from grader.feedback.summary import by_subject, details, first_step, points, printable
from grader.result import Result

COLORS = {"passed": "green", "carried": "cyan", "failed": "red", "blocked": "yellow", "review": "magenta"}
MAX_REMARK = 150


def verdict(result: Result) -> str:
    groups = by_subject(result)
    held = f" ({points(result.held_back)} more held for review)" * bool(result.held_back)
    lines = [click.style(f"Score {points(result.score)}/{points(result.max_score)}{held}", bold=True), ""]
    previous = ""
    for group in groups:
        remark = ""
        if group.status != "passed" or group.subject == "data":
            remark = printable(group.lead.diagnosis.name if group.lead.diagnosis else group.lead.message)
        shown = (
            "(as above)"
            if remark and remark == previous
            else remark[:MAX_REMARK] + "..." * (len(remark) > MAX_REMARK)
        )
        previous = remark
        status = click.style(f"{group.status:8}", fg=COLORS[group.status])
        lines.append(f"  {status}{group.subject:20}{group.score:>7}  {shown}".rstrip())
    if first := first_step(result):
        heading = "For a person to decide" if first.status == "review" else "Fix first"
        lines += ["", click.style(f"{heading}: {first.id}", bold=True)]
        lines += [f"  {line}" for line in details(first).split("\n")]
    if result.notes:
        lines += ["", *(f"Note: {printable(note)}" for note in result.notes[:3])]
    return "\n".join(lines)
