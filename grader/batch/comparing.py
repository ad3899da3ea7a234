"""The stage that compares the submissions with each other. It changes no result."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from grader.batch.course import Course
from grader.batch.overview import Overview, Similar
from grader.batch.stamps import stamp
from grader.batch.store import Store
from grader.copies.given import given_prints
from grader.copies.pairs import Comparison, Pair, find_pairs
from grader.copies.work import Kind, Prints, Work
from grader.files import write_atomically
from grader.installation import source_digest
from grader.lab.functions import FUNCTIONS
from grader.lab.graded import Graded
from grader.lms.matching import Match
from grader.result import to_json
from grader.tables import as_csv, for_excel

T = TypeVar("T")
SHEET = "similar.csv"
TITLES = {Kind.SCRIPT: "experiment code", Kind.COMMENTS: "comments and strings", Kind.PROSE: "prose"}


@dataclass
class Compared:
    stamp: str
    comparison: Comparison


def keep_for_comparing(store: Store, graded: Graded) -> None:
    """Moves the work and its fingerprints out of the verdict, which is read far more often."""
    submission = graded.result.submission
    write_atomically(_file(store, "work", submission), to_json(graded.work, indent=None))
    write_atomically(_file(store, "prints", submission), to_json(graded.prints, indent=None))
    graded.work, graded.prints = None, {}


def kept_work(store: Store, submission: str) -> Work | None:
    return _read(TypeAdapter(Work), _file(store, "work", submission))


def compare(course: Course, overview: Overview) -> None:
    store = course.store
    submissions = sorted(course.senders)
    current = stamp(source_digest(), [(name, _version(_file(store, "prints", name))) for name in submissions])
    compared = _read(TypeAdapter(Compared), _comparison_file(store))
    if not compared or compared.stamp != current:
        compared = Compared(current, find_pairs(_prints(store, submissions), given_prints(FUNCTIONS)))
        write_atomically(_comparison_file(store), to_json(compared, indent=None))
    rows = {row.id: row for row in overview.rows}
    pairs = worth_listing(compared.comparison.pairs, course.matches)
    overview.similar = [Similar(rows[pair.first], rows[pair.second], evidence(pair)) for pair in pairs]
    table = [[first.id, second.id, reason] for first, second, reason in overview.similar]
    write_atomically(store.out / SHEET, for_excel(as_csv([["first", "second", "evidence"], *table])))
    if pairs:
        overview.remarks.append(
            f"Pairs of similar submissions, in {SHEET}: {len(pairs)}. No score depends on it."
        )


def last_comparison(course: Course) -> Comparison | None:
    compared = _read(TypeAdapter(Compared), _comparison_file(course.store))
    if not compared:
        return None
    return compared.comparison._replace(pairs=worth_listing(compared.comparison.pairs, course.matches))


def evidence(pair: Pair) -> str:
    overlaps = {overlap.kind: overlap for overlap in pair.overlaps}
    shares = [f"{title} {overlaps[kind].share:.0%}" for kind, title in TITLES.items() if kind in overlaps]
    sentences = [f"Rare passages in common: {', '.join(shares)}."] if shares else []
    if Kind.PICTURE in overlaps:
        sentences.append(f"Identical pictures, other than plots: {overlaps[Kind.PICTURE].count_in_common}.")
    if Kind.FILE in overlaps:
        sentences.append("The reports are the same file, byte for byte.")
    return " ".join(sentences)


def worth_listing(pairs: list[Pair], matches: dict[str, Match]) -> list[Pair]:
    """Not those of which one is withdrawn, and not two submissions of one student or group."""
    present = [pair for pair in pairs if pair.first in matches and pair.second in matches]
    return [
        pair for pair in present if set(matches[pair.first].people).isdisjoint(matches[pair.second].people)
    ]


def _prints(store: Store, submissions: list[str]) -> Iterator[tuple[str, Prints]]:
    adapter = TypeAdapter(Prints)
    for submission in submissions:
        yield submission, _read(adapter, _file(store, "prints", submission)) or {}


def _read(adapter: TypeAdapter[T], path: Path) -> T | None:
    with suppress(FileNotFoundError, ValidationError):
        return adapter.validate_json(path.read_bytes())
    return None


def _file(store: Store, folder: str, submission: str) -> Path:
    return store.own / folder / f"{submission}.json"


def _comparison_file(store: Store) -> Path:
    return store.own / "comparison.json"


def _version(path: Path) -> tuple[int, int] | None:
    if not path.exists():
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size
