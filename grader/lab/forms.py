"""Reads a function's result in any form that the handout allows. Anything else raises Malformed."""

from typing import Any

import numpy as np

from grader.judging.quantity import Array, Malformed, is_numeric
from grader.lab.functions import MIXTURE
from grader.lab.search.contents import outline


def as_array(value: Any, name: str) -> Array:
    if not is_numeric(value):
        raise Malformed(f"{name} should be numbers, but it is {outline(value, brief=True)}.")
    return np.asarray(value)


def as_posteriors(value: Any) -> Array:
    return as_array(value, "P")


def as_number(value: Any) -> Array:
    """An array of several entries is left for the comparison to describe."""
    array = as_array(value, "The result")
    return array.reshape(()) if array.size == 1 else array


def as_mixture(value: Any) -> list[Array]:
    return _as_parts(value, MIXTURE)


def as_run(value: Any) -> list[Array]:
    *mixture, history = _as_parts(value, (*MIXTURE, "history"))
    return [*mixture, history.ravel()]


def _as_parts(value: Any, names: tuple[str, ...]) -> list[Array]:
    """A tuple, list, named tuple, dict or object of arrays, in the signature's order or under its names."""
    if isinstance(value, dict):
        keys = list(value)
        if set(MIXTURE) <= set(keys):
            keys = [*MIXTURE, *(key for key in keys if key not in MIXTURE)]
        value = [value[key] for key in keys[: len(names)]]
    if not isinstance(value, list) or len(value) != len(names):
        raise Malformed(f"It should return {', '.join(names)}, but it returned {outline(value, brief=True)}.")
    return [_as_part(part, name) for part, name in zip(value, names, strict=True)]


def _as_part(value: Any, name: str) -> Array:
    is_empty = isinstance(value, list) and not value
    return np.empty(0) if is_empty else as_array(value, name)
