"""Results for CI systems: GitHub's annotations and job summary, and JUnit XML."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

from grader.feedback.summary import by_subject, details, first_step, outlook, points, printable
from grader.result import Result

MAX_ANNOTATIONS = 10  # GitHub shows no more for one step


def junit(result: Result) -> bytes:
    failures, skipped = result.with_status("failed", "blocked"), result.with_status("review")
    failures = [check for check in failures if check.subject != "data"]
    suite = ElementTree.Element(
        "testsuite",
        name="lab6",
        tests=str(len(result.checks)),
        failures=str(len(failures)),
        errors="0",
        skipped=str(len(skipped)),
    )
    for check in result.checks:
        case = ElementTree.SubElement(suite, "testcase", classname=check.subject, name=check.id)
        if check in failures or check in skipped:
            tag = "skipped" if check in skipped else "failure"
            ElementTree.SubElement(case, tag, message=printable(check.message)).text = details(check)
    suites = ElementTree.Element("testsuites")
    suites.append(suite)
    return bytes(ElementTree.tostring(suites, "utf-8", xml_declaration=True))


def annotations(result: Result, folder: Path) -> list[str]:
    """One for each subject at fault. `folder` holds the submission."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    commands = []
    for group in by_subject(result):
        check = group.lead
        if check.status == "blocked" or not (check.is_problem or check.seems_wrong):
            continue
        properties = {"title": check.id}
        if places := check.locations[-1:] or [finding.location for finding in check.findings[:1]]:
            properties["file"] = Path(
                os.path.relpath(folder.resolve() / places[0].file, workspace)
            ).as_posix()
            if not places[0].cell and not places[0].page:
                properties["line"] = str(places[0].line)
        listed = ",".join(f"{name}={_escape(printable(value), ':,')}" for name, value in properties.items())
        level = "error" if check.status == "failed" else "warning"
        commands.append(f"::{level} {listed}::{_escape(details(check))}")
    return commands[:MAX_ANNOTATIONS]


def _escape(text: str, more: str = "") -> str:
    return re.sub(f"[%\r\n{more}]", lambda match: f"%{ord(match[0]):02X}", text)


def job_summary(result: Result) -> str:
    lines = [f"## Lab 6: {points(result.score)}/{points(result.max_score)}", ""]
    if result.held_back:
        lines += [f"That is the sure score: {outlook(result)}.", ""]
    if first := first_step(result):
        lines += [f"**First:** {_markdown(details(first))}", ""]
    lines += ["| Subject | Status | Points | Remark |", "|---|---|---|---|"]
    for group in by_subject(result):
        remark = _markdown(group.lead.message) if group.status != "passed" else ""
        lines.append(f"| `{group.subject}` | {group.status} | {group.score} | {remark} |")
    return "\n".join(lines) + "\n"


def _markdown(text: str) -> str:
    """As a code span, in which GitHub makes no link, image, mention or HTML."""
    return "`` " + printable(text).replace("`", "'").replace("|", "¦") + " ``"
