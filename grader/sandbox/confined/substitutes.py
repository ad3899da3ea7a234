"""Replaces some of a student's functions for the length of one call."""

from __future__ import annotations

import contextlib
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

    def adapted(function: Any) -> Any:
        def call(*arguments: Any, **keywords: Any) -> Any:
            wanted = function.__code__.co_varnames[: function.__code__.co_argcount]
            values = {**dict(zip(wanted, arguments)), **keywords}
            return in_form(function(*(to_plain(values[name]) for name in wanted)), form)

        return call

    substitutes = {name: adapted(defined[name]) for name in names}
    swaps = [
        (vars(module), alias, name)
        for module in loader.modules.values()
        for alias, value in vars(module).items()
        for name in names
        if name in functions and value is functions[name]
    ]
    try:
        for namespace, alias, name in swaps:
            namespace[alias] = substitutes[name]
        yield {**functions, **substitutes}
    finally:
        for namespace, alias, name in swaps:
            namespace[alias] = functions[name]
