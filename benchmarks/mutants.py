"""Mutates right solutions with cosmic-ray's operators, grades every mutant, and accounts for the survivors.

python -m benchmarks.mutants [SOLUTION.py ...]

A survivor is put to an oracle that shares nothing with the checks: the mutant and its original run
side by side on fresh random inputs. Only a mutant whose results never differ is equivalent.
"""

import ast
import multiprocessing
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from benchmarks.harness import CORPUS, functions_with, mistakes_named, results
from grader.intake.submission import Submission
from grader.lab.functions import FUNCTIONS
from grader.lab.search.contents import leaves
from grader.sandbox.confined.plain import to_plain
from reference.draws import Draw

SOLUTIONS = [
    CORPUS / "right" / name / "lab6.py"
    for name in ("einsum_batched", "cholesky_dataclasses", "eigen_named_tuples")
]
# Shifts and bit operations on floats only ever crash, and would be most of the mutants.
LEFT_OUT = ("Shift", "Bit", "Invert", "_Is")


class Mutant(NamedTuple):
    source: str
    line: int
    change: str


def mutants_of(source: str) -> Iterator[Mutant]:
    lines = source.split("\n")
    for name in operator_names():
        operator = get_operator(name)
        if operator.arguments() or any(word in name for word in LEFT_OUT):
            continue
        occurrence = 0
        while mutated := mutate_code(source, operator(), occurrence):
            occurrence += 1
            pairs = enumerate(zip(lines, mutated.split("\n"), strict=False), 1)
            line, change = next(((n, new.strip()) for n, (old, new) in pairs if old != new), (0, ""))
            if line:
                yield Mutant(mutated, line, change)


def owners(source: str, line: int) -> set[str]:
    """The lab functions that hold the line, or that reach it through private helpers alone."""
    statements = ast.parse(source).body
    names = {node: getattr(node, "name", None) or ast.unparse(node).partition(" =")[0] for node in statements}
    found = {name for node, name in names.items() if node.lineno - 3 <= line <= (node.end_lineno or 0)}
    for _ in statements:  # each round reaches the callers of the last
        helpers = found - set(FUNCTIONS)
        for statement, name in names.items():
            if any(isinstance(node, ast.Name) and node.id in helpers for node in ast.walk(statement)):
                found.add(name)
    return found & set(FUNCTIONS)


def _outputs(source: str) -> list[Any]:
    namespace: dict[str, Any] = {"__name__": __name__}
    exec(source, namespace)
    draw = Draw(np.random.default_rng(2024))
    calls: list[tuple[str, Any]] = []
    for M, p in [(M, p) for M in (2, 3, 5) for p in (1, 2, 3, 5)] * 2:
        for name in ("e_step", "log_likelihood", "mdl", "merge_closest"):
            calls.append((name, draw.problem(30, M, p)))
        Y, P = draw.soft_assignments(30, M, p)
        calls += [("m_step", (Y, P)), ("m_step", (Y / 1000, P)), ("run_em", draw.em_run(40 * M, M, p, 3))]
        calls += [(name, draw.far_problem(9, M, 300)) for name in ("e_step", "log_likelihood")]
        calls += [("estimate_order", draw.search(60 * M, M, p, 2))]
    outputs = []
    for name, arguments in calls:
        parts = [np.atleast_1d(leaf) for _, leaf in leaves(to_plain(namespace[name](*arguments)))]
        if name == "merge_closest":  # the order of its components is free
            parts = [np.sort(part, axis=0) for part in parts]
        outputs.append((name, parts))
    return outputs


def functions_that_differ(source: str, mutant: str) -> list[str]:
    with redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore"):
        original = _outputs(source)
        try:
            mutated = _outputs(mutant)
        except Exception as error:
            return [repr(error)]

    def same(a: Any, b: Any) -> bool:
        if a.shape != b.shape or a.dtype.kind != "f":
            return bool(np.array_equal(a, b))
        return bool(np.abs(a - b).max(initial=0) <= 1e-6 * np.abs(a).max(initial=0))

    pairs = zip(original, mutated, strict=True)
    return sorted({name for (name, a), (_, b) in pairs if len(a) != len(b) or not all(map(same, a, b))})


def measure(solution: Path, counts: Counter[str]) -> None:
    source = solution.read_text("utf-8")
    mutants, survivors = list(mutants_of(source)), []

    def show(mutant: Mutant, outcome: str) -> None:
        print(f"{solution.parent.name}:{mutant.line} {mutant.change}: {outcome}")

    submissions = (
        Submission(str(n), {"lab6.py": mutant.source.encode()}) for n, mutant in enumerate(mutants)
    )
    for result in results(submissions, seed=1):
        mutant = mutants[int(result.submission)]
        failed, in_review = functions_with(result, "failed"), functions_with(result, "review")
        if not failed and not in_review:
            survivors.append(mutant)
            continue
        if in_review or not set(failed) <= owners(source, mutant.line):
            counts["review or wrong blame"] += 1
            show(mutant, f"failed {failed}, review {in_review}")
        else:
            counts["caught, and blamed only on the mutated code"] += 1
        counts["  of the caught, given a name"] += bool(mistakes_named(result))
        counts["  of the caught, blocking other functions"] += bool(functions_with(result, "blocked"))
    with multiprocessing.Pool() as pool:
        differences = pool.starmap(functions_that_differ, [(source, mutant.source) for mutant in survivors])
    for mutant, functions in zip(survivors, differences, strict=True):
        counts["survived, and differs" if functions else "survived, and is equivalent"] += 1
        if functions:
            show(mutant, f"survived, differs in {functions}")


def main(solutions: list[Path]) -> None:
    counts: Counter[str] = Counter()
    for solution in solutions:
        measure(solution, counts)
    for outcome, count in counts.items():
        print(f"{count:5} {outcome}")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]] or SOLUTIONS)
