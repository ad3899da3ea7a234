"""Computes the parts of the answer key. First come the checks: their inputs and the solution's answers."""

import inspect
import zlib
from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from grader.judging.key import Key
from grader.lab.functions import BUILT_ON, FUNCTIONS, sizes
from reference import data, lab6
from reference.build_draws import build_draw, build_experiments, build_handout
from reference.build_mistakes import build_on_stand_ins, build_pairs, build_singles
from reference.checks import CHECKS, FromHandout
from reference.draws import Draw
from reference.mistakes import SOLUTION
from reference.placeholders import filled_in
from reference.variants import Function, Linker


def _later_parts() -> dict[str, Callable[[Key], Any]]:
    parts: dict[str, Callable[[Key], Any]] = {"handout": build_handout}
    for number in range(1, len(data.READINGS) + 1):
        parts[f"reading{number}.draw"] = partial(build_draw, number)
        parts[f"reading{number}.experiments"] = partial(build_experiments, number)
    for function in FUNCTIONS:
        parts[f"{function}.singles"] = partial(build_singles, function)
        parts[f"{function}.pairs"] = partial(build_pairs, function)
        if BUILT_ON[function]:
            parts[f"{function}.on_stand_ins"] = partial(build_on_stand_ins, function)
    return parts


LATER_PARTS = _later_parts()  # each is built from the public key, which has the parts that it needs


def build_checks(seed: int, with_handout: bool = True) -> list[dict[str, Any]]:
    """Without the handout's inputs, which no seed changes, None keeps the place of each."""
    checks = []
    linker = Linker({})  # the E-step and the likelihood then share their densities
    for check_id, inputs in CHECKS.items():
        title, tested = filled_in(inspect.getdoc(inputs) or "").split("\n\n")
        function = check_id.partition(".")[0]
        draw = Draw(np.random.default_rng([seed, zlib.crc32(check_id.encode())]))
        solution = linker.function(SOLUTION, function)
        cases = []
        for item in inputs(draw):
            is_left_out = isinstance(item, FromHandout) and not with_handout
            cases.append(None if is_left_out else _case(function, solution, item))
        checks.append({"id": check_id, "title": title, "tested": " ".join(tested.split()), "cases": cases})
    return checks


def _case(function: str, solution: Function, item: tuple[Any, ...]) -> dict[str, Any]:
    label, arguments = item if isinstance(item, FromHandout) else ("", item)
    Y, *others = arguments
    size = sizes(function, arguments)
    given: dict[str, Any] = {}
    if function in ("mdl", "estimate_order"):
        given["penalties"] = {M: lab6.penalty(Y, M) for M in range(1, size.M + 1)}
    if function == "merge_closest":
        pairs = [list(pair) for pair in combinations(range(size.M), 2)]
        given["merges"] = [[pair, lab6.merge_pair(*(part[pair] for part in others))] for pair in pairs]
    return {
        "function": function,
        "label": label,
        "arguments": arguments,
        "expected": solution(*arguments),
        "description": label or str(size),
        "is_long": bool(label and size.iterations),
        "given": given,
    }
