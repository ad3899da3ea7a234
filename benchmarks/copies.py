"""How well copies are told from independent work, and how the comparison grows with the class.

python -m benchmarks.copies found [DOZEN [OTHERS ...]], where each is a folder of independent hand-ins
python -m benchmarks.copies growth
"""

import multiprocessing
import random
import resource
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.disguises import DISGUISES, Files, typeset
from benchmarks.harness import CORPUS
from grader.copies.given import given_prints
from grader.copies.pairs import find_pairs
from grader.copies.prints import fingerprints, hash_of
from grader.copies.work import Kind, Prints
from grader.intake.collect import read_path
from grader.intake.submission import Submission
from grader.lab.functions import FUNCTIONS
from grader.lab.own_work import own_work
from grader.lab.report.reading import read_report
from grader.sandbox.clients import Client
from grader.sandbox.launcher import Sandbox
from grader.settings import load_settings

ONE_PROMPT = CORPUS / "one_prompt_alike"  # model-written; the bars were not set on these
COPIES_IN_A_CLASS = 3
MADE_UP_PRINTS = {Kind.SCRIPT: 400, Kind.COMMENTS: 100, Kind.PROSE: 600}  # twice those of a usual hand-in


def hand_ins(folder: Path) -> dict[str, Files]:
    """One that has its answers in markdown gets a PDF in their place."""
    found = {}
    for path in sorted(path for path in folder.iterdir() if path.is_dir()):
        files = read_path(path).files
        if "answers.md" in files:
            specifications, answers = files.pop("specs.md").decode(), files.pop("answers.md").decode()
            text = f"D2 Derivations\nOn paper.\nD3 Specifications\n{specifications}\nD13 Answers\n{answers}"
            files["report.pdf"] = typeset(text)
        found[f"{folder.name}/{path.name}"] = files
    return found


def prints_of(files: Files, client: Client) -> Prints:
    submission = Submission("sample", files)
    report = read_report(submission, client, load_settings().limits, with_pictures=True)
    return fingerprints(own_work(submission, report))


def made_up(number: int) -> Prints:
    """Half are the student's own. The rest follow Zipf's law, so that there are some of every rarity."""
    rng = random.Random(number)
    prints = {}
    for kind, count in MADE_UP_PRINTS.items():
        own = [f"{kind} {number} {place}" for place in range(count // 2)]
        shared = [f"{kind} {int(1e6 ** rng.random())}" for _ in range(count // 2)]
        prints[kind] = sorted(set(map(hash_of, own + shared)))
    return prints


def found(dozen: Path, others: list[Path]) -> None:
    """Each disguise of each of the dozen is put once into a class of 15, and once into one of 200."""
    rng = random.Random(0)
    bases = hand_ins(dozen)
    with Sandbox() as sandbox:
        independent = {name: prints_of(files, sandbox.client) for name, files in bases.items()}
        rest: dict[str, Prints] = {}
        for folder in others:
            rest |= {name: prints_of(files, sandbox.client) for name, files in hand_ins(folder).items()}
        copies = [
            (base, label, prints_of(disguise(files, rng), sandbox.client))
            for label, disguise in DISGUISES.items()
            for base, files in bases.items()
        ]
    given = given_prints(FUNCTIONS)
    missing = 200 - COPIES_IN_A_CLASS - len(independent) - len(rest)
    print(f"{len(independent)} bases. The class of 200 adds {len(rest)} hand-ins and {missing} made up.")
    large = independent | rest | {f"made up {number}": made_up(number) for number in range(missing)}
    for honest in (independent, large):
        caught: Counter[str] = Counter()
        false = {(pair.first, pair.second) for pair in find_pairs(honest.items(), given).pairs}
        for start in range(0, len(copies), COPIES_IN_A_CLASS):
            planted = copies[start : start + COPIES_IN_A_CLASS]
            members = honest | {f"copy of {base}": prints for base, _, prints in planted}
            listed = {(pair.first, pair.second) for pair in find_pairs(members.items(), given).pairs}
            caught.update(label for base, label, _ in planted if (base, f"copy of {base}") in listed)
            false |= listed - {(base, f"copy of {base}") for base in bases}
        print(f"Class of {len(honest) + COPIES_IN_A_CLASS}. False pairs: {len(false)}", *sorted(false))
        for label in DISGUISES:
            print(f"  {caught[label]} of {len(bases)}: {label}")


def _made_up_class(size: int) -> Iterator[tuple[str, Prints]]:
    """One in fifty is a copy of the one before."""
    for number in range(size):
        yield str(number), made_up(number - 1 if number % 50 == 1 else number)


def _measure(size: int) -> str:
    start = time.process_time()
    for _ in _made_up_class(size):
        pass
    making = time.process_time() - start
    pairs = find_pairs(_made_up_class(size), set()).pairs
    seconds = time.process_time() - start - 2 * making
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    each = 1000 * seconds / size
    return (
        f"{size} students: {len(pairs)} pairs, {seconds:.2f} s of CPU, {each:.1f} ms each, {megabytes:.0f} MB"
    )


def growth() -> None:
    """Each size has a process of its own, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as executor:
        print(*executor.map(_measure, (250, 500, 1000, 2000)), sep="\n")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["growth"]:
            growth()
        case ["found"]:
            found(ONE_PROMPT, [CORPUS / "hand_ins", CORPUS / "right"])
        case ["found", dozen, *others]:
            found(Path(dozen), list(map(Path, others)))
        case _:
            sys.exit(__doc__)
