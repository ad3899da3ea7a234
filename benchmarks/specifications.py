"""How the validator does on complete specifications, and on the same with one defect each.

python -m benchmarks.specifications [FOLDER] [--figures], where FOLDER holds complete/ and defects.json.
With --figures, nothing of the specifications is shown.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.intake.collect import read_path
from grader.intake.submission import Submission
from grader.lab.functions import FUNCTIONS, MODULE
from grader.lab.specs.check import spec_checks
from grader.lab.specs.facts import CodeFacts
from grader.result import CheckResult
from grader.sandbox.launcher import Client, Sandbox
from grader.sandbox.program import Outline, Program
from grader.settings import load_settings

CORPUS = Path(__file__).parent.parent / "tests" / "corpus" / "specs"
STYLES = ("plain", "odd")  # a set's name may start with one


def checks_of(
    submission: Submission, client: Client, functions: Iterable[str] = FUNCTIONS
) -> list[CheckResult]:
    settings = load_settings()
    outline = Outline()
    if submission.sources:
        with Program(client, submission, MODULE, FUNCTIONS, settings.limits) as program:
            outline = program.outline
    return spec_checks(submission, outline, CodeFacts(), functions, settings.points["spec"])


def defective(corpus: Path) -> Iterator[tuple[dict[str, str], Submission]]:
    for defect in json.loads((corpus / "defects.json").read_text("utf-8")):
        submission = read_path(corpus / "complete" / defect["base"])
        text = submission.text(defect["file"])
        submission.files[defect["file"]] = text.replace(defect["old"], defect["new"]).encode()
        yield defect, submission


def outcome(checks: list[CheckResult]) -> str:
    """The worst among them."""
    if any(check.status == "failed" for check in checks):
        return "failed"
    if any(check.seems_wrong for check in checks):
        return "review, seems wrong"
    return "review" if any(check.status == "review" for check in checks) else "confirmed"


def main(corpus: Path, shows_cases: bool) -> None:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    unconfirmed = set()
    with Sandbox() as sandbox:
        for folder in sorted((corpus / "complete").iterdir()):
            style = next((style for style in STYLES if folder.name.startswith(f"{style}_")), "other")
            for check in checks_of(read_path(folder), sandbox.client):
                counts[f"parts of complete sets, {style}"][outcome([check])] += 1
                if check.status != "passed":
                    unconfirmed.add((folder.name, check.subject))
                if shows_cases and check.status != "passed":
                    print(f"{folder.name}: {check.id}: {check.message}")
        for defect, submission in defective(corpus):
            found = outcome(checks_of(submission, sandbox.client, [defect["function"]]))
            # Where the complete one is not confirmed either, a flag shows nothing.
            is_telling = (defect["base"], f"spec.{defect['function']}") not in unconfirmed
            counts["defects in confirmed specifications" if is_telling else "other defects"][found] += 1
            if shows_cases and found == "confirmed":
                print(f"{defect['base']}: {defect['function']} {defect['kind']}: {defect['new'][:200]!r}")
    for group, outcomes in counts.items():
        print(f"{outcomes.total()} {group}: {dict(outcomes.most_common())}")


if __name__ == "__main__":
    folders = [argument for argument in sys.argv[1:] if argument != "--figures"]
    main(Path(folders[0]) if folders else CORPUS, "--figures" not in sys.argv)
