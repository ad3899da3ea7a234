"""Right solutions marked down, and single faults caught, blamed and named, over private seeds.

python -m benchmarks.accuracy [SEEDS [STEP]], where STEP takes only each STEP-th submission.

A fault's label is the catalogue's name for what its description says, or none if there is no such name.
"""

import json
import secrets
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchmarks.harness import CORPUS, SLOW, functions_with, mistakes_named, results
from grader.intake.collect import read_path
from grader.intake.submission import Submission
from grader.result import Result

FAULTS: list[dict[str, Any]] = json.loads((CORPUS / "faults.json").read_text("utf-8"))


def right_solutions() -> Iterator[Submission]:
    return (read_path(folder) for folder in sorted((CORPUS / "right").iterdir()) if folder.name not in SLOW)


def with_fault(number: int) -> Submission:
    files = read_path(CORPUS / "right" / FAULTS[number]["base"]).files
    for file, old, new in FAULTS[number]["edits"]:
        files[file] = files[file].replace(old.encode(), new.encode())
    return Submission(str(number), files)


def aims_met(result: Result) -> dict[str, bool]:
    failed, in_review = functions_with(result, "failed"), functions_with(result, "review")
    if not result.submission.isdigit():
        return {"right solutions passed": not failed and not in_review}
    fault, named = FAULTS[int(result.submission)], set(mistakes_named(result))
    met = {
        "faults blamed on exactly their functions": failed == fault["functions"] and not in_review,
        "faults given no wrong name": named <= set(fault["names"]),
    }
    if fault["names"]:
        met["faults that have a name, given it"] = named >= set(fault["names"])
    return met


def main(seeds: int = 1, step: int = 1) -> None:
    submissions = [*right_solutions(), *map(with_fault, range(len(FAULTS)))][::step]
    met: Counter[str] = Counter()
    total: Counter[str] = Counter()
    scores: dict[str, set[float]] = {}
    for _ in range(seeds):
        seed = secrets.randbits(63)
        for result in results(submissions, seed):
            scores.setdefault(result.submission, set()).add(result.score)
            for aim, is_met in aims_met(result).items():
                met[aim] += is_met
                total[aim] += 1
                if not is_met:
                    found = {status: functions_with(result, status) for status in ("failed", "review")}
                    print(
                        f"seed {seed}, {result.submission}: not among {aim}: {found} {mistakes_named(result)}"
                    )
    for aim, count in total.items():
        print(f"{met[aim]:6} of {count:6} {aim}")
    print("scores that depend on the seed:", {name: seen for name, seen in scores.items() if len(seen) > 1})


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
