"""How the grader does on PDFs and scripts, against their labels.

python -m benchmarks.hand_ins [FOLDER], where FOLDER holds a folder and a .json of labels for each hand-in.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness import CORPUS, results
from grader.intake.collect import read_path
from grader.result import EARNS_POINTS, CheckResult, Result

HAND_INS = CORPUS / "hand_ins"
NUMBERS = ("D6", "D7", "D8", "D12")


class Observation(NamedTuple):
    measure: str
    is_met: bool
    detail: str


def labels_of(folder: Path) -> dict[str, Any]:
    return dict(json.loads(folder.with_suffix(".json").read_text("utf-8")))


def _checks_of(defect: dict[str, Any], result: Result) -> list[CheckResult]:
    """Those in which the defect may show."""
    item = defect["item"]
    prefix = {
        "missing_item": f"pdf.{item}.",
        "missing_plot": f"pdf.{item}.plot",
        "missing_answer": f"pdf.D13.answer{defect.get('answer')}",
        "missing_check": "pdf.D4.results",
        "wrong_number": f"pdf.{item}.numbers",
        "wrong_statement": "pdf.D5.statement",
        "faulty_spec": f"spec.{defect.get('function')}.{defect.get('part')}",
    }[defect["kind"]]
    return [check for check in result.checks if check.id.startswith(prefix)]


def observe(result: Result, labels: dict[str, Any]) -> list[Observation]:
    checks = {check.id: check for check in result.checks}
    found = []
    excused: set[str] = set()
    for defect in labels["defects"]:
        own = _checks_of(defect, result)
        excused.update(check.id for check in own)
        is_flagged = any(check.seems_wrong for check in own)
        found.append(Observation("defects flagged", is_flagged, f"{defect}: {own[0].message}"))
        found.append(Observation("defects not confirmed", own[-1].status not in EARNS_POINTS, str(defect)))
    for name, pages in labels["pages"].items():
        got = checks[f"pdf.{name}.found"].pages
        if pages:  # most of what was found is right, and most of what is right was found
            shared = len(set(got) & set(pages))
            is_located = 2 * shared >= max(len(got), len(pages))
            found.append(Observation("deliverables located", is_located, f"{name} on {got}, not {pages}"))
            found.append(Observation("  on exactly their pages", got == pages, ""))
    for check in result.checks:
        if check.id in excused:
            continue
        detail, name = f"{check.id}: {check.message}", check.subject.removeprefix("pdf.")
        if check.id.endswith(".numbers") and name in NUMBERS and name not in labels["numbers_in_pictures"]:
            found.append(Observation("right numbers proven", check.status in EARNS_POINTS, detail))
        elif check.id.endswith((".statement", ".results")):
            found.append(Observation("right D4 and D5 proven", check.status in EARNS_POINTS, detail))
        elif check.subject.startswith("spec."):
            found.append(Observation("complete parts confirmed", check.status in EARNS_POINTS, detail))
        if check.max_points and check.subject not in labels["faulty_functions"]:
            found.append(
                Observation("right items not marked down", check.status not in ("failed", "blocked"), detail)
            )
            found.append(Observation("right items with no false alarm", not check.seems_wrong, detail))
    return found


def main(corpus: Path) -> None:
    folders = sorted(path for path in corpus.iterdir() if path.is_dir())
    met: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for result in results(map(read_path, folders), seed=1):
        for measure, is_met, detail in observe(result, labels_of(corpus / result.submission)):
            met[measure] += is_met
            total[measure] += 1
            if detail and not is_met:
                print(f"{result.submission}: {measure}: {detail[:300]}")
    print(f"{len(folders)} hand-ins")
    for measure, count in total.items():
        print(f"{met[measure]:5} of {count:5} {measure} ({met[measure] / count:.1%})")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else HAND_INS)
