"""How many of the catalogue's mistakes are named: alone, and in random pairs within one function.

python -m benchmarks.naming [PAIRS [SEED]]

A fault is hidden if the program gives the other fault's answers without it. No test of behaviour can see it.
Nor can one tell two faults from other mistakes that give the same answers on every input, as two wrong signs
may. Such a name is counted as equivalent, and any other as wrong.
"""

import random
import sys
from collections import Counter
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from benchmarks.harness import mistakes_named, results
from grader.answers import public_key
from grader.intake.submission import Submission
from grader.lab.functions import FUNCTIONS
from grader.result import Result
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
        mistakes = rng.choice(by_function[len(programs) % len(FUNCTIONS)])
        one, other = (rng.choice(mistake.variants()) for mistake in mistakes)
        if source := with_both(one, other):
            programs.append(Program(source, (one, other)))
    return programs


def is_hidden(fault: Variant, program: Program) -> bool:
    others = [other for other in program.faults if other is not fault]
    return bool(others) and all(
        gives_same_answers(function, program.source, others[0].source())
        for function in fault.mistake.functions
    )


def is_equivalent(program: Program, function: str, names: set[str]) -> bool:
    """The mistakes named, in some variant of each, make a function that cannot be told from this one."""
    named = [mistake.variants() for mistake in catalogue() if mistake.id in names and mistake.edit]
    if len(named) != len(names) or len(named) > 2:
        return False
    sources = (with_both(*each) if len(each) == 2 else each[0].source() for each in product(*named))
    return any(source and gives_same_answers(function, program.source, source) for source in sources)


def gives_same_answers(function: str, source: str, other_source: str) -> bool:
    one, other = (Linker({}).function(text, function) for text in (source, other_source))
    cases = public_key().drawn_public_cases(function)
    with np.errstate(all="ignore"):
        return not any(differ(output_of(one, case), output_of(other, case)) for case in cases)


def wrong_names(program: Program, result: Result) -> set[str]:
    planted = {fault.mistake.id for fault in program.faults}
    wrong: set[str] = set()
    for function in FUNCTIONS:
        names = {name for check in result.checks if check.subject == function for name in check.mistakes}
        if names - planted and not is_equivalent(program, function, names):
            wrong |= names - planted
    return wrong


def measure(title: str, programs: list[Program], seed: int) -> None:
    counts: Counter[str] = Counter()
    submissions = (Submission(str(n), {"lab6.py": p.source.encode()}) for n, p in enumerate(programs))
    for result in results(submissions, seed):
        program, named = programs[int(result.submission)], set(mistakes_named(result))
        planted = {fault.mistake.id for fault in program.faults}
        missed = [fault for fault in program.faults if fault.mistake.id not in named]
        hidden = [fault for fault in missed if is_hidden(fault, program)]
        counts.update(faults=len(planted), named=len(planted & named), hidden=len(hidden))
        wrong = wrong_names(program, result)
        counts["wrong names"] += len(wrong)
        counts["equivalent names"] += len(named - planted - wrong)
        if len(missed) > len(hidden) or named - planted:
            faults = " + ".join(f"{v.mistake.id} {v.choice[:25]!r}" for v in program.faults)
            print(faults, "-> WRONG" if wrong else "->", sorted(named))
    print(f"{title}: {dict(counts)}")


def main(count: int = 210, seed: int = 0) -> None:
    measure("Pairs", pairs(count, seed), seed)
    measure("Singles", singles(), seed)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
