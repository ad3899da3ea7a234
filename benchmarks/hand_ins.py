"""How the grader does on PDFs and scripts, against their labels.

python -m benchmarks.hand_ins [FOLDER], where FOLDER holds a folder and a .json of labels for each hand-in.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness import CORPUS, results
from grader.intake.collect import read_path
from grader.result import EARNS_POINTS, CheckResult, Result

HAND_INS = CORPUS / "hand_ins"
NUMBERS = ("D6", "D7", "D8", "D12")


class Observation(NamedTuple):
    aim: str
    item: str  # a deliverable, or a check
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
    spoiled = {check.id for defect in labels["defects"] for check in _checks_of(defect, result)}
    right = [check for check in result.checks if check.id not in spoiled]
    return [*_defects(result, labels), *_places(result, labels), *_right_items(right, labels)]


def _defects(result: Result, labels: dict[str, Any]) -> Iterator[Observation]:
    for defect in labels["defects"]:
        checks = _checks_of(defect, result)
        last, detail = checks[-1], f"{defect}: {checks[0].message}"
        yield Observation("defects flagged", last.id, any(check.seems_wrong for check in checks), detail)
        yield Observation("defects not confirmed", last.id, last.status not in EARNS_POINTS, detail)


def _places(result: Result, labels: dict[str, Any]) -> Iterator[Observation]:
    """Located means that at least half of what was found is right, and half of what is right was found."""
    checks = {check.id: check for check in result.checks}
    for name, pages in labels["pages"].items():
        if pages:
            got = checks[f"pdf.{name}.found"].pages
            is_located = len(set(got) & set(pages)) >= max(len(got), len(pages)) / 2
            yield Observation("deliverables located", name, is_located, f"on {got}, not {pages}")
            yield Observation(
                "deliverables on exactly their pages", name, got == pages, f"on {got}, not {pages}"
            )


def _right_items(checks: list[CheckResult], labels: dict[str, Any]) -> Iterator[Observation]:
    provable = {f"pdf.{name}.numbers" for name in NUMBERS if name not in labels["numbers_in_pictures"]}
    for check in checks:
        is_proven = check.status in EARNS_POINTS
        aims = {}
        if check.id in provable:
            aims["right numbers proven"] = is_proven
        elif check.id.endswith((".statement", ".results")):
            aims["right D4 and D5 proven"] = is_proven
        elif check.subject.startswith("spec."):
            aims["complete parts confirmed"] = is_proven
        if check.max_points and check.subject not in labels["faulty_functions"]:
            aims["right items not marked down"] = check.status not in ("failed", "blocked")
            aims["right items with no false alarm"] = not check.seems_wrong
        yield from (Observation(aim, check.id, is_met, check.message) for aim, is_met in aims.items())


def main(corpus: Path) -> None:
    folders = sorted(path for path in corpus.iterdir() if path.is_dir())
    met: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for result in results(map(read_path, folders), seed=1):
        for aim, item, is_met, detail in observe(result, labels_of(corpus / result.submission)):
            met[aim] += is_met
            total[aim] += 1
            if not is_met:
                print(f"{result.submission}: {aim}: {item}: {detail[:300]}")
    print(f"{len(folders)} hand-ins")
    for aim, count in total.items():
        print(f"{met[aim]:5} of {count:5} {aim} ({met[aim] / count:.1%})")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else HAND_INS)
