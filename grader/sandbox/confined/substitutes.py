"""Replaces some of a student's functions for the length of one call."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Iterator
from typing import Any

from .loader import Loader
from .plain import in_form, to_plain


@contextlib.contextmanager
def replaced(
    functions: dict[str, Any], loader: Loader, stand_ins: Any, form: str
) -> Iterator[dict[str, Any]]:
    """Puts stand-ins wherever the student's modules refer to the functions that they replace."""
    if not stand_ins:
        yield functions
        return
    source, names = stand_ins
    defined: dict[str, Any] = {}
    exec(source, defined)

    substitutes = {name: _adapted(defined[name], functions.get(name), form) for name in names}
    current = {**functions, **substitutes}
    swapped, added = [], []
    for module in loader.modules.values():
        namespace = vars(module)
        for name in names:
            if callable(functions.get(name)):
                swapped += [
                    (namespace, alias, name) for alias in namespace if namespace[alias] is functions[name]
                ]
        # A function that is missing has no place to take, and an import of it brings in no others either.
        added += [
            (namespace, name, name) for name in current if callable(current[name]) and name not in namespace
        ]
    try:
        for namespace, alias, name in swapped + added:
            namespace[alias] = current[name]
        yield current
    finally:
        for namespace, alias, name in swapped:
            namespace[alias] = functions[name]
        for namespace, alias, _ in added:
            namespace.pop(alias, None)


def _adapted(stand_in: Any, original: Any, form: str) -> Any:
    """Takes arguments under the student's names for them, and returns the student's type of array."""
    count = stand_in.__code__.co_argcount
    names = list(inspect.signature(original).parameters) if inspect.isfunction(original) else []
    if len(names) < count:
        names = list(inspect.signature(stand_in).parameters)

    def call(*arguments: Any, **keywords: Any) -> Any:
        values = {**dict(zip(names, arguments)), **keywords}
        return in_form(stand_in(*(to_plain(values[name]) for name in names[:count])), form)

    return call
