"""Blame and names on programs with one to three faults each, in three unlike styles.

python -m benchmarks.several [SEED]

A fault's label is the catalogue's name for what its description says, or none if there is no such name.
"""

import json
import sys
from collections import Counter
from typing import Any

from benchmarks.harness import CORPUS, functions_with, mistakes_named, results
from grader.intake.submission import Submission

FOLDER = CORPUS / "several"
PROGRAMS: list[dict[str, Any]] = json.loads((FOLDER / "programs.json").read_text("utf-8"))


def submission(number: int) -> Submission:
    source = (FOLDER / f"{PROGRAMS[number]['base']}.py").read_text("utf-8")
    for fault in PROGRAMS[number]["faults"]:
        source = source.replace(*fault["edit"])
    return Submission(str(number), {"lab6.py": source.encode()})


def labels(number: int, field: str) -> list[str]:
    return sorted({label for fault in PROGRAMS[number]["faults"] for label in fault[field]})


def main(seed: int = 0) -> None:
    counts: Counter[str] = Counter()
    for result in results(map(submission, range(len(PROGRAMS))), seed):
        number = int(result.submission)
        names, named = set(labels(number, "names")), set(mistakes_named(result))
        failed = functions_with(result, "failed")
        unjudged = functions_with(result, "blocked") + functions_with(result, "review")
        is_fair = failed == labels(number, "functions") and set(unjudged) <= set(failed)
        counts["programs"] += 1
        counts["  blamed on exactly the functions at fault, with no other held up"] += is_fair
        counts["faults"] += len(PROGRAMS[number]["faults"])
        counts["  that have a name in the catalogue"] += len(names)
        counts["  given that name"] += len(names & named)
        counts["wrong names"] += len(named - names)
        if not is_fair or names != named:
            print(f"{number}: failed {failed}, unjudged {unjudged}, named {sorted(named)}")
            print(f"    planted: {'; '.join(fault['fault'] for fault in PROGRAMS[number]['faults'])}")
    for outcome, count in counts.items():
        print(f"{count:4} {outcome}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
