"""Runs thousands of variants of the solution quickly.

Variants share all but one or two definitions, and are run on the same inputs. So a definition is compiled
once, and a helper that has met its arguments before gives its earlier result.
"""

import __future__

from collections.abc import Callable, Mapping
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from reference import lab6
from reference.mistakes import SOLUTION

Function = Callable[..., Any]
HEADER, *DEFINITIONS = SOLUTION.split("\n\n\n")
NAMES = [definition[len("def ") : definition.index("(")] for definition in DEFINITIONS]
SHARED: dict[str, Function] = {name: value for name, value in vars(lab6).items() if name not in NAMES}


class Linker:
    def __init__(self, replacements: Mapping[str, Function]) -> None:
        """`replacements` take the place of the helpers with their names."""
        self._replacements = {name: _remembering(function) for name, function in replacements.items()}
        self._helpers: dict[tuple[str, str, tuple[Function, ...]], Function] = {}

    def function(self, source: str, name: str) -> Function:
        header, *parts = source.split("\n\n\n")
        definitions = dict(zip(NAMES, parts, strict=True))
        linked = dict(self._replacements)

        def helpers_of(name: str) -> tuple[Function, ...]:
            used = _helpers_named_in(definitions[name])
            for helper in used:
                if helper not in linked:
                    linked[helper] = self._helper(helper, header, definitions[helper], helpers_of(helper))
            return tuple([linked[helper] for helper in used])

        return _defined(name, header, definitions[name], helpers_of(name))

    def _helper(self, name: str, header: str, definition: str, helpers: tuple[Function, ...]) -> Function:
        recipe = (header, definition, helpers)
        if recipe not in self._helpers:
            self._helpers[recipe] = _remembering(_defined(name, *recipe))
        return self._helpers[recipe]


def _defined(name: str, header: str, definition: str, helpers: tuple[Function, ...]) -> Function:
    namespace = SHARED | {helper.__name__: helper for helper in helpers}
    if header != HEADER:
        exec(_compiled(header), namespace)
    exec(_compiled(definition), namespace)
    return namespace[name]


@cache
def _compiled(text: str) -> CodeType:
    code: CodeType = compile(text, "lab6.py", "exec", __future__.annotations.compiler_flag)
    return code


@cache
def _helpers_named_in(definition: str) -> tuple[str, ...]:
    body = definition.partition("(")[2]
    return tuple(name for name in NAMES if f"{name}(" in body)


def _remembering(function: Function) -> Function:
    results: dict[tuple[Any, ...], Any] = {}

    def remembered(*arguments: Any) -> Any:
        key = tuple([(a.shape, a.tobytes()) if type(a) is np.ndarray else a for a in arguments])
        if key not in results:
            results[key] = function(*arguments)
        return results[key]

    remembered.__name__ = function.__name__
    return remembered
