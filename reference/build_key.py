"""Computes the answer key. Nothing else in the grader touches the reference."""

import inspect
import zlib
from typing import Any

import numpy as np

from grader.lab.functions import sizes
from reference import lab6, mistakes
from reference.checks import CHECKS, Handout
from reference.draws import Draw


def build_checks(seed: int) -> list[dict[str, Any]]:
    checks = []
    for check_id, inputs in CHECKS.items():
        title, tested = (inspect.getdoc(inputs) or "").split("\n\n")
        function = check_id.partition(".")[0]
        draw = Draw(np.random.default_rng([seed, zlib.crc32(check_id.encode())]))
        cases = [_case(function, item) for item in inputs(draw)]
        checks.append({"id": check_id, "title": title, "tested": " ".join(tested.split()), "cases": cases})
    return checks


def _case(function: str, item: tuple[Any, ...]) -> dict[str, Any]:
    label, arguments = item if isinstance(item, Handout) else ("", item)
    size = sizes(function, arguments)
    orders = range(1, size.M + 1) if function in ("mdl", "estimate_order") else []
    return {
        "function": function,
        "label": label,
        "arguments": arguments,
        "expected": getattr(lab6, function)(*arguments),
        "description": label or str(size),
        "is_long": bool(label and size.iterations),
        "given": {"penalties": {M: lab6.penalty(arguments[0], M) for M in orders}},
    }


def build_mistakes(checks: list[dict[str, Any]]) -> dict[str, Any]:
    """What each variant returns on each drawn case, in the order in which a student's code meets them."""
    drawn = [case for check in checks for case in check["cases"] if not case["label"]]
    known: dict[str, Any] = {}
    for mistake in mistakes.catalogue():
        for source in mistake.sources():
            for function in mistake.functions:
                variant = mistakes.load(source)[function] if mistake.edit else None
                outputs = [_output(mistake, variant, case) for case in drawn if case["function"] == function]
                wording = [mistake.name, mistake.equation, mistake.hint]
                known.setdefault(function, []).append([mistake.id, wording, outputs])
    return known


def _output(mistake: mistakes.Mistake, variant: Any, case: dict[str, Any]) -> Any:
    """None stands for any wrong answer."""
    if variant is None:
        applies = eval(mistake.only_when, sizes(case["function"], case["arguments"])._asdict())
        return case["expected"] if applies else None
    try:
        with np.errstate(all="ignore"):
            return variant(*case["arguments"])
    except (ValueError, IndexError):
        return None
