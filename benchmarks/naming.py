"""How many of the catalogue's mistakes are named: alone, and in random pairs within one function.

python -m benchmarks.naming [PAIRS [SEED]]

A fault is hidden if the program gives the other fault's answers without it. No test of behaviour can see it.
"""

import random
import sys
from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np

from benchmarks.harness import mistakes_named, results
from grader.answers import public_key
from grader.intake.submission import Submission
from grader.lab.functions import FUNCTIONS
from reference.build_mistakes import differ, output_of
from reference.mistakes import Variant, catalogue, with_both
from reference.variants import Linker


class Program(NamedTuple):
    source: str
    faults: tuple[Variant, ...]


def singles() -> list[Program]:
    return [Program(v.source(), (v,)) for mistake in catalogue() if mistake.edit for v in mistake.variants()]


def pairs(count: int, seed: int) -> list[Program]:
    """Each function is as likely as any other, as is each of its mistakes and each of their variants."""
    rng = random.Random(seed)
    edited = [mistake for mistake in catalogue() if mistake.edit]
    by_function = [list(combinations([m for m in edited if name in m.functions], 2)) for name in FUNCTIONS]
    programs: list[Program] = []
    while len(programs) < count:
        one, other = (
            rng.choice(m.variants()) for m in rng.choice(by_function[len(programs) % len(FUNCTIONS)])
        )
        if source := with_both(one, other):
            programs.append(Program(source, (one, other)))
    return programs


def is_hidden(fault: Variant, program: Program) -> bool:
    others = [other for other in program.faults if other is not fault]
    if not others:
        return False
    linker = Linker({})
    for name in fault.mistake.functions:
        both, alone = (linker.function(source, name) for source in (program.source, others[0].source()))
        with np.errstate(all="ignore"):
            cases = [case for case in public_key().cases(name) if not case.label]
            if any(differ(output_of(both, case), output_of(alone, case)) for case in cases):
                return False
    return True


def measure(title: str, programs: list[Program], seed: int) -> None:
    counts: Counter[str] = Counter()
    submissions = (Submission(str(n), {"lab6.py": p.source.encode()}) for n, p in enumerate(programs))
    for result in results(submissions, seed):
        program, named = programs[int(result.submission)], set(mistakes_named(result))
        planted = {fault.mistake.id for fault in program.faults}
        missed = [fault for fault in program.faults if fault.mistake.id not in named]
        hidden = [fault for fault in missed if is_hidden(fault, program)]
        counts.update(faults=len(planted), named=len(planted & named), hidden=len(hidden))
        counts["other names"] += len(named - planted)
        if len(missed) > len(hidden) or named - planted:
            print(
                " + ".join(f"{v.mistake.id} {v.choice[:25]!r}" for v in program.faults), "->", sorted(named)
            )
    print(f"{title}: {dict(counts)}")


def main(count: int = 210, seed: int = 0) -> None:
    measure("Pairs", pairs(count, seed), seed)
    measure("Singles", singles(), seed)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
