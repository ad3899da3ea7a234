"""Right solutions marked down, and single faults caught, blamed and named, over private seeds.

python -m benchmarks.accuracy [SEEDS [STEP]], where STEP takes only each STEP-th submission.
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

FAULTS: list[dict[str, Any]] = json.loads((CORPUS / "faults.json").read_text("utf-8"))


def right_solutions() -> Iterator[Submission]:
    return (read_path(folder) for folder in sorted((CORPUS / "right").iterdir()) if folder.name not in SLOW)


def with_fault(number: int) -> Submission:
    files = read_path(CORPUS / "right" / FAULTS[number]["base"]).files
    for file, old, new in FAULTS[number]["edits"]:
        files[file] = files[file].replace(old.encode(), new.encode())
    return Submission(str(number), files)


def main(seeds: int = 1, step: int = 1) -> None:
    counts: Counter[str] = Counter()
    scores: dict[str, set[float]] = {}
    for _ in range(seeds):
        seed = secrets.randbits(63)
        for result in results([*right_solutions(), *map(with_fault, range(len(FAULTS)))][::step], seed):
            scores.setdefault(result.submission, set()).add(result.score)
            fault = FAULTS[int(result.submission)] if result.submission.isdigit() else None
            expected: tuple[list[str], ...] = (
                (fault["functions"], fault["names"], []) if fault else ([], [], [])
            )
            found = (
                functions_with(result, "failed"),
                mistakes_named(result),
                functions_with(result, "review"),
            )
            counts[
                f"{'faulty' if fault else 'right'}, {'as' if found == expected else 'NOT as'} labelled"
            ] += 1
            if found != expected:
                print(f"seed {seed}, {result.submission}: {found}, not {expected}")
    for outcome, count in sorted(counts.items()):
        print(f"{count:6} {outcome}")
    print("scores that depend on the seed:", {name: seen for name, seen in scores.items() if len(seen) > 1})


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
