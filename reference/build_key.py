"""Computes the answer key's checks: their inputs, and what the solution returns."""

import inspect
import zlib
from itertools import combinations
from typing import Any

import numpy as np

from grader.lab.functions import sizes
from reference import lab6
from reference.build_mistakes import build_mistakes
from reference.checks import CHECKS, Handout
from reference.draws import Draw
from reference.mistakes import SOLUTION
from reference.variants import Function, Linker

__all__ = ["build_checks", "build_mistakes"]


def build_checks(seed: int) -> list[dict[str, Any]]:
    checks = []
    linker = Linker({})  # the E-step and the likelihood then share their densities
    for check_id, inputs in CHECKS.items():
        title, tested = (inspect.getdoc(inputs) or "").split("\n\n")
        function = check_id.partition(".")[0]
        draw = Draw(np.random.default_rng([seed, zlib.crc32(check_id.encode())]))
        solution = linker.function(SOLUTION, function)
        cases = [_case(function, solution, item) for item in inputs(draw)]
        checks.append({"id": check_id, "title": title, "tested": " ".join(tested.split()), "cases": cases})
    return checks


def _case(function: str, solution: Function, item: tuple[Any, ...]) -> dict[str, Any]:
    label, arguments = item if isinstance(item, Handout) else ("", item)
    size = sizes(function, arguments)
    given: dict[str, Any] = {}
    if function in ("mdl", "estimate_order"):
        given["penalties"] = {M: lab6.penalty(arguments[0], M) for M in range(1, size.M + 1)}
    if function == "merge_closest":
        pairs = [list(pair) for pair in combinations(range(size.M), 2)]
        given["merges"] = [[pair, lab6.merge_pair(*(part[pair] for part in arguments[1:]))] for pair in pairs]
    return {
        "function": function,
        "label": label,
        "arguments": arguments,
        "expected": solution(*arguments),
        "description": label or str(size),
        "is_long": bool(label and size.iterations),
        "given": given,
    }
