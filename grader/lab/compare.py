"""Reads each function's result in any form that the handout allows, and sets it beside the expected one."""

from typing import Any

import numpy as np

from grader.judging.key import Case
from grader.judging.quantity import Array, Malformed, Quantity, Violation, is_numeric
from grader.lab.functions import MIXTURE, sizes_of
from grader.lab.search.compare import compare_search
from grader.lab.search.contents import contents_of, outline
from grader.lab.search.expected import ExpectedSearch
from grader.result import Measurement
from grader.sandbox.program import Returned
from grader.settings import Tolerances

SMALLEST_USABLE_VARIANCE = 1e-12
TINY_VARIANCE_CHECKS = ("ridge", "single_point")  # by the end of their ids; they look at covariances alone
PAIR = "the pair merged"


def as_array(value: Any, name: str) -> Array:
    if not is_numeric(value):
        raise Malformed(f"{name} should be numbers, but it is {outline(value, brief=True)}.")
    return np.asarray(value)


def as_number(value: Any, name: str = "The result") -> Array:
    array = as_array(value, name)
    return array.reshape(()) if array.size == 1 else array


def as_parts(value: Any, names: tuple[str, ...]) -> list[Array]:
    """A tuple, list, named tuple, dict or object of arrays, in the signature's order or under its names."""
    if isinstance(value, dict):
        others = [key for key in value if key not in MIXTURE]
        by_name = [*MIXTURE, *others] if len(others) == len(value) - len(MIXTURE) else value
        value = [value[key] for key in by_name][: len(names) if len(by_name) > len(names) else None]
    if not isinstance(value, list) or len(value) != len(names):
        raise Malformed(f"It should return {', '.join(names)}, but it returned {outline(value, brief=True)}.")
    return [
        np.empty(0) if _is_empty(part) else as_array(part, name)
        for name, part in zip(names, value, strict=True)
    ]


def _is_empty(value: Any) -> bool:
    return isinstance(value, list) and not value


def as_run(value: Any) -> list[Array]:
    *mixture, history = as_parts(value, (*MIXTURE, "history"))
    return [*mixture, history.ravel()]


def compare(case: Case, outcome: Returned, expected: Any, tolerances: Tolerances) -> list[Quantity]:
    """`expected` is the key's value, a known mistake's, or what the student's other functions imply."""
    value, single = outcome.value, tolerances.single_step
    match case.function:
        case "e_step":
            return [Quantity("P", as_array(value, "P"), expected, single)]
        case "log_likelihood" | "mdl":
            return [Quantity("the value", as_number(value), np.asarray(expected), single)]
        case "m_step":
            return _update(case, as_parts(value, MIXTURE), expected, single)
        case "merge_closest":
            return _merge(case, as_parts(value, MIXTURE), expected, single)
        case "run_em":
            *mixture, history = as_run(value)
            wanted = np.asarray(expected[3])
            wanted = wanted if len(history) >= len(wanted) else wanted[1:]  # the starting value is optional
            tolerance = tolerances.long_run if case.is_long else single
            return [
                *_mixture(mixture, expected, _for_parameters(case, tolerances)),
                Quantity("history", history, wanted, tolerance, relative=not case.is_long),
            ]
    search = expected if isinstance(expected, ExpectedSearch) else ExpectedSearch.exactly(*expected)
    for_values = tolerances.long_run if case.is_long else single * search.scale
    return compare_search(
        contents_of(outcome, sizes_of(case).N),
        search,
        sizes_of(case),
        for_values,
        _for_parameters(case, tolerances),
    )


def _for_parameters(case: Case, tolerances: Tolerances) -> float:
    return tolerances.long_run_parameters if case.is_long else tolerances.iterated


def _mixture(got: list[Array], expected: list[Array], tolerance: float) -> list[Quantity]:
    return [Quantity(name, got[index], expected[index], tolerance) for index, name in enumerate(MIXTURE)]


def _update(case: Case, got: list[Array], expected: list[Array], tolerance: float) -> list[Quantity]:
    weights, means, covariances = _mixture(got, expected, tolerance)
    if not case.check.endswith(TINY_VARIANCE_CHECKS):
        return [weights, means, covariances]
    if case.check == "m_step.single_point" and covariances.agrees:
        return [covariances, *_collapse(covariances.got[-1], covariances.expected[-1])]
    return [covariances]


def _merge(case: Case, got: list[Array], expected: list[Array], tolerance: float) -> list[Quantity]:
    """The choice of pair is one output. The others are judged for the pair that was in fact merged."""
    chosen, wanted = (_pair_merged(case, mixture, tolerance) for mixture in (got, expected))
    if chosen and chosen != wanted and expected is case.expected:
        merged = next(component for pair, component in case.given["merges"] if pair == chosen)
        kept = [np.delete(part, chosen, axis=0) for part in case.arguments[1:]]
        expected = [np.array([*others, new]) for others, new in zip(kept, merged, strict=True)]
    quantities = _mixture(got, _in_order_of(got[1], expected), tolerance)
    pair = MergedPair(PAIR, np.array(chosen), np.array(wanted), 0)
    if len(case.given["merges"]) == 1:
        return quantities
    if chosen and wanted:
        return [pair, *quantities]
    return quantities if all(quantity.agrees for quantity in quantities) else [*quantities, pair]


class MergedPair(Quantity):
    def measurement(self) -> Measurement:
        return Measurement(self.label, _both(self.got), _both(self.expected), "exact", self.agrees)

    def difference(self) -> str:
        return (
            f"It merged components {_both(self.got)}, but by equation (14) "
            f"the closest are {_both(self.expected)}, counting from 0."
        )


def _both(pair: Array) -> str:
    return " and ".join(map(str, pair)) or "cannot be told"


def _pair_merged(case: Case, mixture: list[Array], tolerance: float) -> list[int]:
    """The two components whose means are gone from the result, or failing that, whose weights are too."""
    weights, means = case.arguments[1:3]
    if (mixture[0].shape, mixture[1].shape) != (weights[1:].shape, means[1:].shape):
        return []
    same_mean = np.abs(means[:, None] - mixture[1]).max(axis=2) <= tolerance
    same_weight = np.abs(weights[:, None] - mixture[0]) <= tolerance
    for same in (same_mean, same_mean & same_weight):
        gone = np.flatnonzero(~same.any(axis=1))
        if len(gone) == 2:
            return list(gone.tolist())
    return []


def _in_order_of(means: Array, expected: list[Array]) -> list[Array]:
    """The expected components, each moved to the place of the student's nearest one."""
    if means.shape != expected[1].shape:
        return expected
    distances = np.abs(means[:, None] - expected[1][None]).sum(axis=2)
    order = distances.argmin(axis=1)
    if len(set(order.tolist())) < len(order) or not np.isfinite(distances).all():
        distances = np.nan_to_num(distances, nan=1e300, posinf=1e300)
        for _ in order:
            row, column = np.unravel_index(distances.argmin(), distances.shape)
            order[row] = column
            distances[row] = distances[:, column] = np.inf
    return [part[order] for part in expected]


def _collapse(covariance: Array, expected: Array) -> list[Quantity]:
    """The ridge is far below the tolerance here, so this asks only that the matrix can be inverted."""
    got, wanted = (np.asarray(np.linalg.eigvalsh(matrix)[0]) for matrix in (covariance, expected))
    if (got > SMALLEST_USABLE_VARIANCE) == (wanted > SMALLEST_USABLE_VARIANCE):
        return []
    sentence = "The covariance of the component that owns one sample is singular."
    return [Violation("smallest eigenvalue", got, wanted, 1.0, sentence=sentence)]
