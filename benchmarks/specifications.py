"""How the validator does on complete specifications, and on the same with one defect each.

python -m benchmarks.specifications [FOLDER], where FOLDER holds complete/ and defects.json.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from grader.intake.collect import read_path
from grader.intake.submission import Submission
from grader.lab.functions import FUNCTIONS, MODULE
from grader.lab.specs.check import spec_checks
from grader.lab.specs.facts import CodeFacts
from grader.result import CheckResult
from grader.sandbox.launcher import Client, Sandbox
from grader.sandbox.program import Program
from grader.settings import load_settings

CORPUS = Path(__file__).parent.parent / "tests" / "corpus" / "specs"


def not_passed(submission: Submission, client: Client) -> list[CheckResult]:
    settings = load_settings()
    with Program(client, submission, MODULE, FUNCTIONS, settings.limits) as program:
        checks = spec_checks(submission, program.outline, CodeFacts(), FUNCTIONS, settings.points["spec"])
    return [check for check in checks if check.status != "passed"]


def defective(corpus: Path) -> Iterator[tuple[dict[str, str], Submission]]:
    for defect in json.loads((corpus / "defects.json").read_text("utf-8")):
        submission = read_path(corpus / "complete" / defect["base"])
        text = submission.text(defect["file"])
        submission.files[defect["file"]] = text.replace(defect["old"], defect["new"]).encode()
        yield defect, submission


def main(corpus: Path) -> None:
    counts: Counter[str] = Counter()
    with Sandbox() as sandbox:
        for folder in sorted((corpus / "complete").iterdir()):
            checks = not_passed(read_path(folder), sandbox.client)
            statuses = {check.status for check in checks}
            counts[
                "complete, " + ("marked down" if "failed" in statuses else "review" if checks else "passed")
            ] += 1
            for check in checks:
                print(f"{folder.name}: {check.id} {check.status}: {check.message}")
        for defect, submission in defective(corpus):
            checks = not_passed(submission, sandbox.client)
            statuses = {check.status for check in checks if check.subject == f"spec.{defect['function']}"}
            outcome = "found" if "failed" in statuses else "review" if statuses else "missed"
            counts[f"defect, {outcome}"] += 1
            if outcome != "found":
                print(
                    f"{defect['base']}: {defect['function']} {defect['kind']} {outcome}: "
                    f"{defect['new'][:200]!r}"
                )
    for outcome, count in sorted(counts.items()):
        print(f"{count:4} {outcome}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else CORPUS)
